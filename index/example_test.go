package index_test

import (
	"fmt"

	"github.com/nextkey/nextkey/index"
)

// A secondary index sorts by its key, in the column's collation, and then by the primary key.
func Example() {
	indexes, _ := index.New(index.Schema{
		Columns: []index.Column{{Name: "id", Type: index.IntType}, {Name: "name", Type: index.Varchar(20)}},
		Keys: []index.Definition{
			{Name: index.Primary, Parts: index.On(0), Unique: true},
			{Name: "name", Parts: index.On(1)},
		},
	})
	byName := indexes[1]
	for id, name := range []string{"Zoe", "émile", "ann", "Emile"} {
		byName.Put(index.Row{index.Int(int64(id)), index.Text(name)})
	}
	for c := byName.Up(byName.Bound([]index.Value{index.Text("b")})); ; c.Next() {
		if fmt.Println(byName.LockData(c.Record())); c.Record().IsSupremum() {
			break
		}
	}
	// Output:
	// 'émile', 1
	// 'Emile', 3
	// 'Zoe', 0
	// supremum pseudo-record
}

// Older collations ignore spaces at the end, and MySQL 8's default does not.
func ExampleCollation_Compare() {
	for _, name := range []string{"utf8mb4_0900_ai_ci", "utf8mb4_general_ci", "utf8mb4_bin"} {
		c, _ := index.LookupCollation(name)
		fmt.Println(name, c.Compare("a", "A"), c.Compare("a", "a "))
	}
	// Output:
	// utf8mb4_0900_ai_ci 0 -1
	// utf8mb4_general_ci 0 0
	// utf8mb4_bin 1 0
}

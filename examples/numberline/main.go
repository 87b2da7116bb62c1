// Numberline is a small teaching tool that uses no SQL, only packages txn and index.
// It runs a search, and then tries to insert or lock each number to draw what is taken.
package main

import (
	"fmt"
	"log"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/txn"
)

const last = 12

var rows = []int64{3, 6, 9}

func key(n int64) []index.Value { return []index.Value{index.Int(n)} }

func main() {
	fmt.Printf("%-32s", "# is a locked row, ~ a gap")
	for n := range int64(last) {
		fmt.Printf("%3d", n+1)
	}
	fmt.Println()
	draw("id = 6", txn.RepeatableRead, txn.Equal(index.Int(6)))
	draw("id = 7", txn.RepeatableRead, txn.Equal(index.Int(7)))
	draw("id >= 3 AND id < 8", txn.RepeatableRead, txn.Range{From: key(3), To: key(8), ToOpen: true})
	draw("id > 7", txn.RepeatableRead, txn.Range{From: key(7), FromOpen: true})
	draw("id > 7 in READ COMMITTED", txn.ReadCommitted, txn.Range{From: key(7), FromOpen: true})
}

func draw(title string, level txn.Isolation, searched txn.Range) {
	fmt.Printf("%-32s", title)
	for n := int64(1); n <= last; n++ {
		marks := [2]string{".", "~"}
		if slices.Contains(rows, n) {
			marks = [2]string{"o", "#"}
		}
		if waits(n, level, searched) {
			fmt.Printf("%3s", marks[1])
		} else {
			fmt.Printf("%3s", marks[0])
		}
	}
	fmt.Println()
}

// waits reports whether a writer of the number n waits for a search.
func waits(n int64, level txn.Isolation, searched txn.Range) bool {
	engine := txn.New(txn.Options{})
	defer engine.Close()
	table, err := engine.CreateTable("t", index.Schema{
		Columns: []index.Column{{Name: "id", Type: index.IntType}},
		Keys:    []index.Definition{{Name: index.Primary, Parts: index.On(0), Unique: true}},
	})
	check(err)
	lock := func(tx *txn.Txn, r txn.Range) error {
		_, err := tx.Select(txn.Search{Index: table.Clustered(), Ranges: []txn.Range{r}, Lock: txn.ForUpdate})
		return err
	}

	searcher, writer := engine.Connect("searcher"), engine.Connect("writer")
	loading := writer.Begin(txn.RepeatableRead)
	for _, id := range rows {
		check(writer.Do(func() error { return loading.Insert(table, key(id)) }))
	}
	check(writer.Do(loading.Commit))

	check(searcher.Do(func() error { return lock(searcher.Begin(level), searched) }))
	check(writer.Do(func() error {
		if slices.Contains(rows, n) {
			return lock(writer.Begin(level), txn.Equal(index.Int(n)))
		}
		return writer.Begin(level).Insert(table, key(n))
	}))
	return writer.State() == txn.Waiting
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

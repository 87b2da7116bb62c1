package txn_test

import (
	"fmt"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/txn"
)

func row(id, k int64) index.Row { return index.Row{index.Int(id), index.Int(k)} }

// sample returns an engine with a table t (id, k) that has an index on k and three rows.
func sample() (*txn.Engine, *txn.Table) {
	e := txn.New(txn.Options{})
	t, _ := e.CreateTable("t", index.Schema{
		Columns: []index.Column{{Name: "id", Type: index.IntType}, {Name: "k", Type: index.IntType}},
		Keys:    []index.Definition{{Name: index.Primary, Parts: index.On(0), Unique: true}, {Name: "k", Parts: index.On(1)}},
	})
	tx := e.Connect("set-up").Begin(txn.RepeatableRead)
	for id := range int64(3) {
		tx.Insert(t, row(id+1, 10*(id+1)))
	}
	tx.Commit()
	return e, t
}

// A search of a secondary index locks the entry, its row, and the gap after it.
func Example() {
	e, t := sample()
	defer e.Close()
	a, b := e.Connect("A"), e.Connect("B")
	ta, tb := a.Begin(txn.RepeatableRead), b.Begin(txn.RepeatableRead)

	ta.Select(txn.Search{Index: t.Index("k"), Ranges: []txn.Range{txn.Equal(index.Int(20))}, Lock: txn.ForUpdate})
	b.Do(func() error { return tb.Insert(t, row(4, 25)) })
	for _, l := range e.Locks() {
		fmt.Println(l)
	}
	a.Do(ta.Commit)
	fmt.Println(b.State(), b.Err())
	// Output:
	// A t IX
	// A t.PRIMARY X,REC_NOT_GAP 2
	// A t.k X 20, 2
	// A t.k X,GAP 30, 3
	// B t IX
	// B t.k X,GAP,INSERT_INTENTION 30, 3 waiting
	// idle <nil>
}

// A plain read sees its snapshot, and a locking read the newest rows.
func ExampleTxn_TakeSnapshot() {
	e, t := sample()
	defer e.Close()
	reader, writer := e.Connect("A").Begin(txn.RepeatableRead), e.Connect("B").Begin(txn.RepeatableRead)
	reader.TakeSnapshot()
	writer.Insert(t, row(4, 40))
	writer.Commit()
	fmt.Println(reader.Select(txn.Search{Index: t.Clustered()}))
	fmt.Println(reader.Select(txn.Search{Index: t.Clustered(), Lock: txn.ForShare}))
	// Output:
	// [[1 10] [2 20] [3 30]] <nil>
	// [[1 10] [2 20] [3 30] [4 40]] <nil>
}

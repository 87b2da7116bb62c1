// Package index stores rows the way InnoDB does: as the records of sorted
// indexes, which are the things that locks are taken on.
//
// A table is a [Schema] laid out as one clustered index, whose records are
// the rows, and any number of secondary indexes, whose records hold their own
// key followed by the clustered key:
//
//	indexes, err := index.New(index.Schema{
//		Columns: []index.Column{{Name: "id", Type: index.IntType}, {Name: "name", Type: index.Varchar(20)}},
//		Keys: []index.Definition{
//			{Name: index.Primary, Parts: index.On(0), Unique: true},
//			{Name: "name", Parts: index.On(1)},
//		},
//	})
//
// [Index.Put] adds a row's record to one index, and a [Cursor] walks the
// records in either direction. Every index ends with the supremum, a record
// above all keys that gives the last gap something to be locked on.
//
// # Design
//
// A [Key] is a byte string that sorts as MySQL sorts the values in it, so
// collations, NULLs and descending parts cost nothing once a key is built.
//
// A [Record] is an immutable value with an id that it keeps until it is
// removed. Deleting a row only marks its records: they stay in place and can
// still be locked. Locks and old versions are kept elsewhere, by id, which is
// why [Index.Clone] is cheap.
//
// Pages are not modelled. [Index.Pages] and [Index.RecordsPerPage] estimate
// them from the width of the records.
//
// An index is not safe for concurrent use.
package index

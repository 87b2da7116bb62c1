package index

import (
	"encoding/binary"
	"iter"

	"github.com/google/btree"
)

// Index is a sorted set of records. Reads and writes cost O(log n).
type Index struct {
	*layout
	columns int
	tree    *btree.BTreeG[entry]
	byID    directory
	changes uint64
	moves   uint64 // those of the changes that added or removed a record
	bytes   int    // of the stored fields of all records
}

// entry is a record's place in the order. It has the start of the key
// as numbers too, so that most comparisons need not fetch the string.
type entry struct {
	head uint64
	neck uint32
	id   ID
	key  Key
}

func newEntry(key Key, id ID) entry {
	var start [12]byte
	copy(start[:], key)
	return entry{binary.BigEndian.Uint64(start[:]), binary.BigEndian.Uint32(start[8:]), id, key}
}

func less(a, b entry) bool {
	switch {
	case a.head != b.head:
		return a.head < b.head
	case a.neck != b.neck:
		return a.neck < b.neck
	}
	return a.key < b.key
}

func newIndex(columns []Column, d Definition, rowKey []Part) *Index {
	const degree = 18 // a full node then fits the capacity that append has given it, where with 16 it doubles again
	return &Index{layout: newLayout(columns, d, rowKey), columns: len(columns), tree: btree.NewG(degree, less)}
}

// Name returns the index's name.
func (x *Index) Name() string { return x.definition.Name }

// Clustered reports whether the index's records are the table's rows.
func (x *Index) Clustered() bool { return x.clustered }

// Unique reports whether no two live rows may agree on the declared fields, NULLs aside.
// The index does not enforce that: deleted records can repeat a key.
func (x *Index) Unique() bool { return x.definition.Unique }

// Fields returns what the records are sorted by: the declared parts and then,
// in a secondary index, the rest of the clustered key. Do not change it.
func (x *Index) Fields() []Field { return x.key }

// Declared returns how many of the fields the definition names.
func (x *Index) Declared() int { return len(x.definition.Parts) }

// Len returns the number of records, the deleted ones included.
func (x *Index) Len() int { return x.tree.Len() }

// Changes counts the writes so far. A position holds while it stays the same.
func (x *Index) Changes() uint64 { return x.changes }

// Get returns the record with this whole key.
func (x *Index) Get(key Key) (Record, bool) {
	e, ok := x.tree.Get(newEntry(key, 0))
	return x.ByID(e.id), ok
}

// Find returns the record with a row's key, or else the supremum. It costs O(1) if the guess at its id is right.
func (x *Index) Find(row Row, guess ID) Record {
	var buffer [128]byte
	key, r := x.appendKey(buffer[:0], row, len(x.key)), x.ByID(guess)
	if r.Key() != Key(key) {
		r, _ = x.Get(Key(key))
	}
	return r
}

// ByID returns the record with this id, or else the supremum. It costs O(1).
func (x *Index) ByID(id ID) Record { return x.byID.get(id) }

// Seek returns the first record at or above key, which may be the supremum.
func (x *Index) Seek(key Key) Record {
	var found ID
	x.tree.AscendGreaterOrEqual(newEntry(key, 0), func(e entry) bool {
		found = e.id
		return false
	})
	return x.ByID(found)
}

// From yields the records at or above key, without the supremum. The index must not change meanwhile.
func (x *Index) From(key Key) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		x.tree.AscendGreaterOrEqual(newEntry(key, 0), func(e entry) bool { return yield(x.ByID(e.id)) })
	}
}

// Put stores the record of a row whose values have their columns' types.
// It takes the place and the id of a record with the same key.
func (x *Index) Put(row Row) Record {
	r, added := x.Add(row)
	if !added {
		return x.Replace(r, row)
	}
	return r
}

// Add is like Put, but if a record has the same key it returns that, and changes nothing.
func (x *Index) Add(row Row) (_ Record, added bool) {
	r := x.encode(row)
	r.id = x.byID.vacant()
	if old, replaced := x.tree.ReplaceOrInsert(newEntry(r.Key(), r.id)); replaced {
		x.tree.ReplaceOrInsert(old)
		return x.ByID(old.id), false
	}
	x.byID.occupy()
	x.moves++
	x.Restore(r)
	return r, true
}

// Replace stores a row in the place of old, which has the same key. It costs O(1).
func (x *Index) Replace(old Record, row Row) Record {
	r := x.encode(row)
	r.id, r.hint = old.id, old.hint
	x.Restore(r)
	return r
}

// Restore puts back an earlier or a marked version of a record that is in the index. It costs O(1).
func (x *Index) Restore(r Record) {
	x.changes++
	x.bytes += r.storedSize() - x.ByID(r.id).storedSize()
	x.byID.set(r)
}

// Remove takes a record out for good.
func (x *Index) Remove(r Record) {
	if old, ok := x.tree.Delete(newEntry(r.Key(), 0)); ok {
		x.changes++
		x.moves++
		x.bytes -= x.ByID(old.id).storedSize()
		x.byID.free(old.id)
	}
}

// Clone returns a copy that shares its records with x until either changes.
// It counts as a write to x; afterwards the two can be used concurrently.
func (x *Index) Clone() *Index {
	clone := *x
	clone.tree, clone.byID = x.tree.Clone(), x.byID.clone()
	return &clone
}

package index

import (
	"iter"
	"slices"

	"github.com/google/btree"
)

// Index is a sorted set of records. Reads and writes cost O(log n).
type Index struct {
	*layout
	columns int
	tree    *btree.BTreeG[Record]
	byID    directory
	changes uint64
	bytes   int // of the stored fields of all records
}

func newIndex(columns []Column, d Definition, rowKey []Part) *Index {
	const degree = 16
	less := func(a, b Record) bool { return a.Key() < b.Key() }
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

func probe(key Key) Record { return Record{bytes: string(key), keySize: uint32(len(key))} }

// Get returns the record with this whole key.
func (x *Index) Get(key Key) (Record, bool) { return x.tree.Get(probe(key)) }

// ByID returns the record with this id, or else the supremum.
func (x *Index) ByID(id ID) Record {
	r, _ := x.Get(x.byID.key(id))
	return r
}

// Seek returns the first record at or above key, which may be the supremum.
func (x *Index) Seek(key Key) (found Record) {
	x.tree.AscendGreaterOrEqual(probe(key), func(r Record) bool {
		found = r
		return false
	})
	return found
}

// From yields the records at or above key, without the supremum. The index must not change meanwhile.
func (x *Index) From(key Key) iter.Seq[Record] {
	return func(yield func(Record) bool) { x.tree.AscendGreaterOrEqual(probe(key), yield) }
}

// Put stores the record of a row whose values have their columns' types.
// It takes the place and the id of a record with the same key.
func (x *Index) Put(row Row) Record {
	r := x.encode(row)
	r.id = x.byID.vacant()
	if old, replaced := x.store(r); replaced {
		return x.replace(old, r)
	}
	x.byID.set(r.id, r.Key())
	return r
}

// Replace stores a row in the place of old, which has the same key. It is faster than Put.
func (x *Index) Replace(old Record, row Row) Record { return x.replace(old, x.encode(row)) }

func (x *Index) replace(old, r Record) Record {
	r.id = old.id
	x.store(r)
	return r
}

// Restore puts back an earlier or a marked version of a record that is in the index.
func (x *Index) Restore(r Record) { x.store(r) }

func (x *Index) store(r Record) (Record, bool) {
	old, replaced := x.tree.ReplaceOrInsert(r)
	x.changes++
	x.bytes += r.storedSize() - old.storedSize()
	return old, replaced
}

// Remove takes a record out for good.
func (x *Index) Remove(r Record) {
	if old, ok := x.tree.Delete(r); ok {
		x.changes++
		x.bytes -= old.storedSize()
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

// directory finds a record's key by its id. Clones share its chunks until they write to them.
type directory struct {
	chunks []chunk
	freed  []ID
	last   ID
}

type chunk struct {
	keys  []Key
	owned bool
}

const chunkSize = 512

func (d *directory) vacant() ID {
	if n := len(d.freed); n > 0 {
		return d.freed[n-1]
	}
	return d.last + 1
}

func (d *directory) key(id ID) Key {
	if id == 0 || id > d.last {
		return ""
	}
	return d.chunks[(id-1)/chunkSize].keys[(id-1)%chunkSize]
}

// set gives the vacant id to a key.
func (d *directory) set(id ID, key Key) {
	if id <= d.last {
		d.freed = d.freed[:len(d.freed)-1]
		d.own(id).keys[(id-1)%chunkSize] = key
		return
	}
	if d.last%chunkSize == 0 {
		d.chunks = append(d.chunks, chunk{})
	}
	d.last = id
	c := d.own(id)
	c.keys = append(c.keys, key)
}

func (d *directory) free(id ID) {
	d.own(id).keys[(id-1)%chunkSize] = ""
	d.freed = append(d.freed, id)
}

func (d *directory) own(id ID) *chunk {
	c := &d.chunks[(id-1)/chunkSize]
	if !c.owned {
		c.keys, c.owned = slices.Clone(c.keys), true
	}
	return c
}

func (d *directory) clone() directory {
	for i := range d.chunks {
		d.chunks[i].owned = false
	}
	return directory{slices.Clone(d.chunks), slices.Clone(d.freed), d.last}
}

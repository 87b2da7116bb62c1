package index

import "slices"

// directory holds an index's records by id. Clones share its chunks until they write to them.
type directory struct {
	chunks []chunk
	freed  []ID
	last   ID
}

type chunk struct {
	records []contents
	owned   bool
}

const chunkSize = 512

func (d *directory) get(id ID) Record {
	if id == 0 || id > d.last {
		return Record{}
	}
	if c := d.chunks[(id-1)/chunkSize].records[(id-1)%chunkSize]; c.bytes != "" {
		return Record{c, id}
	}
	return Record{}
}

func (d *directory) set(r Record) {
	d.own(r.id).records[(r.id-1)%chunkSize] = r.contents
}

func (d *directory) vacant() ID {
	if n := len(d.freed); n > 0 {
		return d.freed[n-1]
	}
	return d.last + 1
}

// occupy makes room for a record with the vacant id.
func (d *directory) occupy() {
	if n := len(d.freed); n > 0 {
		d.freed = d.freed[:n-1]
		return
	}
	if d.last == 0 {
		d.chunks = append(d.chunks, chunk{})
	} else if d.last%chunkSize == 0 {
		d.chunks = append(d.chunks, chunk{make([]contents, 0, chunkSize), true})
	}
	d.last++
	c := d.own(d.last)
	c.records = append(c.records, contents{})
}

func (d *directory) free(id ID) {
	d.set(Record{id: id})
	d.freed = append(d.freed, id)
}

func (d *directory) own(id ID) *chunk {
	c := &d.chunks[(id-1)/chunkSize]
	if !c.owned {
		c.records, c.owned = slices.Clone(c.records), true
	}
	return c
}

func (d *directory) clone() directory {
	for i := range d.chunks {
		d.chunks[i].owned = false
	}
	return directory{slices.Clone(d.chunks), slices.Clone(d.freed), d.last}
}

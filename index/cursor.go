package index

// Cursor walks an index in one direction, and keeps its place while the index changes.
type Cursor struct {
	index  *Index
	down   bool
	from   Key  // where to look again
	passed bool // a record with that very key is left out
	ahead  []ID // the current record and some after it; 0 is the supremum
	buffer []ID
	first  [1]ID
	moves  uint64
}

// Up returns a cursor on the first record at or above key. It ends on the supremum.
func (x *Index) Up(key Key) *Cursor { return &Cursor{index: x, from: key} }

// Below returns a cursor that walks down from the last record below key.
func (x *Index) Below(key Key) *Cursor { return &Cursor{index: x, from: key, down: true, passed: true} }

// Record returns the record that the cursor is on, as it is now. If that has
// been removed, the cursor moves on to the next. Past the last record in
// either direction, it returns the supremum.
func (c *Cursor) Record() Record {
	if len(c.ahead) == 0 || c.moves != c.index.moves {
		c.refill()
	}
	r := c.index.ByID(c.ahead[0])
	if !r.IsSupremum() {
		c.from, c.passed = r.Key(), false
	}
	return r
}

// Next moves past the record that Record last returned.
func (c *Cursor) Next() {
	if c.passed = true; len(c.ahead) > 0 && c.ahead[0] != 0 {
		c.ahead = c.ahead[1:]
	}
}

// refill reads ahead, since the tree has no cursor of its own: further each
// time that the last batch was used up, so that short walks stay cheap.
func (c *Cursor) refill() {
	const longest = 128
	size := len(c.first)
	if c.moves == c.index.moves {
		size = min(longest, max(size, 2*len(c.buffer)))
	}
	if c.buffer == nil {
		c.buffer = c.first[:]
	}
	c.buffer, c.moves = c.buffer[:0], c.index.moves
	collect := func(e entry) bool {
		if len(c.buffer) > 0 || !c.passed || e.key != c.from {
			c.buffer = append(c.buffer, e.id)
		}
		return len(c.buffer) < size
	}
	if c.down {
		c.index.tree.DescendLessOrEqual(newEntry(c.from, 0), collect)
	} else {
		c.index.tree.AscendGreaterOrEqual(newEntry(c.from, 0), collect)
	}
	if len(c.buffer) < size {
		c.buffer = append(c.buffer, 0)
	}
	c.ahead = c.buffer
}

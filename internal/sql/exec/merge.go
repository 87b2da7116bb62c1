package exec

import (
	"cmp"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/txn"
)

// stream gives the rows of one part of an index merge by their clustered keys. The key is "" at the end.
type stream func() (index.Key, index.Row, error)

// merger reads one table through several indexes.
type merger struct {
	*run
	step      *plan.Step
	clustered *txn.Index
}

func (r *run) readMerged(step *plan.Step, yield func() error) error {
	m := merger{r, step, r.server.Engine.Table(step.Source.Table.Storage).Clustered()}
	if step.Access == plan.SortUnion {
		return m.sortUnion(yield)
	}
	for next := m.stream(&step.Path); ; {
		key, row, err := next()
		if key == "" || err != nil {
			return err
		}
		if step.Covering && step.Access == plan.Intersect {
			r.env.Rows[step.Source.Slot] = row
			err = r.when(step.Filter, yield)
		} else {
			err = m.fetch(row, yield)
		}
		if err != nil {
			return err
		}
	}
}

func (m merger) fetch(row index.Row, yield func() error) error {
	source := m.step.Source
	search := byKey(m.clustered, row, m.lockingOf(source))
	search.IfLocked, search.Where = source.IfLocked, m.condition(source, m.step.Filter)
	return m.drain(source, m.Txn().Search(search), yield)
}

func (m merger) cursor(path *plan.Path) *txn.Cursor {
	search, _ := m.search(m.step, path)
	search.Covering, search.SemiConsistent = true, false
	return m.Txn().Search(search)
}

func (m merger) advance(cursor *txn.Cursor) (index.Key, index.Row, error) {
	row, err := cursor.Next()
	if row == nil {
		return "", nil, err
	}
	return m.clustered.Key(row), row, nil
}

func (m merger) stream(path *plan.Path) stream {
	switch path.Access {
	case plan.Intersect:
		return m.intersect(path.Parts)
	case plan.Union:
		return m.unite(path.Parts)
	}
	cursor := m.cursor(path)
	return func() (index.Key, index.Row, error) { return m.advance(cursor) }
}

func (m merger) within(path *plan.Path, key index.Key) bool {
	return slices.ContainsFunc(path.Ranges, func(r txn.Range) bool {
		low, high := r.Keys(m.clustered)
		return low <= key && key < high
	})
}

// intersect lets the indexes catch up with each other in turn until all are on one row.
func (m merger) intersect(parts []*plan.Path) stream {
	var cursors []*txn.Cursor
	var filter *plan.Path
	for _, part := range parts {
		if part.Index.Clustered() {
			filter = part
		} else {
			cursors = append(cursors, m.cursor(part))
		}
	}
	return func() (index.Key, index.Row, error) {
		var candidate index.Key
		var leader *txn.Cursor
		merged := m.clustered.Row(index.Record{})
		for at, agreed := 0, 0; agreed < len(cursors); at = (at + 1) % len(cursors) {
			cursor := cursors[at]
			key, row, err := m.advance(cursor)
			for key != "" && (key < candidate || filter != nil && !m.within(filter, key)) {
				cursor.Unlock()
				key, row, err = m.advance(cursor)
			}
			if key != candidate && leader != nil {
				leader.Unlock()
			}
			if key == "" {
				return "", nil, err
			}
			if agreed++; key != candidate {
				candidate, leader, agreed = key, cursor, 1
			}
			for _, f := range cursor.Index.Fields() {
				merged[f.Column] = row[f.Column]
			}
		}
		return candidate, merged, nil
	}
}

// unite takes the least key that any part is on. Each part has read one row ahead.
func (m merger) unite(parts []*plan.Path) stream {
	type head struct {
		next stream
		key  index.Key
		row  index.Row
	}
	var heads []*head
	var last index.Key
	return func() (_ index.Key, _ index.Row, err error) {
		for ; len(parts) > 0 && err == nil; parts = parts[1:] {
			h := &head{next: m.stream(parts[0])}
			h.key, h.row, err = h.next()
			heads = append(heads, h)
		}
		for err == nil {
			if heads = slices.DeleteFunc(heads, func(h *head) bool { return h.key == "" }); len(heads) == 0 {
				break
			}
			least := slices.MinFunc(heads, func(a, b *head) int { return cmp.Compare(a.key, b.key) })
			key, row := least.key, slices.Clone(least.row)
			if least.key, least.row, err = least.next(); err == nil && key != last {
				last = key
				return key, row, nil
			}
		}
		return "", nil, err
	}
}

// sortUnion reads the secondary indexes to their ends, then their rows in order, and then the clustered ranges.
func (m merger) sortUnion(yield func() error) error {
	var clustered *plan.Path
	if at := slices.IndexFunc(m.step.Parts, func(part *plan.Path) bool { return part.Index.Clustered() }); at >= 0 {
		clustered = m.step.Parts[at]
	}
	rows, keys := map[index.Key]index.Row{}, []index.Key(nil)
	for _, part := range m.step.Parts {
		for next := m.stream(part); part != clustered; {
			key, row, err := next()
			if err != nil {
				return err
			} else if key == "" {
				break
			}
			if rows[key] == nil && (clustered == nil || !m.within(clustered, key)) {
				rows[key], keys = slices.Clone(row), append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		if err := m.fetch(rows[key], yield); err != nil {
			return err
		}
	}
	if clustered == nil {
		return nil
	}
	cursor := m.cursor(clustered)
	cursor.Where = m.condition(m.step.Source, m.step.Filter)
	return m.drain(m.step.Source, cursor, yield)
}

package exec

import (
	"errors"
	"maps"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/txn"
)

// changer applies an UPDATE or a DELETE to one of its tables.
type changer struct {
	*writer
	// atOnce has each row changed as it is found. Otherwise they wait until all are.
	atOnce  bool
	seen    map[index.Key]int // positions in waiting
	waiting [][2]index.Row    // the old row and, in a join, the new
}

func (r *run) planChange() (*plan.Plan, int64, error) {
	_, limit, err := r.window(r.Change.Limit)
	if err != nil {
		return nil, 0, err
	}
	p, err := plan.Change(r, &r.env, r.Change, limit)
	if err != nil {
		return nil, 0, err
	}
	r.notePaths(p.Steps)
	return p, limit, r.planSubqueries(r.Change.Block, p)
}

func (r *run) change() error {
	c := r.Change
	r.activity = "starting index read"
	p, limit, err := r.planChange()
	if err != nil {
		return err
	}
	if !c.Delete && p.Sort == plan.Never && len(p.Read) == 0 && len(p.Steps) > 0 {
		r.semiConsistent = p.Steps[0]
	}
	changers := make([]*changer, len(c.Targets))
	for i, t := range c.Targets {
		changers[i] = &changer{writer: r.writer(t, c.Ignore), atOnce: r.canChangeAtOnce(p, t)}
	}
	err = r.rows(p, func() error {
		for _, ch := range changers {
			if err := ch.found(); err != nil {
				return err
			}
		}
		if limit--; limit == 0 {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return err
	}
	for _, ch := range changers {
		if err := ch.finish(); err != nil {
			return err
		}
	}
	return nil
}

// canChangeAtOnce reports whether a table's rows can be changed while it is being read,
// which they cannot if that might bring them before the reader again.
func (r *run) canChangeAtOnce(p *plan.Plan, t *resolve.Target) bool {
	c := r.Change
	steps := p.Steps
	if !c.Delete {
		steps = slices.Concat(p.Read, p.Steps)
	}
	if len(steps) == 0 || steps[0].Source != t.Source || slices.ContainsFunc(steps, func(s *plan.Step) bool { return s.Hash != nil && s.Index != nil }) ||
		c.Joined && slices.ContainsFunc(c.Sources, func(s *resolve.Source) bool { return s != t.Source && s.Table == t.Table }) {
		return false
	}
	path := &steps[0].Path
	return c.Delete || p.OrderBy == nil && (path.IsOneRow() || path.Access == plan.Const || !movesRows(path, t))
}

func movesRows(path *plan.Path, t *resolve.Target) bool {
	if path.Parts != nil {
		return slices.ContainsFunc(path.Parts, func(part *plan.Path) bool { return movesRows(part, t) })
	}
	return slices.ContainsFunc(slices.Concat(t.Set, t.OnUpdate, t.Generated), func(a resolve.Assignment) bool {
		return slices.ContainsFunc(path.Index.Fields(), func(f index.Field) bool { return f.Column == a.Column })
	})
}

// found deals with the target's row in the environment.
func (ch *changer) found() error {
	old := ch.env.Rows[ch.Slot]
	if old == nil || ch.previewing {
		return nil
	}
	defer func() { ch.env.Rows[ch.Slot] = old }()
	if ch.Change.Joined {
		key := ch.table.Clustered().Key(old)
		if _, seen := ch.seen[key]; seen {
			return nil
		} else if ch.seen == nil {
			ch.seen = map[index.Key]int{}
		}
		ch.seen[key] = len(ch.waiting)
	}
	switch {
	case ch.atOnce:
		return ch.apply(old, nil)
	case !ch.Change.Joined || ch.Change.Delete:
		ch.waiting = append(ch.waiting, [2]index.Row{slices.Clone(old)})
		return nil
	}
	ch.env.Rows[ch.Slot] = slices.Clone(old)
	ch.waiting = append(ch.waiting, [2]index.Row{slices.Clone(old), ch.env.Rows[ch.Slot]})
	return ch.assignAll(ch.Set)
}

// finish changes the rows that have waited. A DELETE of several tables takes them by key.
func (ch *changer) finish() error {
	waiting := ch.waiting
	if ch.Change.Delete && !ch.atOnce {
		waiting = nil
		for _, key := range slices.Sorted(maps.Keys(ch.seen)) {
			waiting = append(waiting, ch.waiting[ch.seen[key]])
		}
	}
	for _, pair := range waiting {
		// A cascade, or the same table under another name, may have changed it since.
		rows, err := ch.Txn().Select(byKey(ch.table.Clustered(), pair[0], txn.ForUpdate))
		if rows != nil {
			err = ch.apply(rows[0], pair[1])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// apply changes one row. If the assignments were computed earlier, their values are in computed.
func (ch *changer) apply(old, computed index.Row) (err error) {
	ch.number++
	ch.Result.Matched++
	changed := true
	if ch.Change.Delete {
		ch.activity = "updating or deleting"
		err = ch.Txn().Delete(ch.table, old)
		ch.activity = "fetching rows"
	} else {
		row := slices.Clone(old)
		if ch.env.Rows[ch.Slot] = row; computed == nil {
			err = ch.assignAll(ch.Set)
		}
		for i := 0; i < len(ch.Set) && computed != nil; i++ {
			row[ch.Set[i].Column] = computed[ch.Set[i].Column]
		}
		if err == nil {
			changed, err = ch.update(ch.Txn().Writer(), old)
		}
	}
	if err == nil && changed {
		ch.Result.Affected++
	}
	if errors.Is(err, txn.ErrNoRow) {
		return nil
	}
	return ch.forgive(err)
}

package exec

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/plan"
)

// snapshot is a copy of the rows in some slots.
type snapshot struct {
	slots expr.Set
	rows  []index.Row
}

func (r *run) snapshot(slots expr.Set) snapshot {
	s := snapshot{slots, make([]index.Row, 0, slots.Len())}
	for slot, row := range r.env.Rows {
		if slots.Has(slot) {
			s.rows = append(s.rows, slices.Clone(row))
		}
	}
	_ = r.env.Keep(s.rows...)
	return s
}

func (r *run) restore(s snapshot) {
	for slot := 0; len(s.rows) > 0; slot++ {
		if s.slots.Has(slot) {
			r.env.Rows[slot], s.rows = s.rows[0], s.rows[1:]
		}
	}
}

func slotsOf(steps ...*plan.Step) (slots expr.Set) {
	for _, step := range steps {
		if step.Semi != nil {
			slots |= step.Semi.Tables
		} else if step.Source != nil {
			slots |= expr.Slot(step.Source.Slot)
		}
	}
	return slots
}

// hashTable holds rows by the values of some expressions.
type hashTable map[string][]snapshot

// chain orders the rows as MySQL's hash join does, which puts each in front of those with its key.
func (t hashTable) chain() {
	for _, rows := range t {
		slices.Reverse(rows)
	}
}

func isHashJoin(step *plan.Step) bool {
	return step.Hash != nil && (step.Index != nil || step.Parts != nil)
}

// hash returns the key for the rows in the environment, and false if a NULL keeps them from matching.
func (r *run) hash(exprs []*expr.Expr) (string, bool) {
	var key []byte
	for _, e := range exprs {
		v := e.Eval(&r.env)
		if v.IsNull() {
			return "", false
		}
		key = expr.AppendHash(key, v, e.Type.Collation)
	}
	return string(key), true
}

func (r *run) buildTable(keys []*expr.Expr, slots expr.Set, produce func(yield func() error) error) (hashTable, error) {
	table := hashTable{}
	err := produce(func() error {
		if key, ok := r.hash(keys); ok {
			table[key] = append(table[key], r.snapshot(slots))
		}
		return r.env.Err
	})
	return table, err
}

func (r *run) probe(table hashTable, keys, conditions []*expr.Expr, yield func() error) error {
	key, ok := r.hash(keys)
	if !ok {
		return r.env.Err
	}
	for _, rows := range table[key] {
		r.restore(rows)
		if err := r.when(conditions, yield); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) when(conditions []*expr.Expr, yield func() error) error {
	if err := r.env.Visit(); err != nil {
		return err
	}
	if holds, err := r.env.Holds(conditions); !holds {
		return err
	}
	return yield()
}

// join puts each combination of the steps' rows into the environment.
// The order of its reads is MySQL's, since it is the order of the locks.
func (r *run) join(steps []*plan.Step, yield func() error) error {
	if len(steps) == 0 {
		return yield()
	}
	before, step := steps[:len(steps)-1], steps[len(steps)-1]
	hashes := isHashJoin(step)
	switch {
	case hashes && !step.Source.Outer && len(before) > 0:
		// An inner hash join reads all of its left side, and then the table once.
		table, err := r.buildTable(step.Hash.Outer, slotsOf(before...), func(yield func() error) error { return r.join(before, yield) })
		if err != nil || len(table) == 0 {
			return err
		}
		table.chain()
		return r.read(step, func() error { return r.probe(table, step.Hash.Inner, step.Hash.Rest, yield) })
	case hashes && r.server.Version.HashJoinsBuildFirst:
		if _, err := r.tableOf(step); err != nil {
			return err
		}
	}
	return r.join(before, func() error { return r.step(step, yield) })
}

// step joins one more table to the rows in the environment.
func (r *run) step(step *plan.Step, yield func() error) error {
	switch source := step.Source; {
	case step.Semi != nil:
		return r.semiJoin(step, yield)
	case source == nil:
		return r.when(step.After, yield)
	case !source.Outer:
		return r.matches(step, yield)
	case step.NotExists:
		if found, err := first(func(yield func() error) error { return r.matches(step, yield) }); found || err != nil {
			return err
		}
	default:
		found := false
		if err := r.matches(step, func() error { found = true; return r.when(step.After, yield) }); found || err != nil {
			return err
		}
	}
	r.env.Rows[step.Source.Slot] = nil
	return r.when(step.After, yield)
}

func (r *run) matches(step *plan.Step, yield func() error) error {
	if step.Hash == nil {
		return r.read(step, yield)
	}
	table, err := r.tableOf(step)
	if err != nil {
		return err
	}
	return r.probe(table, step.Hash.Outer, step.Hash.Rest, yield)
}

// tableOf reads a step's rows into a hash table, once.
func (r *run) tableOf(step *plan.Step) (hashTable, error) {
	if table := r.tables[step]; table != nil {
		return table, nil
	}
	table, err := r.buildTable(step.Hash.Inner, slotsOf(step), func(yield func() error) error {
		if step.Semi != nil {
			return r.join(step.Semi.Steps, r.weedOut(step.Semi, yield))
		}
		return r.read(step, yield)
	})
	if isHashJoin(step) {
		table.chain()
	}
	if r.tables == nil {
		r.tables = map[*plan.Step]hashTable{}
	}
	if !step.Correlated {
		r.tables[step] = table
	}
	return table, err
}

func (r *run) semiJoin(step *plan.Step, yield func() error) error {
	semi := step.Semi
	switch semi.Strategy {
	case plan.Materialize:
		return r.matches(step, yield)
	case plan.Weedout:
		return r.join(semi.Steps, r.weedOut(semi, yield))
	}
	found, err := first(func(yield func() error) error { return r.join(semi.Steps, yield) })
	if !found {
		return err
	}
	return yield()
}

// weedOut passes on one row for each value that the semi-join compares.
func (r *run) weedOut(semi *plan.Semi, yield func() error) func() error {
	seen := map[string]bool{}
	return func() error {
		key, ok := r.hash(semi.Inside)
		if !ok || seen[key] {
			return r.env.Err
		}
		seen[key] = true
		return yield()
	}
}

package exec

import (
	"cmp"
	"errors"
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// consumer takes the rows of a query, which are its to keep.
type consumer = func(index.Row) error

func (r *run) collect(q *resolve.Query) (rows []index.Row, _ error) {
	err := r.query(q, func(row index.Row) error {
		rows = append(rows, row)
		return r.env.Keep(row)
	})
	return rows, err
}

// window returns a LIMIT clause's numbers.
func (r *run) window(limit resolve.Limit) (offset, count int64, _ error) {
	numbers := [2]int64{0, plan.NoLimit}
	for i, e := range []*expr.Expr{limit.Offset, limit.Count} {
		if e != nil {
			v := e.Eval(&r.env)
			if v.IsNull() || v.Float() < 0 {
				return 0, 0, sqlerr.WrongArguments.New("LIMIT")
			}
			numbers[i] = int64(min(v.Float(), plan.NoLimit/4))
		}
	}
	return numbers[0], numbers[1], nil
}

// limited runs a producer until a LIMIT is reached.
func (r *run) limited(limit resolve.Limit, yield consumer, produce func(consumer) error) error {
	offset, count, err := r.window(limit)
	if err != nil || count == 0 {
		return err
	}
	if limit.Count == nil {
		return produce(yield)
	}
	err = produce(func(row index.Row) error {
		if offset--; offset >= 0 {
			return nil
		}
		if err := yield(row); err != nil {
			return err
		}
		if count--; count == 0 {
			return errEnough
		}
		return nil
	})
	if count == 0 {
		return nil
	}
	return err
}

// sorted runs a producer to its end, and then yields its rows in an order, which reads the rows in the environment.
func (r *run) sorted(orders []expr.Order, yield consumer, produce func(consumer) error) error {
	var rows [][2]index.Row
	err := produce(func(row index.Row) error {
		key := r.env.SortKey(orders)
		rows = append(rows, [2]index.Row{key, row})
		return r.env.Keep(key, row)
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(rows, func(a, b [2]index.Row) int { return r.env.CompareSortKeys(orders, a[0], b[0]) })
	for i := 0; i < len(rows) && err == nil; i++ {
		err = yield(rows[i][1])
	}
	return err
}

// distinct passes on only the first of equal rows.
func (r *run) distinct(columns []*expr.Expr, yield consumer) consumer {
	seen := map[string]bool{}
	return func(row index.Row) error {
		var hash []byte
		for i, v := range row {
			hash = expr.AppendHash(hash, v, columns[i].Type.Collation)
		}
		if seen[string(hash)] {
			return nil
		}
		seen[string(hash)] = true
		if err := r.env.Spend(len(hash) + expr.HashEntrySize); err != nil {
			return err
		}
		return yield(row)
	}
}

func (r *run) query(q *resolve.Query, yield consumer) error {
	if len(q.Blocks) == 1 && q.OrderBy == nil && q.Limit.Count == nil {
		return r.block(q, q.Blocks[0], yield)
	}
	if err := r.planQuery(q); err != nil {
		return err
	}
	union := func(yield consumer) error {
		inSlot := func(row index.Row) error {
			r.env.Rows[q.Slot] = row
			return yield(row)
		}
		unique := r.distinct(q.Columns, inSlot)
		for i, b := range q.Blocks {
			to := inSlot
			if i < q.Distinct {
				to = unique
			}
			if err := r.block(q, b, to); err != nil {
				return err
			}
		}
		return nil
	}
	return r.limited(q.Limit, yield, func(yield consumer) error {
		if q.OrderBy != nil || q.Distinct > 0 { // both need all the rows first
			return r.sorted(q.OrderBy, yield, union)
		}
		return union(yield)
	})
}

func (r *run) planQuery(q *resolve.Query) error {
	for _, b := range q.Blocks {
		if _, err := r.plan(q, b); err != nil {
			return err
		}
	}
	return nil
}

// plan plans a block once, and then the subqueries in it: all that can lock rows before anything runs.
func (r *run) plan(q *resolve.Query, b *resolve.Block) (*plan.Plan, error) {
	if p := r.plans[b]; p != nil {
		return p, nil
	}
	offset, count, err := r.window(b.Limit)
	if err != nil {
		return nil, err
	}
	if q.FirstRow {
		count = min(count, 1)
	}
	p, err := plan.Select(r, &r.env, b, q.Outer, max(count, offset+count))
	if err != nil {
		return nil, err
	}
	if q != r.Query || len(q.Blocks) > 1 || r.explaining {
		if r.plans == nil {
			r.plans = map[*resolve.Block]*plan.Plan{}
		}
		r.plans[b] = p
	}
	r.notePaths(p.Steps)
	return p, r.planSubqueries(b, p)
}

func (r *run) planSubqueries(b *resolve.Block, p *plan.Plan) (err error) {
	if len(r.Subqueries) == 0 || p.Empty != "" {
		return nil
	}
	b.Expressions(func(e *expr.Expr) {
		e.Walk(func(e *expr.Expr) {
			if e.Op == expr.Subquery && err == nil {
				if q := r.Subqueries[e.Position]; q.Probe == nil || q.Outer == 0 {
					err = r.planQuery(q)
				}
			}
		})
	})
	return err
}

func (r *run) block(q *resolve.Query, b *resolve.Block, yield consumer) error {
	p, err := r.plan(q, b)
	if err != nil {
		return err
	}
	project := func(yield consumer) error {
		if b.Distinct {
			yield = r.distinct(b.Items, yield)
		}
		var space rowSpace
		emit := func() error {
			if holds, err := r.env.Holds(b.Having); !holds {
				return err
			}
			row := space.take(len(b.Items))
			for i, item := range b.Items {
				row[i] = item.Eval(&r.env)
			}
			if r.env.Err != nil {
				return r.env.Err
			}
			return yield(row)
		}
		if b.Grouped() {
			return r.groups(b, p, emit)
		}
		return r.rows(p, emit)
	}
	return r.limited(b.Limit, yield, func(yield consumer) error {
		if p.Sort == plan.Last {
			return r.sorted(p.OrderBy, yield, project)
		}
		return project(yield)
	})
}

// rowSpace hands out rows from ever larger pieces of memory.
type rowSpace struct {
	free index.Row
	rows int // in the latest piece
}

func (s *rowSpace) take(width int) (row index.Row) {
	const most = 64
	if len(s.free) < width {
		s.rows = min(2*s.rows+1, most)
		s.free = make(index.Row, s.rows*width)
	}
	row, s.free = s.free[:width:width], s.free[width:]
	return row
}

// rows puts each joined row of a plan into the environment.
func (r *run) rows(p *plan.Plan, yield func() error) error {
	if p.Empty != "" {
		return nil
	}
	if p.Sort != plan.FirstTable {
		return r.join(p.Steps, yield)
	}
	slot := p.Steps[0].Source.Slot
	return r.sorted(p.OrderBy, func(row index.Row) error {
		r.env.Rows[slot] = row
		return r.join(p.Steps[1:], yield)
	}, func(keep consumer) error {
		return r.join(p.Steps[:1], func() error { return keep(slices.Clone(r.env.Rows[slot])) })
	})
}

// group is a group's first row and its aggregates so far.
type group struct {
	rows    snapshot
	tallies []expr.Tally
}

// groups puts each group into the environment: its first row, and its aggregates.
func (r *run) groups(b *resolve.Block, p *plan.Plan, yield func() error) error {
	if p.Aggregates != nil {
		r.env.Rows[b.AggregateSlot] = p.Aggregates
		return yield()
	}
	var pending []*group
	byKey, tables := map[string]*group{}, b.Tables()
	flush := func() error {
		for _, g := range pending {
			r.restore(g.rows)
			if len(b.Aggregates) > 0 {
				results := make(index.Row, len(b.Aggregates))
				for i, a := range b.Aggregates {
					results[i] = a.Result(&g.tallies[i], &r.env)
				}
				r.env.Rows[b.AggregateSlot] = results
			}
			if err := yield(); err != nil {
				return err
			}
		}
		pending = nil
		clear(byKey)
		return nil
	}
	var key []byte
	err := r.rows(p, func() error {
		key = key[:0]
		for _, by := range b.GroupBy {
			key = expr.AppendHash(key, by.Eval(&r.env), by.Type.Collation)
		}
		g := byKey[string(key)]
		if g == nil {
			g = &group{r.snapshot(tables), make([]expr.Tally, len(b.Aggregates))}
			if p.GroupsInOrder {
				if err := flush(); err != nil {
					return err
				}
				r.restore(g.rows)
			}
			byKey[string(key)], pending = g, append(pending, g)
			_ = r.env.Spend(len(key) + (1+2*len(g.tallies))*expr.HashEntrySize)
		}
		for i, a := range b.Aggregates {
			a.Add(&g.tallies[i], &r.env)
		}
		return r.env.Err
	})
	if err != nil {
		return err
	}
	if pending == nil && b.GroupBy == nil {
		pending = []*group{{snapshot{tables, make([]index.Row, tables.Len())}, make([]expr.Tally, len(b.Aggregates))}}
	}
	return flush()
}

// Subquery is part of expr.Host.
func (r *run) Subquery(position int, yield func(index.Row) bool) error {
	q := r.Subqueries[position]
	if probe, err := r.probes(q); err != nil {
		return err
	} else if probe {
		q = q.Probe
	}
	rows, err := r.materialize(q)
	for _, row := range rows {
		if r.env.Visit() != nil || !yield(row) {
			break
		}
	}
	return err
}

// materialize returns the rows of a subquery or a derived table, computing them just once if that will do.
func (r *run) materialize(q *resolve.Query) ([]index.Row, error) {
	rows, known := r.results[q]
	if known {
		return rows, nil
	}
	err := r.query(q, func(row index.Row) error {
		if rows = append(rows, row); q.FirstRow || q.Scalar && len(rows) > 1 {
			return errEnough
		}
		return r.env.Keep(row)
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	if q.Outer == 0 {
		if r.results == nil {
			r.results = map[*resolve.Query][]index.Row{}
		}
		r.results[q] = rows
	}
	return rows, nil
}

// probes reports whether an IN that is no join is run for each value, and not once for all.
func (r *run) probes(q *resolve.Query) (bool, error) {
	if q.Probe == nil || slices.ContainsFunc(q.Sought, func(e *expr.Expr) bool { return e.Eval(&r.env).IsNull() }) {
		return false, nil
	}
	if q.Outer != 0 {
		return true, nil
	}
	once, err := r.plan(q, q.Blocks[0])
	each, other := r.plan(q.Probe, q.Probe.Blocks[0])
	if err = cmp.Or(err, other); err != nil {
		return false, err
	}
	times := 1.0
	for _, step := range r.Result.Paths {
		if q.Probe.Outer.Has(step.Source.Slot) {
			times *= step.Rows
		}
	}
	return !once.WorthMaterializing(each, times), nil
}

package plan

import (
	"math"
	"slices"

	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/resolve"
)

// planJoin plans a SELECT, or a change of several tables.
func (p *planner) planJoin() error {
	if done, err := p.readExtremes(); done || err != nil {
		return err
	}
	p.simplifyOuterJoins()
	p.findSemiJoins()
	if err := p.readConstTables(); err != nil || p.Empty != "" {
		return err
	}
	open := slices.DeleteFunc(slices.Clone(p.tables), func(t *table) bool { return p.known.Has(t.Slot) })
	var hopeless expr.Set // the tables of semi-joins in which no row can match
	for _, t := range open {
		if possible := p.estimate(t); !possible && t.semi != nil {
			hopeless |= t.bit()
		} else if !possible && !t.Outer {
			p.Empty = "no matching row in const table"
			return nil
		}
	}
	p.OrderBy = p.withoutConstants(p.block.OrderBy)
	best := p.joinOrder(open, &prefix{tables: p.known | p.outer, rows: 1})
	p.Rows, p.Cost = best.rows, best.cost
	chosen := best.list()
	if p.readsUnjoined(chosen, hopeless) {
		p.Empty = "Impossible WHERE noticed after reading const tables"
		return nil
	}
	p.arrange(chosen)
	if len(p.tables) == 1 && len(chosen) == 1 {
		if err := p.refuseJumps(chosen[0]); err != nil {
			return err
		}
	}
	p.where.preferEarliest(joinedInTurn(chosen))
	p.Steps = p.steps(chosen, p.known|p.outer, true)
	return nil
}

// readsUnjoined reports whether any of some tables is read other than by looking up values from another.
func (p *planner) readsUnjoined(chosen []*choice, tables expr.Set) bool {
	return slices.ContainsFunc(chosen, func(c *choice) bool {
		if c.inner != nil {
			return p.readsUnjoined(c.inner, tables)
		}
		return tables.Has(c.table.Slot) && p.dependsOn(c.path) == 0
	})
}

// joinedInTurn returns the tables in the order of reading, but for those that are read apart from the rest.
func joinedInTurn(chosen []*choice) (tables []*table) {
	for _, c := range chosen {
		if c.inner == nil {
			tables = append(tables, c.table)
		} else if c.strategy != Materialize {
			tables = append(tables, joinedInTurn(c.inner)...)
		}
	}
	return tables
}

func (p *planner) simplifyOuterJoins() {
	for _, t := range p.tables {
		if t.Outer {
			on := make([]*expr.Expr, len(t.On))
			for i, term := range t.On {
				on[i] = p.where.substitute(term)
			}
			if t.on = p.simplify(on); t.on.impossible {
				t.on.plain = []*expr.Expr{never}
			}
		}
	}
}

// findSemiJoins marks the tables of semi-joins, but for those of which a unique key finds one row anyway.
func (p *planner) findSemiJoins() {
	for _, semi := range p.block.SemiJoins {
		inside := semi.Tables
		for again := true; again; {
			again = false
			for _, t := range p.tables {
				if inside.Has(t.Slot) && !t.Outer && slices.ContainsFunc(t.keys, func(k *key) bool {
					path := p.lookup(t, k, ^inside)
					return path != nil && path.Access == EqRef
				}) {
					inside, again = inside&^t.bit(), true
				}
			}
		}
		rest := &resolve.SemiJoin{Tables: inside, Outside: semi.Outside, Inside: semi.Inside, Correlated: semi.Correlated}
		if inside != semi.Tables {
			rest = resolve.NewSemiJoin(inside, p.block.Tables()&^inside, p.block.Where)
		}
		for _, t := range p.tables {
			if inside.Has(t.Slot) {
				t.semi = rest
			}
		}
	}
}

// readConstTables reads the tables of which a unique key settles the one row.
// This is why such a row is locked even if the rest of the query comes to nothing, as when another of them is missing.
func (p *planner) readConstTables() error {
	var missing expr.Set
	for again := true; again; {
		again = false
		for _, t := range p.tables {
			step := p.constStep(t)
			if step == nil || missing.Has(t.Slot) {
				continue
			}
			found, err := p.ReadFirst(step)
			if err != nil {
				return err
			}
			if p.Read = append(p.Read, step); !found && !t.Outer {
				missing, p.Empty = missing|t.bit(), "no matching row in const table"
				continue
			}
			p.known, again = p.known|t.bit(), true
			if t.Outer && found {
				if found, err = p.env.Holds(t.On); !found {
					p.env.Rows[t.Slot] = nil
				}
			}
			if err != nil || found && t.Anti {
				p.Empty = "no matching row in const table"
				return err
			}
			if len(p.tables) > 1 {
				p.settle(t)
			}
		}
	}
	if p.known != 0 && missing == 0 {
		settled := p.where.between(0, p.known)
		p.where.plain = slices.DeleteFunc(p.where.plain, p.isConstant)
		holds, err := p.env.Holds(slices.DeleteFunc(settled, func(e *expr.Expr) bool { return e.Volatile }))
		if !holds {
			p.Empty = "Impossible WHERE noticed after reading const tables"
		}
		return err
	}
	return nil
}

// settle passes the values of a table that has been read on to the columns that equal them.
func (p *planner) settle(t *table) {
	for _, class := range p.where.classes {
		if at := slices.IndexFunc(class.members, func(m *expr.Expr) bool { return m.Slot == t.Slot }); at >= 0 && class.constant == nil {
			class.constant = expr.NewConst(class.members[at].Eval(p.env))
		}
	}
}

func (p *planner) constStep(t *table) *Step {
	if p.known.Has(t.Slot) || t.semi != nil || t.Outer && !t.After.Within(p.known) {
		return nil
	}
	if t.single && !t.Outer {
		return &Step{Source: t.Source, Path: Path{Access: Const, Rows: 1}, Filtered: 1}
	}
	for _, k := range t.keys {
		if path := p.lookup(t, k, p.known); path != nil && path.Access == EqRef {
			path.Access = Const
			return &Step{Source: t.Source, Path: *path, Covering: k.holdsAll, Keys: p.possibleKeys(t), Filtered: 1}
		}
	}
	return nil
}

// estimate finds the best way to read a table by itself, and reports whether any row can match.
func (p *planner) estimate(t *table) (possible bool) {
	t.found, t.matching, t.readCost = t.records, t.records, t.scanCost()
	if t.stored == nil {
		return true
	}
	limit := p.limit
	if b := p.block; b.Distinct || b.OrderBy != nil || b.Grouped() {
		limit = math.Inf(1)
	}
	if t.quick, possible = p.quickest(t, limit, nil); t.quick != nil {
		t.found, t.readCost = t.quick.Rows, t.quick.cost
	} else if !possible && (t.semi != nil || t.Anti) { // a subquery's table stays in the join
		t.found, t.readCost = 0, 0
	} else if !possible {
		t.on.plain = []*expr.Expr{never}
	}
	return possible
}

// planChange plans an UPDATE or DELETE of one table, which considers ranges but no lookups.
func (p *planner) planChange() error {
	t := p.tables[0]
	t.found, t.matching = t.records, t.records
	quick, possible := p.quickest(t, p.limit, nil)
	if !possible {
		p.Empty = "Impossible WHERE"
		return nil
	}
	c := &choice{table: t, path: quick, filtered: 1}
	if quick == nil {
		c.path = t.scan()
	}
	p.OrderBy = p.withoutConstants(p.block.OrderBy)
	if len(p.OrderBy) > 0 && !c.path.IsOneRow() && !p.orderChange(c) {
		p.Sort = FirstTable
	}
	p.Rows, p.Steps = c.path.Rows, p.steps([]*choice{c}, 0, true)
	return nil
}

// IsOneRow reports whether the path is one whole value of a unique key.
func (p *Path) IsOneRow() bool {
	return p.Access == Range && len(p.Ranges) == 1 && p.Ranges[0].IsUnique(p.Index)
}

func (t *table) scan() *Path {
	path := &Path{Access: Scan, Rows: t.records}
	if t.stored != nil {
		path.Index = t.stored.Clustered()
	}
	return path
}

func (t *table) indexScan(k *key) *Path {
	return &Path{Access: IndexScan, Index: k.Index, key: k, Rows: t.records, keyParts: k.Declared()}
}

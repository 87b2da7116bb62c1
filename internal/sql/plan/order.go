package plan

import (
	"math"
	"slices"

	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/txn"
)

// isFixed reports whether an expression has one value in all the rows that match.
func (p *planner) isFixed(e *expr.Expr) bool {
	if t := p.table(e.Slot); e.Op == expr.Column && t != nil && !t.Outer && !p.known.Has(t.Slot) {
		value := p.valueFor(t, e.Position, p.known|p.outer)
		return value.Expr != nil && value.Expr != null // MySQL overlooks IS NULL here
	}
	return e.Known(p.known | p.outer)
}

func (p *planner) withoutConstants(orders []expr.Order) (kept []expr.Order) {
	for _, order := range orders {
		if !p.isFixed(order.Expr) && !slices.ContainsFunc(kept, func(o expr.Order) bool { return o.Same(order.Expr) }) {
			kept = append(kept, order)
		}
	}
	return kept
}

// groups returns what the block's rows are grouped by. DISTINCT on one table is planned as GROUP BY.
func (p *planner) groups() (groups []expr.Order) {
	b := p.block
	if !b.Distinct || b.Grouped() || len(p.tables) > 1 {
		return b.GroupBy
	}
	for _, item := range b.Items {
		groups = append(groups, expr.Order{Expr: item})
	}
	return groups
}

// wantedOrder returns the order in which rows would best come: that of the groups, or else of the result.
func (p *planner) wantedOrder() []expr.Order {
	groups := p.groups()
	if groups == nil {
		return p.OrderBy
	}
	groups = p.withoutConstants(groups)
	if len(p.OrderBy) <= len(groups) && slices.EqualFunc(p.OrderBy, groups[:len(p.OrderBy)], func(a, b expr.Order) bool { return a.Same(b.Expr) }) {
		copy(groups, p.OrderBy)
	}
	return groups
}

// sortTable returns the one table that the wanted order depends on, if there is one.
func (p *planner) sortTable() *table {
	var tables expr.Set
	for _, order := range p.wantedOrder() {
		tables |= order.Tables &^ p.known
	}
	at := slices.IndexFunc(p.tables, func(t *table) bool { return t.bit() == tables })
	if at < 0 {
		return nil
	}
	return p.tables[at]
}

// arrange settles the paths once the join order is known, and decides when to sort.
func (p *planner) arrange(chosen []*choice) {
	for _, c := range chosen {
		p.refine(c)
	}
	order, grouped := p.wantedOrder(), p.groups() != nil
	if len(chosen) == 0 || len(order) == 0 {
		p.OneGroup = p.block.Grouped()
		if p.GroupsInOrder = true; len(chosen) > 0 && chosen[0].inner == nil && !p.block.Grouped() {
			p.reconsiderForLimit(chosen, nil)
		}
		return
	}
	first := chosen[0]
	order, alone := p.inTermsOf(first.table, order)
	alone = alone && first.inner == nil && !slices.ContainsFunc(chosen, func(c *choice) bool { return c.buffered })
	ordered := alone && first.table.stored != nil && p.orderSelect(chosen, order)
	switch {
	case grouped:
		p.GroupsInOrder = ordered
		if len(p.OrderBy) > 0 && (!ordered || len(p.OrderBy) > len(order) || !slices.Equal(p.OrderBy, p.wantedOrder()[:len(p.OrderBy)])) {
			p.Sort = Last
		}
	case ordered:
	case alone && !p.block.Distinct:
		p.Sort, p.OrderBy = FirstTable, order
	default:
		p.Sort = Last
	}
}

// refine scans a covering index in place of the table.
func (p *planner) refine(c *choice) {
	c.buffered = c.buffered && (p.change == nil || c.strategy == Materialize) // planned for, but UPDATE and DELETE never use one
	for _, inner := range c.inner {
		p.refine(inner)
	}
	if k := c.table.shortestCovering(); c.inner == nil && c.path.Access == Scan && k != nil && !c.table.Target {
		c.path = c.table.indexScan(k)
	}
}

// inTermsOf puts a table's own columns in the place of those equal to them, and reports whether no others are left.
func (p *planner) inTermsOf(t *table, orders []expr.Order) ([]expr.Order, bool) {
	orders = slices.Clone(orders)
	for i, order := range orders {
		if class := p.where.classOf(order.Expr); class != nil && order.Slot != t.Slot {
			if at := slices.IndexFunc(class.members, func(m *expr.Expr) bool { return m.Slot == t.Slot }); at >= 0 {
				orders[i].Expr = class.members[at]
			}
		}
		if !orders[i].Known(p.known | p.outer | t.bit()) {
			return orders, false
		}
	}
	return orders, true
}

// direction returns 1 or -1 if reading an index up or down gives an order, and else 0;
// and how many of its fields that takes.
func (p *planner) direction(t *table, k *key, orders []expr.Order) (direction, parts int) {
	if grouped := p.groups() != nil; grouped && !k.grouping || !grouped && !k.ordering {
		return 0, 0
	}
	if len(orders) == 0 {
		return 1, 0
	}
	fields := k.Fields()
	for _, order := range orders {
		for ; parts < len(fields); parts++ {
			if value := p.valueFor(t, fields[parts].Column, p.known|p.outer); value.Expr == nil || value.Expr == null && p.change != nil {
				break
			}
		}
		if parts == len(fields) && direction == 0 {
			return 1, parts // there is one row
		}
		if parts == len(fields) || order.Op != expr.Column || fields[parts].Column != order.Position || fields[parts].Prefix > 0 {
			return 0, 0
		}
		own := 1
		if order.Descending != fields[parts].Descending {
			own = -1
		}
		if direction == -own {
			return 0, 0
		}
		direction, parts = own, parts+1
	}
	return direction, parts
}

// orderSelect changes the first table's path to one that gives the order, if MySQL would. It reports whether the path does.
func (p *planner) orderSelect(chosen []*choice, orders []expr.Order) bool {
	c := chosen[0]
	t, limit := c.table, p.limit
	if p.groups() != nil && len(p.OrderBy) > 0 && !slices.Equal(p.OrderBy, orders[:min(len(orders), len(p.OrderBy))]) {
		limit = math.Inf(1)
	}
	if c.path.Access == EqRef {
		return true
	}
	readCost, fanout := costAndFanout(chosen)
	p.reconsiderForLimit(chosen, orders)
	if c.path.Parts != nil {
		return false
	}
	direction, parts := 0, 0
	if c.path.key != nil {
		if direction, parts = p.direction(t, c.path.key, orders); direction == 0 && !c.path.key.holdsAllOf(orders) {
			direction, parts = p.useLongerKey(c, orders)
		}
	}
	if direction <= 0 {
		current := c.path.key
		if direction == 0 && c.path.Access == IndexScan {
			current = nil
		}
		k := p.cheaperOrder(ordering{t, c.path, current, orders, t.keys, limit, readCost, fanout})
		if k != nil && (t.forcedOrder || k.Clustered() || limit < t.records || c.path.Access != Scan || len(chosen) == 1) {
			direction, parts = p.direction(t, k, orders)
			if c.path = t.indexScan(k); k.quick != nil {
				if quick, _ := p.quickest(t, p.limit, k); quick != nil {
					c.path = quick
				}
			}
		}
	}
	if direction < 0 {
		c.path = c.path.reversed(parts)
	}
	return direction != 0
}

// costAndFanout returns the cost of reading the first table, and how many rows each of its rows is joined into.
func costAndFanout(chosen []*choice) (cost, fanout float64) {
	c := chosen[0]
	if cost, fanout = c.path.cost, 1; c.path.Ref == nil {
		cost = c.table.costOfReading(1, c.table.found*c.filtered, false, true)
	}
	for _, later := range chosen[1:] {
		fanout *= later.path.Rows * later.filtered
	}
	return cost, fanout
}

func (k *key) holdsAllOf(orders []expr.Order) bool {
	return !slices.ContainsFunc(orders, func(o expr.Order) bool { return o.Op != expr.Column || !k.holds(o.Position) })
}

// reconsiderForLimit looks again for ranges in an index that gives the order, if LIMIT will cut the read short.
func (p *planner) reconsiderForLimit(chosen []*choice, orders []expr.Order) {
	c, t := chosen[0], chosen[0].table
	if c.path.Ref != nil || math.IsInf(p.limit, 1) {
		return
	}
	readCost, fanout := costAndFanout(chosen)
	if c.path.Access == Range {
		if direction, _ := p.direction(t, c.path.key, orders); direction != 0 {
			return
		}
	}
	keys := slices.DeleteFunc(slices.Clone(t.keys), func(k *key) bool { return !k.constrained })
	if p.groups() != nil || len(keys) == 0 || p.limit >= t.found*c.filtered {
		return
	}
	if k := p.cheaperOrder(ordering{t, c.path, nil, orders, keys, p.limit, readCost, fanout}); k != nil {
		if quick, _ := p.quickest(t, p.limit, k); quick != nil {
			c.path = quick
		} else if c.path.Access != IndexScan {
			c.path = t.scan()
		}
	}
}

// useLongerKey moves a path to an index that begins with the same parts and gives the order too.
func (p *planner) useLongerKey(c *choice, orders []expr.Order) (direction, parts int) {
	t, old := c.table, c.path
	var best *key
	for _, k := range t.keys {
		d, n := p.direction(t, k, orders)
		same := k.Declared() >= old.keyParts
		for i := 0; same && i < old.keyParts; i++ {
			same = k.parts[i].Part == old.key.parts[i].Part
		}
		if d != 0 && same && k.usable && (k.covering || !old.key.covering) && old.Access != IndexScan && (old.Ref != nil || k.quick != nil) &&
			(best == nil || k.Length(k.Declared()) < best.Length(best.Declared())) {
			best, direction, parts = k, d, n
		}
	}
	if best != nil && old.Ref != nil {
		c.path = p.lookup(t, best, p.known|p.outer)
		c.path.Rows, c.path.cost = old.Rows, old.cost
	} else if best != nil {
		c.path = best.quick
	}
	return direction, parts
}

// ordering is the question whether some index gives an order more cheaply than a path and a sort.
type ordering struct {
	*table
	path                    *Path
	current                 *key
	orders                  []expr.Order
	candidates              []*key
	limit, readCost, fanout float64
}

// cheaperOrder returns such an index, or nil. It assumes that the matching rows are spread evenly over it.
func (p *planner) cheaperOrder(o ordering) (best *key) {
	t, grouped, limit := o.table, p.groups() != nil, o.limit
	matching := t.matching
	if o.path.Access == Ref {
		matching = o.path.Rows
	}
	bestRows, bestDirection := 0.0, 0
	covers := func(k *key) bool { return k.covering || k.Clustered() }
	for _, k := range o.candidates {
		direction, parts := p.direction(t, k, o.orders)
		if direction == 0 || !covers(k) && math.IsInf(limit, 1) && (o.current != nil || !grouped && !t.forcedOrder) {
			continue
		}
		if limit = min(limit, t.records); grouped {
			limit = math.Floor(min(t.records, limit*t.stats.perKey(k.Index, parts)))
		}
		if limit = max(1, math.Floor(limit/o.fanout)); limit > matching {
			limit = t.records
		} else if t.records >= matching {
			limit = math.Floor(limit * t.records / matching)
		}
		perKey := t.stats.perKey(k.Index, k.Declared())
		scans := o.path.Access <= IndexScan && (covers(k) || grouped || t.forcedOrder)
		if !scans && limit/perKey*min(perKey*pageCost, t.scanCost()) >= o.readCost ||
			best != nil && covers(best) && !covers(k) || covers(k) && o.current != nil && o.current.covering && matching < limit {
			continue
		}
		rows := t.records
		if k.quick != nil {
			rows = k.quick.Rows
		}
		if fits := limit <= min(rows, bestRows); best == nil || fits && k.Declared() < best.Declared() || !fits && rows < bestRows || direction > bestDirection {
			best, bestRows, bestDirection = k, rows, direction
		}
	}
	if best == o.current {
		return nil
	}
	return best
}

// orderChange is orderSelect for UPDATE and DELETE of one table, which never give up a range for an order.
func (p *planner) orderChange(c *choice) bool {
	t := c.table
	if c.path.Access == Scan && !math.IsInf(p.limit, 1) {
		t.matching = t.records
		if k := p.cheaperOrder(ordering{t, c.path, nil, p.OrderBy, t.keys, p.limit, t.scanCost(), 1}); k != nil {
			c.path = t.indexScan(k)
		}
	}
	if c.path.key == nil {
		return false
	}
	direction, parts := p.direction(t, c.path.key, p.OrderBy)
	if direction < 0 {
		c.path = c.path.reversed(parts)
	}
	return direction != 0
}

// reversed returns the path read from the other end, for an order that takes so many of the index's fields.
func (p *Path) reversed(parts int) *Path {
	back := *p
	back.Backward, back.Ranges = p.Ref == nil || p.keyParts <= parts, slices.Clone(p.Ranges)
	if p.Access == IndexScan {
		back.Ranges = []txn.Range{{}}
	}
	slices.Reverse(back.Ranges)
	for i := range back.Ranges {
		// Where all of a range is equal in what is sorted by, it can as well be read upward.
		if r := &back.Ranges[i]; !r.IsEqual() || len(r.From) != p.key.Declared() || parts > p.key.Declared() {
			r.Walk = txn.Down
		}
	}
	return &back
}

package exec

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/internal/sql/resolve"
)

// explainer makes the rows of EXPLAIN.
type explainer struct {
	*run
	blocks int
	kind   string
}

func (r *run) explain() error {
	r.explaining = true
	r.Result.Columns = textColumns("id", "select_type", "table", "partitions", "type", "possible_keys", "key", "key_len", "ref", "rows", "filtered", "Extra")
	x := &explainer{run: r, kind: "SIMPLE"}
	if len(r.Subqueries) > 0 {
		x.kind = "PRIMARY"
	}
	var err error
	switch {
	case r.Change != nil:
		var p *plan.Plan
		if p, _, err = r.planChange(); err == nil {
			x.kind = map[bool]string{true: "DELETE", false: "UPDATE"}[r.Change.Delete]
			err = x.block(r.Change.Block, p)
			x.nameClusteredScan()
		}
	case r.Insert != nil:
		r.Result.Rows = append(r.Result.Rows, texts("1", "INSERT", r.Insert.Alias, "", "ALL", "", "", "", "", "", "", ""))
		if r.Insert.Query != nil {
			err = x.query(r.Insert.Query)
		}
	default:
		err = x.query(r.Query)
	}
	for _, q := range r.Subqueries {
		if x.kind = "SUBQUERY"; q != nil && err == nil {
			if q.Outer != 0 {
				x.kind, q = "DEPENDENT SUBQUERY", cmp.Or(q.Probe, q)
			}
			err = x.query(q)
		}
	}
	return err
}

// nameClusteredScan spells the full scan of a single-table UPDATE as MySQL does, as one of the primary key.
func (x *explainer) nameClusteredScan() {
	const access, key, keyLength = 4, 6, 7
	if x.Change.Delete || len(x.Change.Sources) != 1 || len(x.Result.Rows) == 0 || x.Result.Rows[0][access].String() != "ALL" {
		return
	}
	if c := x.server.Engine.Table(x.Change.Sources[0].Table.Storage).Clustered(); c.Name() != index.Generated {
		row := x.Result.Rows[0]
		row[access], row[key], row[keyLength] = text("index"), text(c.Name()), text(fmt.Sprint(plan.KeyLength(c, c.Declared())))
	}
}

func (x *explainer) query(q *resolve.Query) error {
	for _, b := range q.Blocks {
		p, err := x.plan(q, b)
		if err == nil {
			err = x.block(b, p)
		}
		if x.kind = "UNION"; err != nil {
			return err
		}
	}
	return nil
}

func (x *explainer) block(b *resolve.Block, p *plan.Plan) error {
	x.blocks++
	note := p.Empty
	if p.Aggregates != nil {
		note = "Select tables optimized away"
	} else if len(b.Sources) == 0 {
		note = "No tables used"
	}
	if note != "" {
		x.Result.Rows = append(x.Result.Rows, texts(fmt.Sprint(x.blocks), x.kind, "", "", "", "", "", "", "", "", "", note))
		return nil
	}
	x.steps(p.Read, false)
	x.steps(p.Steps, p.Sort != plan.Never)
	for _, source := range b.Sources {
		if source.Derived != nil {
			x.kind = "DERIVED"
			if err := x.query(source.Derived); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *explainer) steps(steps []*plan.Step, sorts bool) {
	for i, step := range steps {
		if step.Semi != nil {
			x.steps(step.Semi.Steps, false)
		} else if step.Source != nil {
			x.Result.Rows = append(x.Result.Rows, x.row(step, sorts && i == 0))
		}
	}
}

func (x *explainer) row(step *plan.Step, sorts bool) index.Row {
	var lengths, refs, extra []string
	for _, path := range step.Leaves() {
		lengths = append(lengths, fmt.Sprint(plan.KeyLength(path.Index, path.KeyParts())))
	}
	for _, ref := range step.Ref {
		refs = append(refs, x.refName(ref.Expr))
	}
	keys := strings.Join(step.IndexNames(), ",")
	note := func(when bool, text string) {
		if when {
			extra = append(extra, text)
		}
	}
	note(step.Parts != nil, fmt.Sprintf("Using %s(%s)", map[plan.Access]string{plan.Intersect: "intersect", plan.Union: "union", plan.SortUnion: "sort_union"}[step.Access], keys))
	note(step.Pushed != nil && step.Ref == nil, "Using index condition")
	note(len(step.Filter) > max(len(step.Pushed), len(step.Ref)) || step.After != nil, "Using where")
	note(step.Backward, "Backward index scan")
	note(step.Covering && !step.Source.Target, "Using index")
	note(step.Hash != nil && step.Index != nil, "Using join buffer (hash join)")
	note(sorts, "Using filesort")
	return texts(fmt.Sprint(x.blocks), x.kind, step.Source.Alias, "", step.Access.String(), strings.Join(step.Keys, ","), keys, strings.Join(lengths, ","),
		strings.Join(refs, ","), fmt.Sprint(int64(step.Rows)), fmt.Sprintf("%.2f", 100*step.Filtered), strings.Join(extra, "; "))
}

func (x *explainer) refName(e *expr.Expr) string {
	for _, source := range x.Sources {
		if e.Op == expr.Column && e.Slot == source.Slot && source.Table != nil {
			return source.Table.Database + "." + source.Alias + "." + e.Name
		}
	}
	if e.Tables == 0 {
		return "const"
	}
	return "func"
}

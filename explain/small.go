package explain

import (
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/inside"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/txn"
)

// ProductionRows is the size that a small table is planned for in [Explanation.Indexed].
// The added rows count as matching no condition.
const ProductionRows = 1_000_000

// A table with fewer rows than this is taken for a sample, unless its size was stated.
const sampleRows = 10_000

type tables []ast.Name

func isScan(step *plan.Step) bool { return step.Access == plan.Scan || step.Access == plan.IndexScan }

func (h *holder) steps() []*plan.Step { return h.session.Result.Paths }

func (h *holder) stored(step *plan.Step) *txn.Table {
	return h.Engine().Table(step.Source.Table.Storage)
}

func (h *holder) smallTables() (small tables) {
	for _, step := range h.steps() {
		if t := step.Source.Table; h.stored(step).Clustered().Len() < sampleRows && h.server.StatedRows(t) == 0 {
			small = append(small, t.Name)
		}
	}
	return small
}

func enlarged(db *nextkey.DB, small tables) (*nextkey.DB, error) {
	large, err := db.Fork()
	for i := 0; i < len(small) && err == nil; i++ {
		err = inside.Server(large).StateRows(small[i], ProductionRows)
	}
	return large, err
}

// sparableScans returns the path that each scan would be if the small tables were large, where that is no scan.
func (h *holder) sparableScans() (instead map[*plan.Step]nextkey.Path) {
	small := h.smallTables()
	if small == nil || h.session.TableLocks() == 0 || !slices.ContainsFunc(h.steps(), isScan) {
		return nil
	}
	db, err := enlarged(h.origin, small)
	if err != nil {
		return nil
	}
	defer db.Close()
	large, err := hold(db, h.result.SQL, h.level)
	if err != nil { // a plan that is not modelled cannot be shown
		return nil
	}
	defer large.Close()
	for _, step := range h.steps() {
		at := slices.IndexFunc(large.steps(), func(other *plan.Step) bool { return other.Source.Slot == step.Source.Slot })
		if isScan(step) && at >= 0 && !isScan(large.steps()[at]) {
			if instead == nil {
				instead = map[*plan.Step]nextkey.Path{}
			}
			instead[step] = large.result.Paths[at]
		}
	}
	return instead
}

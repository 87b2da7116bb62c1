package explain

import (
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/txn"
)

// Options say how a statement is explained.
type Options struct {
	// Isolation is the level of all sessions. The default is REPEATABLE READ.
	Isolation txn.Isolation
	// Against are statements of another session, to be tried besides those that are made up.
	Against []string
}

// Explanation is what a statement holds once it has run in a transaction that is still open.
// Its size is bounded, however many locks there are.
type Explanation struct {
	SQL       string `json:"sql"`
	MySQL     string `json:"mysql"`
	Isolation string `json:"isolation"`
	// Rows is how many rows the statement returned, or found to change.
	Rows int64 `json:"rows"`
	// Error is set if it failed after it had begun to lock, as on a duplicate key. Such locks stay.
	Error      string         `json:"error,omitempty"`
	Paths      []nextkey.Path `json:"paths,omitempty"`
	TableLocks []Lock         `json:"table_locks,omitempty"`
	// Indexes are those in which something is locked.
	Indexes  []Index   `json:"indexes,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
	// Probes are made-up statements at the edges of what is locked, and Against those of [Options].
	Probes  []Probe `json:"probes,omitempty"`
	Against []Probe `json:"against,omitempty"`
	// Indexed is set if a table is scanned only because it is small. It explains
	// the statement on the same rows, planned as for a table of [ProductionRows].
	Indexed *Explanation `json:"indexed,omitempty"`
}

// Statement explains a SELECT, INSERT, REPLACE, UPDATE or DELETE.
// It works on forks of db, which must have no open transaction and stays as it is.
func Statement(db *nextkey.DB, sql string, options Options) (*Explanation, error) {
	all, err := atLevels(db, sql, options.Against, []txn.Isolation{options.Isolation})
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// Compare explains a statement at each isolation level, from the weakest.
// All have the same Probes and Against, in the same order, each with its own outcome.
func Compare(db *nextkey.DB, sql string, against ...string) ([]*Explanation, error) {
	return atLevels(db, sql, against, levels)
}

func atLevels(db *nextkey.DB, sql string, against []string, levels []txn.Isolation) ([]*Explanation, error) {
	if err := checkKind(sql); err != nil {
		return nil, err
	}
	all, small, err := explainAll(db, sql, against, levels)
	if err != nil || small == nil {
		return all, err
	}
	large, err := enlarged(db, small)
	if err != nil {
		return nil, err
	}
	defer large.Close()
	indexed, _, err := explainAll(large, sql, against, levels)
	for i := range indexed {
		all[i].Indexed = indexed[i]
	}
	return all, err
}

// explainAll also returns the tables to enlarge, if that would spare a scan.
func explainAll(db *nextkey.DB, sql string, against []string, levels []txn.Isolation) (all []*Explanation, small tables, _ error) {
	var holders []*holder
	var probes []string
	for _, level := range levels {
		h, err := hold(db, sql, level)
		if err != nil {
			return nil, nil, err
		}
		defer h.Close()
		e, lines := h.describe()
		sparable := h.sparableScans()
		if e.Warnings = h.warnings(e, lines, sparable); sparable != nil {
			small = h.smallTables()
		}
		e.Probes = h.probe(lines)
		for _, p := range e.Probes {
			if !slices.Contains(probes, p.SQL) {
				probes = append(probes, p.SQL)
			}
		}
		holders, all = append(holders, h), append(all, e)
	}
	for i, h := range holders {
		var err error
		if all[i].Against, err = tryAll(against, h.tryAfresh); err == nil && len(levels) > 1 {
			all[i].Probes, err = tryAll(probes, h.tryMadeUp)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return all, small, nil
}

func (h *holder) describe() (*Explanation, []*line) {
	r := h.result
	e := &Explanation{SQL: r.SQL, MySQL: h.Version(), Isolation: h.level.String(), Rows: int64(len(r.Rows)), Paths: r.Paths}
	if r.Columns == nil {
		if e.Rows = r.Matched; r.Matched == 0 {
			e.Rows = r.Affected
		}
	}
	if r.Err != nil {
		e.Error = r.Err.Error()
	}
	for _, l := range h.session.OnTables() {
		e.TableLocks = append(e.TableLocks, lockOf(h.server, l))
	}
	lines := linesOf(h.server, h.session.Session)
	for _, l := range lines {
		e.Indexes = append(e.Indexes, l.summary())
	}
	return e, lines
}

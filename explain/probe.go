package explain

import (
	"fmt"
	"slices"

	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/lockmgr"
)

// Probe is a statement of another session, and what came of running it while the locks were held.
// Each runs by itself, in a new transaction at the same isolation level.
type Probe struct {
	SQL   string `json:"sql"`
	Waits bool   `json:"waits"`
	// Blocker is the lock that it waits on.
	Blocker *Lock `json:"blocker,omitempty"`
	// Error is set if it fails without waiting, as with NOWAIT.
	Error string `json:"error,omitempty"`
}

// ProbeError is the error of a statement in [Options.Against] that cannot be run.
type ProbeError struct {
	SQL string
	Err error
}

func (e *ProbeError) Error() string { return fmt.Sprintf("against %q: %v", e.SQL, e.Err) }

// Unwrap returns the cause.
func (e *ProbeError) Unwrap() error { return e.Err }

// try runs a statement beside the holder's transaction, and rolls it back.
func (h *holder) try(sql string) (Probe, error) {
	defer func() { h.Session("B").Close() }()
	result, other, err := h.begin("B", sql)
	if err != nil {
		return Probe{}, &ProbeError{sql, err}
	}
	p := Probe{SQL: sql}
	if conflicts := other.Conflicts(); conflicts != nil {
		p.Blocker = new(lockOf(h.server, conflicts[0]))
	} else if other.MetadataBlockers() != nil {
		p.Blocker = h.metadataBlocker()
	} else if result.Err != nil {
		p.Error = result.Err.Error()
	}
	p.Waits = p.Blocker != nil
	return p, nil
}

func (h *holder) metadataBlocker() *Lock {
	locks := h.MetadataLocks()
	blocker := &Lock{Count: 1, Reason: "metadata", Why: "Until it ends, a transaction keeps DDL and LOCK TABLES off the tables that it has used."}
	for _, wanted := range locks {
		for _, held := range locks {
			if wanted.Waiting && held.Session != wanted.Session && held.Object == wanted.Object {
				blocker.Table, blocker.Mode, blocker.Covers = held.Object.Name, held.ModeText, "the name "+held.Object.Name
				if held.Object.Namespace == lockmgr.UserLock {
					blocker.Table, blocker.Why = "", "GET_LOCK holds a name until it is released."
				}
			}
		}
	}
	return blocker
}

// tryAfresh is try in a fork of its own: a rollback leaves row counts, counters and definitions changed.
func (h *holder) tryAfresh(sql string) (Probe, error) {
	fresh, err := hold(h.origin, h.result.SQL, h.level)
	if err != nil {
		return Probe{}, err
	}
	defer fresh.Close()
	return fresh.try(sql)
}

// tryMadeUp spares large tables the replay. Made-up statements name all their keys,
// so they leave only a row count off by a few, which decides no plan there.
func (h *holder) tryMadeUp(sql string) (Probe, error) {
	const large = 1000
	if slices.ContainsFunc(h.steps(), func(step *plan.Step) bool { return h.stored(step).Clustered().Len() > large }) {
		return h.try(sql)
	}
	return h.tryAfresh(sql)
}

func tryAll(statements []string, try func(string) (Probe, error)) (probes []Probe, _ error) {
	for _, sql := range statements {
		p, err := try(sql)
		if err != nil {
			return nil, err
		}
		probes = append(probes, p)
	}
	return probes, nil
}

// longestProbe is the most bytes of SQL that are still worth reading.
const longestProbe = 1000

// probe runs, for each question about the lines, the first statement that is valid in these
// tables and is not held up in another index before it gets there.
func (h *holder) probe(lines []*line) (probes []Probe) {
	for _, l := range lines {
		for _, alternatives := range newProber(h, l).questions(len(lines) == 1 || l.central()) {
			for _, sql := range alternatives {
				if len(sql) > longestProbe || slices.ContainsFunc(probes, func(p Probe) bool { return p.SQL == sql }) {
					break
				}
				if p, err := h.tryMadeUp(sql); err == nil && p.Error == "" && (!p.Waits || p.Blocker.Index == l.Name()) {
					probes = append(probes, p)
					break
				}
			}
		}
	}
	return probes
}

package scenario

import (
	"errors"
	"slices"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/lockmgr"
)

// Trace is all that happened in a scenario, in MySQL's spelling and ready for JSON.
type Trace struct {
	File  string `json:"file,omitempty"`
	MySQL string `json:"mysql,omitempty"`
	// Error is why the scenario could not be played to its end.
	Error string  `json:"error,omitempty"`
	Steps []Frame `json:"steps"`
}

// Frame is one step, and the state once everything has come to rest after it.
type Frame struct {
	Session string `json:"session"`
	SQL     string `json:"sql"`
	// Directive is set if the step is one.
	Directive Directive `json:"directive,omitempty"`
	Outcome   Outcome   `json:"outcome"`
	// Waited is how many seconds passed first, because the session was still waiting.
	Waited        float64        `json:"waited,omitempty"`
	Paths         []nextkey.Path `json:"paths,omitempty"`
	Resumed       []Resumed      `json:"resumed,omitempty"`
	Deadlocks     []Deadlock     `json:"deadlocks,omitempty"`
	Locks         []Lock         `json:"locks,omitempty"`
	Waits         []Wait         `json:"waits,omitempty"`
	MetadataLocks []MetadataLock `json:"metadata_locks,omitempty"`
}

// Outcome is how a statement ended, or that it has not.
type Outcome struct {
	// Status is ok, error, waiting or paused.
	Status  string `json:"status"`
	Error   int    `json:"error,omitempty"`
	Message string `json:"message,omitempty"`
	// Affected is given for INSERT, REPLACE, UPDATE and DELETE.
	Affected int64       `json:"affected,omitempty"`
	Columns  []string    `json:"columns,omitempty"`
	Rows     [][]*string `json:"rows,omitempty"`
}

// Resumed is the end of a statement that an earlier step left waiting.
type Resumed struct {
	Session string `json:"session"`
	Outcome
}

// Lock is a row of performance_schema.data_locks.
type Lock struct {
	Session string `json:"session"`
	Table   string `json:"table"`
	Index   string `json:"index,omitempty"`
	Mode    string `json:"mode"`
	Status  string `json:"status"`
	Data    string `json:"data,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// Wait tells that one session waits for a lock of another's.
type Wait struct {
	Waiter  string `json:"waiter"`
	Blocker string `json:"blocker"`
}

// MetadataLock is a row of performance_schema.metadata_locks, for a table or from GET_LOCK.
type MetadataLock struct {
	Session string `json:"session"`
	Object  string `json:"object"`
	Mode    string `json:"mode"`
	Status  string `json:"status"`
}

// Deadlock is a [nextkey.Deadlock].
type Deadlock struct {
	Cycle     []Member `json:"cycle"`
	Victim    string   `json:"victim"`
	Estimated bool     `json:"estimated,omitempty"`
}

// Member is a [nextkey.Member].
type Member struct {
	Session     string        `json:"session"`
	SQL         string        `json:"sql"`
	Wants       Lock          `json:"wants,omitzero"`
	Holds       Lock          `json:"holds,omitzero"`
	UndoRecords int           `json:"undo_records"`
	LockObjects int           `json:"lock_objects"`
	Metadata    *MetadataLock `json:"wants_metadata,omitempty"`
}

// Run plays the scenario on a new database. After an error, the trace has the steps before it.
func (s *Scenario) Run(options nextkey.Options) (Trace, error) {
	trace := Trace{Steps: make([]Frame, 0, len(s.Steps))}
	db, err := s.Open(options)
	if err != nil {
		return trace, err
	}
	defer db.Close()
	trace.MySQL = db.Version()
	for played, err := range s.Play(db) {
		if err != nil {
			return trace, err
		}
		trace.Steps = append(trace.Steps, NewFrame(db, played))
	}
	return trace, nil
}

// NewFrame returns the frame for the step that has just been played on a database.
func NewFrame(db *nextkey.DB, played Played) Frame {
	result := played.Result
	f := Frame{Session: played.Session, SQL: played.SQL, Directive: played.Directive, Outcome: outcomeOf(result), Waited: played.Waited.Seconds(), Paths: result.Paths}
	for _, r := range result.Resumed {
		f.Resumed = append(f.Resumed, Resumed{r.Session, outcomeOf(r)})
	}
	for _, d := range result.Deadlocks {
		f.Deadlocks = append(f.Deadlocks, deadlockOf(d))
	}
	for _, l := range db.Locks() {
		f.Locks = append(f.Locks, lockOf(l))
	}
	for _, w := range db.Waits() {
		f.Waits = append(f.Waits, Wait{w.Request.Session, w.Blocker.Session})
	}
	f.Waits = slices.Compact(f.Waits)
	for _, l := range db.MetadataLocks() {
		if l.Object.Namespace == lockmgr.TableName || l.Object.Namespace == lockmgr.UserLock {
			f.MetadataLocks = append(f.MetadataLocks, metadataLockOf(l))
		}
	}
	return f
}

func outcomeOf(r nextkey.Result) Outcome {
	if r.Status != nextkey.Done {
		return Outcome{Status: r.Status.String()}
	}
	if e, ok := errors.AsType[*nextkey.Error](r.Err); ok {
		return Outcome{Status: "error", Error: e.Number, Message: e.Message}
	} else if r.Err != nil {
		return Outcome{Status: "error", Message: r.Err.Error()}
	}
	o := Outcome{Status: "ok"}
	if ChangesRows(r.SQL) {
		o.Affected = r.Affected
	}
	for _, c := range r.Columns {
		o.Columns = append(o.Columns, c.Name)
	}
	for _, row := range r.Rows {
		cells := make([]*string, len(row))
		for i, v := range row {
			if !v.IsNull() {
				cells[i] = new(v.String())
			}
		}
		o.Rows = append(o.Rows, cells)
	}
	return o
}

// ChangesRows reports whether a statement is INSERT, REPLACE, UPDATE or DELETE.
func ChangesRows(sql string) bool {
	return slices.ContainsFunc([]string{"INSERT", "REPLACE", "UPDATE", "DELETE"}, (&parse.Scanner{Text: sql}).Next().Is)
}

func lockOf(l nextkey.Lock) Lock {
	if l.Table == "" {
		return Lock{}
	}
	lock := Lock{l.Session, l.Table, l.Index, l.ModeText, "GRANTED", l.Data, l.Reason.String()}
	if l.Waiting {
		lock.Status = "WAITING"
	}
	return lock
}

func metadataLockOf(l nextkey.MetadataLock) MetadataLock {
	lock := MetadataLock{l.Session, l.Object.Name, l.ModeText, "GRANTED"}
	if l.Waiting {
		lock.Status = "PENDING"
	}
	return lock
}

func deadlockOf(d nextkey.Deadlock) Deadlock {
	deadlock := Deadlock{Victim: d.Victim, Estimated: d.Estimated}
	for _, m := range d.Cycle {
		member := Member{m.Session, m.SQL, lockOf(m.Wants), lockOf(m.Holds), m.Weight.UndoRecords, m.Weight.LockObjects, nil}
		if m.Metadata != nil {
			member.Metadata = new(metadataLockOf(*m.Metadata))
		}
		deadlock.Cycle = append(deadlock.Cycle, member)
	}
	return deadlock
}

// Package page turns a played scenario or an explanation into one self-contained HTML page.
//
// Everything that is known about locks is worked out here, into a [Page]. The
// script in assets only draws that, and puts users' text into the document as text.
package page

// Page is all that a page shows.
type Page struct {
	Title string `json:"title"`
	Intro string `json:"intro,omitempty"`
	MySQL string `json:"mysql,omitempty"`
	// SQL and Plans are set instead of a play when one statement is explained.
	SQL   string `json:"sql,omitempty"`
	Plans []Plan `json:"plans,omitempty"`
	// Findings stand above the play: a verdict, or what to beware of.
	Findings []Remark `json:"findings,omitempty"`
	// Advice stands below the sessions, and Witness is their script if a search has made it.
	Advice   []Remark `json:"advice,omitempty"`
	Witness  string   `json:"witness,omitempty"`
	Setup    string   `json:"setup,omitempty"`
	Sessions []string `json:"sessions,omitempty"`
	Steps    []Step   `json:"steps,omitempty"`
	Moments  []Moment `json:"moments,omitempty"`
	// Lines are the different pictures of indexes, which moments refer to by position.
	Lines []Line `json:"lines,omitempty"`
	// LockByLock has the step control stop at every moment from the start.
	LockByLock bool `json:"lockByLock,omitempty"`
}

// Tone is how a remark is set off.
type Tone string

const (
	good    Tone = "good"
	waiting Tone = "waiting"
	bad     Tone = "bad"
)

// Remark is a sentence, often about one session.
type Remark struct {
	Session string   `json:"session,omitempty"`
	Text    string   `json:"text"`
	Tone    Tone     `json:"tone,omitempty"`
	Details []string `json:"details,omitempty"`
}

// Step is a cell in a session's column, or a row across all columns if it has no session.
type Step struct {
	Session string `json:"session,omitempty"`
	SQL     string `json:"sql,omitempty"`
	// Note says what a step does that is not a new statement.
	Note     string    `json:"note,omitempty"`
	Outcomes []Outcome `json:"outcomes,omitempty"`
}

// Outcome is what a step has come to from some moment on.
type Outcome struct {
	From int    `json:"from"`
	Text string `json:"text"`
	Tone Tone   `json:"tone,omitempty"`
	// Rows begin with the names of the columns.
	Rows [][]string `json:"rows,omitempty"`
}

// Moment is the state of all locks at one stop of the step control.
type Moment struct {
	// Step is the position of the step under way, or -1 before the first.
	Step int `json:"step"`
	// Minor marks a moment inside a step, which is shown only lock by lock.
	Minor   bool     `json:"minor,omitempty"`
	Remarks []Remark `json:"remarks,omitempty"`
	Lines   []int    `json:"lines,omitempty"`
	// Tables are the locks on whole tables and on names.
	Tables  []TableLock `json:"tables,omitempty"`
	Waits   []Wait      `json:"waits,omitempty"`
	Victim  string      `json:"victim,omitempty"`
	Mermaid string      `json:"mermaid,omitempty"`
}

// Line is an index as a number line.
type Line struct {
	Name   string   `json:"name"`
	Fields []string `json:"fields"`
	// Start is −∞, or +∞ if the index descends.
	Start string `json:"start"`
	// Points are in key order, and end with the supremum.
	Points []Point `json:"points"`
}

// Point is a record with the gap before it, or a run of them.
type Point struct {
	Label   string `json:"label"`
	Deleted bool   `json:"deleted,omitempty"`
	// Folded counts the records that a run stands for. They are all locked alike, unless it is Mixed.
	Folded int    `json:"folded,omitempty"`
	Mixed  bool   `json:"mixed,omitempty"`
	Marks  []Mark `json:"marks,omitempty"`
}

// Mark is a lock on a point.
type Mark struct {
	Session string `json:"session"`
	// Mode is S or X, and Text is MySQL's LOCK_MODE.
	Mode  string `json:"mode"`
	Text  string `json:"text"`
	Kind  string `json:"kind"`
	State State  `json:"state"`
	Why   string `json:"why"`
}

// State is how far a lock has come.
type State string

const (
	granted  State = "held"
	awaited  State = "waiting"
	implicit State = "implicit"
)

// TableLock is InnoDB's lock on a table, or a metadata lock.
type TableLock struct {
	Session string `json:"session"`
	Object  string `json:"object"`
	Text    string `json:"text"`
	State   State  `json:"state"`
	Why     string `json:"why"`
}

// Wait is an edge of the wait-for graph.
type Wait struct {
	Waiter  string `json:"waiter"`
	Blocker string `json:"blocker"`
	Text    string `json:"text"`
	InCycle bool   `json:"inCycle,omitempty"`
}

package exec

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

func sessionViews() map[string]view {
	processes := view{"ID# USER HOST DB COMMAND TIME# STATE INFO", each((*Session).process)}
	const nameAndValue = "VARIABLE_NAME VARIABLE_VALUE"
	return map[string]view{
		"information_schema.processlist": processes,
		"performance_schema.processlist": processes,
		"performance_schema.threads": {`THREAD_ID# NAME TYPE PROCESSLIST_ID# PROCESSLIST_USER PROCESSLIST_HOST PROCESSLIST_DB PROCESSLIST_COMMAND
			PROCESSLIST_TIME# PROCESSLIST_STATE PROCESSLIST_INFO PARENT_THREAD_ID# ROLE INSTRUMENTED HISTORY CONNECTION_TYPE THREAD_OS_ID#`, each((*Session).thread)},
		"performance_schema.events_statements_current": {`THREAD_ID# EVENT_ID# END_EVENT_ID# EVENT_NAME TIMER_START# TIMER_END# TIMER_WAIT# SQL_TEXT
			CURRENT_SCHEMA MYSQL_ERRNO# RETURNED_SQLSTATE MESSAGE_TEXT ERRORS# ROWS_AFFECTED# ROWS_SENT#`, each((*Session).statementEvent)},
		"performance_schema.events_transactions_current": {`THREAD_ID# EVENT_ID# END_EVENT_ID# EVENT_NAME STATE TRX_ID# GTID TIMER_START# TIMER_END#
			TIMER_WAIT# ACCESS_MODE ISOLATION_LEVEL AUTOCOMMIT NUMBER_OF_SAVEPOINTS#`, each((*Session).transactionEvent)},
		"performance_schema.session_variables": {nameAndValue, func(s *Session) []record { return s.variableRecords(ast.Session) }},
		"performance_schema.global_variables":  {nameAndValue, func(s *Session) []record { return s.variableRecords(ast.Global) }},
		"performance_schema.session_status":    {nameAndValue, (*Session).statusRecords},
		"performance_schema.global_status":     {nameAndValue, (*Session).statusRecords},
	}
}

// each makes a view with a record for each session that gives one.
func each(describe func(*Session) record) func(*Session) []record {
	return func(s *Session) (records []record) {
		for _, session := range s.server.allSessions() {
			if r := describe(session); r != nil {
				records = append(records, r)
			}
		}
		return records
	}
}

func (s *Session) verb() string {
	return strings.ToLower((&parse.Scanner{Text: s.SQL}).Next().Text)
}

// stage returns the State of SHOW PROCESSLIST.
func (s *Session) stage() string {
	if t := s.pendingTicket(); t != nil {
		return map[lockmgr.Namespace]string{
			lockmgr.TableName: "Waiting for table metadata lock", lockmgr.UserLock: "User lock",
			lockmgr.Global: "Waiting for global read lock", lockmgr.CommitGate: "Waiting for commit lock",
		}[t.Object.Namespace]
	}
	switch verb := s.verb(); {
	case s.State() == txn.Idle:
		return ""
	case s.State() == txn.Sleeping:
		return "User sleep"
	case s.planning:
		return "statistics"
	case (verb == "insert" || verb == "replace") && s.activity != "fetching rows":
		return "update"
	case verb == "update" || verb == "delete":
		return "updating"
	case verb == "show":
		return "init"
	}
	return "executing"
}

func (s *Session) process() record {
	command := "Query"
	if s.State() == txn.Idle {
		command = "Sleep"
	}
	return record{
		"ID": integer(s.ID()), "USER": text("root"), "HOST": text("localhost"), "DB": textOrNull(s.database), "COMMAND": text(command),
		"TIME": integer(int64((s.server.Engine.Now() - s.began).Seconds())), "STATE": text(s.stage()), "INFO": s.running(),
	}
}

func (s *Session) thread() record {
	r := record{"THREAD_ID": threadID(s.Session), "NAME": text("thread/sql/one_connection"), "TYPE": text("FOREGROUND"), "INSTRUMENTED": text("YES"), "HISTORY": text("YES")}
	for name, value := range s.process() {
		r["PROCESSLIST_"+name] = value
	}
	r["PROCESSLIST_STATE"] = textOrNull(s.stage())
	return r
}

// eventName returns performance_schema's name for the kind of the latest statement.
func (s *Session) eventName() string {
	switch verb := s.verb(); verb {
	case "start":
		return "begin"
	case "set":
		return "set_option"
	case "use":
		return "change_db"
	case "lock", "unlock":
		return verb + "_tables"
	case "create", "alter", "drop", "rename":
		words := parse.Scanner{Text: s.SQL}
		for word := words.Next(); word.Kind == parse.Word; word = words.Next() {
			if word.Is("TABLE") || word.Is("INDEX") {
				return verb + "_" + strings.ToLower(word.Text)
			}
		}
		return verb + "_db"
	default:
		return verb
	}
}

// timer returns picoseconds.
func timer(d time.Duration) index.Value { return index.Uint(uint64(d) * 1000) }

func (s *Session) statementEvent() record {
	if s.SQL == "" {
		return nil
	}
	r := record{
		"THREAD_ID": threadID(s.Session), "EVENT_ID": integer(s.statements), "EVENT_NAME": text("statement/sql/" + s.eventName()), "SQL_TEXT": text(s.SQL),
		"CURRENT_SCHEMA": textOrNull(s.database), "TIMER_START": timer(s.began), "MYSQL_ERRNO": integer(0),
		"ERRORS": boolean(s.Result.Err != nil), "ROWS_AFFECTED": integer(s.Result.Affected), "ROWS_SENT": integer(len(s.Result.Rows)),
	}
	end := s.server.Engine.Now()
	if s.State() == txn.Idle {
		end, r["END_EVENT_ID"], r["RETURNED_SQLSTATE"] = s.ended, r["EVENT_ID"], text("00000")
	}
	r["TIMER_END"], r["TIMER_WAIT"] = timer(end), timer(end-s.began)
	if e := sqlError(s.Result.Err); e != nil {
		r["MYSQL_ERRNO"], r["RETURNED_SQLSTATE"], r["MESSAGE_TEXT"] = integer(e.Number), text(e.State), text(e.Message)
	}
	return r
}

// history is what performance_schema keeps of a transaction.
type history struct {
	characteristics
	state        string
	autocommit   bool
	savepoints   int
	began, ended time.Duration
}

// history describes the open transaction. One that InnoDB has not heard of counts from the latest statement.
func (s *Session) history(state string) history {
	h := history{s.characteristics, state, !s.spansStatements(), len(s.savepoints), s.began, s.server.Engine.Now()}
	if tx := s.Txn(); tx != nil {
		h.began = tx.Began()
	}
	return h
}

func (s *Session) transactionEvent() record {
	h := s.latest
	if s.InTransaction() {
		h = s.history("ACTIVE")
	} else if h.state == "" {
		return nil
	}
	return record{
		"THREAD_ID": threadID(s.Session), "EVENT_NAME": text("transaction"), "STATE": text(h.state), "GTID": text("AUTOMATIC"),
		"ACCESS_MODE": text(map[bool]string{true: "READ ONLY", false: "READ WRITE"}[h.readOnly]), "ISOLATION_LEVEL": text(h.isolation.String()),
		"AUTOCOMMIT": yesOr("NO", h.autocommit), "NUMBER_OF_SAVEPOINTS": integer(h.savepoints),
		"TIMER_START": timer(h.began), "TIMER_END": timer(h.ended), "TIMER_WAIT": timer(h.ended - h.began),
	}
}

func (s *Session) variableRecords(scope ast.Scope) (records []record) {
	for _, name := range slices.Sorted(maps.Keys(systemVariables)) {
		value, _ := s.Variable(ast.Variable{Name: name, Scope: scope})
		if systemVariables[name].flag {
			value = text([]string{"OFF", "ON"}[value.Int()])
		}
		records = append(records, record{"VARIABLE_NAME": text(name), "VARIABLE_VALUE": text(value.String())})
	}
	return records
}

func (s *Session) statusRecords() (records []record) {
	waits := s.server.Engine.RowWaits()
	counters := map[string]int64{
		"Innodb_row_lock_current_waits": int64(waits.Current), "Innodb_row_lock_waits": int64(waits.Total),
		"Innodb_row_lock_time": waits.Time.Milliseconds(), "Innodb_row_lock_time_max": waits.Longest.Milliseconds(),
		"Innodb_row_lock_time_avg": waits.Time.Milliseconds() / int64(max(1, waits.Total)),
		"Threads_connected":        int64(len(s.server.sessions)), "Uptime": int64(s.server.Engine.Now().Seconds()),
	}
	for _, name := range slices.Sorted(maps.Keys(counters)) {
		records = append(records, record{"VARIABLE_NAME": text(name), "VARIABLE_VALUE": text(integer(counters[name]).String())})
	}
	return records
}

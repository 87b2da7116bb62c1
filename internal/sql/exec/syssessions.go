package exec

import (
	"maps"
	"slices"
	"strings"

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

const picoseconds = 1000 // in a nanosecond

func (s *Session) statementEvent() record {
	if s.SQL == "" {
		return nil
	}
	r := record{
		"THREAD_ID": threadID(s.Session), "EVENT_ID": integer(s.statements), "EVENT_NAME": text("statement/sql/" + s.verb()), "SQL_TEXT": text(s.SQL),
		"CURRENT_SCHEMA": textOrNull(s.database), "TIMER_START": integer(int64(s.began) * picoseconds), "MYSQL_ERRNO": integer(0),
		"ERRORS": boolean(s.Result.Err != nil), "ROWS_AFFECTED": integer(s.Result.Affected), "ROWS_SENT": integer(len(s.Result.Rows)),
	}
	end := s.server.Engine.Now()
	if s.State() == txn.Idle {
		end, r["END_EVENT_ID"] = s.ended, r["EVENT_ID"]
	}
	r["TIMER_END"], r["TIMER_WAIT"] = integer(int64(end)*picoseconds), integer(int64(end-s.began)*picoseconds)
	if e := sqlError(s.Result.Err); e != nil {
		r["MYSQL_ERRNO"], r["RETURNED_SQLSTATE"], r["MESSAGE_TEXT"] = integer(e.Number), text(e.State), text(e.Message)
	}
	return r
}

func (s *Session) transactionEvent() record {
	if !s.InTransaction() && s.lastEnd == "" {
		return nil
	}
	r := record{
		"THREAD_ID": threadID(s.Session), "EVENT_NAME": text("transaction"), "STATE": text(s.lastEnd), "GTID": text("AUTOMATIC"),
		"ACCESS_MODE": text(map[bool]string{true: "READ ONLY", false: "READ WRITE"}[s.readOnly]), "ISOLATION_LEVEL": text(s.isolation.String()),
		"AUTOCOMMIT": text(map[bool]string{true: "NO", false: "YES"}[s.spansStatements()]), "NUMBER_OF_SAVEPOINTS": integer(len(s.savepoints)),
	}
	if s.InTransaction() {
		r["STATE"] = text("ACTIVE")
	}
	if tx, now := s.Txn(), s.server.Engine.Now(); tx != nil {
		r["TIMER_START"], r["TIMER_END"] = integer(int64(tx.Began())*picoseconds), integer(int64(now)*picoseconds)
		r["TIMER_WAIT"] = integer(int64(now-tx.Began()) * picoseconds)
	}
	return r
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

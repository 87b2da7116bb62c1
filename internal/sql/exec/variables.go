package exec

import (
	"slices"
	"strings"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// variables holds the values that differ from the defaults.
type variables map[string]index.Value

func (v variables) get(name string) index.Value {
	if value, ok := v[name]; ok {
		return value
	}
	return systemVariables[name].initial
}

func (v *variables) put(name string, value index.Value) {
	if *v == nil {
		*v = variables{}
	}
	(*v)[name] = value
}

// variable describes a system variable.
type variable struct {
	initial          index.Value
	flag             bool
	least, most      int64 // of a number
	global, readOnly bool
	// pinned marks one that changes locking in a way that is not modelled, so it cannot be changed.
	pinned bool
}

func flag(on int64) variable { return variable{initial: index.Int(on), flag: true} }
func number(initial, least, most int64) variable {
	return variable{initial: index.Int(initial), least: least, most: most}
}
func word(initial string) variable { return variable{initial: index.Text(initial)} }

func (v variable) onlyGlobal() variable { v.global = true; return v }
func (v variable) fixed() variable      { v.global, v.readOnly = true, true; return v }
func (v variable) pin() variable        { v.pinned = true; return v }

const (
	year           = 31536000
	defaultSQLMode = "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION"
)

var systemVariables = map[string]variable{
	"autocommit": flag(1), "foreign_key_checks": flag(1), "transaction_read_only": flag(0), "innodb_table_locks": flag(1),
	"transaction_isolation": word("REPEATABLE-READ"), "sql_mode": word(defaultSQLMode), "time_zone": word("SYSTEM"),
	"innodb_lock_wait_timeout": number(50, 1, 1<<30), "lock_wait_timeout": number(year, 1, year),
	"auto_increment_increment": number(1, 1, 65535), "auto_increment_offset": number(1, 1, 65535),
	"timestamp": number(0, 0, 1<<31-1),

	"innodb_deadlock_detect": flag(1).onlyGlobal(), "innodb_rollback_on_timeout": flag(0).onlyGlobal(),
	"innodb_autoinc_lock_mode": number(2, 0, 2).onlyGlobal(), "innodb_stats_auto_recalc": flag(1).onlyGlobal(),
	"innodb_status_output_locks": flag(0).onlyGlobal(), "innodb_print_all_deadlocks": flag(0).onlyGlobal(),

	"sql_safe_updates": flag(0).pin(), "sql_auto_is_null": flag(0).pin(), "low_priority_updates": flag(0).pin(),
	"explicit_defaults_for_timestamp": flag(1).pin(), "sql_generate_invisible_primary_key": flag(0).pin(), "read_only": flag(0).onlyGlobal().pin(),
	"max_execution_time": number(0, 0, 1<<32).pin(), "eq_range_index_dive_limit": number(200, 0, 1<<32).pin(),
	"group_concat_max_len": number(1024, 4, 1<<62), "default_storage_engine": word("InnoDB").pin(), "binlog_format": word("ROW").pin(),
	"sql_select_limit": {initial: index.Uint(1<<64 - 1), pinned: true}, "completion_type": word("NO_CHAIN").pin(),

	// These cannot affect locks.
	"character_set_client": word("utf8mb4"), "character_set_connection": word("utf8mb4"), "character_set_results": word("utf8mb4"),
	"character_set_server": word("").pin(), "character_set_database": word(""),
	"collation_connection": word("utf8mb4_0900_ai_ci"), "collation_server": word("").pin(), "collation_database": word(""),
	"unique_checks": flag(1), "sql_notes": flag(1), "sql_warnings": flag(0), "sql_log_bin": flag(1), "sql_quote_show_create": flag(1),
	"innodb_strict_mode": flag(1), "sql_require_primary_key": flag(0), "profiling": flag(0), "lc_time_names": word("en_US"), "lc_messages": word("en_US"),
	"wait_timeout": number(28800, 1, year), "interactive_timeout": number(28800, 1, year), "long_query_time": number(10, 0, year),
	"net_read_timeout": number(30, 1, year), "net_write_timeout": number(60, 1, year), "net_buffer_length": number(16384, 1024, 1<<20),
	"information_schema_stats_expiry": number(86400, 0, year), "max_allowed_packet": number(64<<20, 1024, 1<<30),
	"session_track_gtids": word("OFF"), "session_track_schema": flag(1), "gtid_purged": word("").onlyGlobal(), "init_connect": word("").onlyGlobal(),
	"max_connections": number(151, 1, 100000).onlyGlobal(), "innodb_flush_log_at_trx_commit": number(1, 0, 2).onlyGlobal(),
	"version": word("").fixed(), "version_comment": word("nextkey").fixed(), "system_time_zone": word("UTC").fixed(), "license": word("").fixed(),
	"protocol_version": number(10, 0, 0).fixed(), "hostname": word("localhost").fixed(), "gtid_mode": word("OFF").fixed(),
	"socket": word("").fixed(), "character_set_system": word("utf8mb3").fixed(), "server_id": number(1, 0, 1<<32-1).onlyGlobal(),
	"lower_case_table_names": number(0, 0, 0).fixed(), "performance_schema": flag(1).fixed(), "innodb_page_size": number(index.PageSize, 0, 0).fixed(),
}

// settings are the session's variables in the form that statements use them.
type settings struct {
	autocommit             bool
	usual                  characteristics
	strict, loose          bool
	zeroIsValue, zeroDates bool
	nameTimeout            time.Duration
	zone                   *time.Location
	increment, offset      uint64
}

var isolationNames = []string{"REPEATABLE-READ", "READ-COMMITTED", "READ-UNCOMMITTED", "SERIALIZABLE"}

func (s *Session) applySettings() {
	v, mode := s.variables, s.variables.get("sql_mode").String()
	has := func(name string) bool { return strings.Contains(mode, name) }
	zone, _ := parseZone(v.get("time_zone").String())
	was := s.usual
	s.settings = settings{
		autocommit: v.get("autocommit").Int() == 1,
		usual:      characteristics{txn.Isolation(slices.Index(isolationNames, v.get("transaction_isolation").String())), v.get("transaction_read_only").Int() == 1},
		strict:     has("STRICT_") || has("TRADITIONAL"), loose: !has("ONLY_FULL_GROUP_BY"),
		zeroIsValue: has("NO_AUTO_VALUE_ON_ZERO"), zeroDates: !has("NO_ZERO_DATE") && !has("TRADITIONAL"),
		nameTimeout: time.Duration(v.get("lock_wait_timeout").Int()) * time.Second, zone: zone,
		increment: uint64(v.get("auto_increment_increment").Int()), offset: uint64(v.get("auto_increment_offset").Int()),
	}
	s.LockWaitTimeout, s.SkipForeignKeys = time.Duration(v.get("innodb_lock_wait_timeout").Int())*time.Second, v.get("foreign_key_checks").Int() == 0
	if !s.InTransaction() && s.usual != was {
		s.characteristics = s.usual
	}
}

func parseZone(name string) (*time.Location, bool) {
	if name == "SYSTEM" || strings.EqualFold(name, "UTC") {
		return time.UTC, true
	}
	offset, ok := expr.Offset(name)
	if offset != 0 {
		return time.FixedZone(name, offset), true
	}
	return time.UTC, ok
}

// unknownVariable is MySQL's error for the names that clients try before those of today, and otherwise a refusal.
func unknownVariable(name string) error {
	if slices.Contains([]string{"tx_isolation", "tx_read_only", "query_cache_size", "query_cache_type"}, name) {
		return &sqlerr.Error{Number: 1193, State: "HY000", Message: "Unknown system variable '" + name + "'"}
	}
	return sqlerr.Refuse("the variable %s", name)
}

// Variable returns the value of a user or system variable.
func (s *Session) Variable(v ast.Variable) (index.Value, error) {
	d, known := systemVariables[v.Name]
	switch {
	case v.Scope == ast.User:
		return s.users[v.Name], nil
	case !known:
		return index.Value{}, unknownVariable(v.Name)
	case v.Name == "version":
		return index.Text(s.server.Version.Release), nil
	case v.Name == "collation_server", v.Name == "character_set_server":
		return textSetting(v.Name, s.server.defaultText()), nil
	case v.Name == "collation_database", v.Name == "character_set_database":
		return textSetting(v.Name, s.server.databases[s.database]), nil
	case v.Scope == ast.Global || d.global:
		return s.server.globals.get(v.Name), nil
	}
	return s.variables.get(v.Name), nil
}

func textSetting(name string, t ast.Text) index.Value {
	if strings.HasPrefix(name, "collation") {
		return text(t.Collation)
	}
	return text(t.Charset)
}

func (s *Session) set(n *ast.Set, params []index.Value) error {
	values := make([]index.Value, len(n.Settings))
	for i, setting := range n.Settings {
		var err error
		if values[i], err = s.valueOf(setting, params); err != nil {
			return err
		}
	}
	for i, setting := range n.Settings {
		if err := s.assign(setting.Variable, values[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) valueOf(setting ast.Setting, params []index.Value) (value index.Value, _ error) {
	v := setting.Variable
	d, known := systemVariables[v.Name]
	switch e := setting.Value.(type) {
	case *ast.Default:
		if value = d.initial; v.Scope != ast.Global {
			value = s.server.globals.get(v.Name)
		}
	case *ast.Literal:
		value = e.Value
	default:
		row, err := s.evaluate(selectOf(e), params)
		if err != nil {
			return value, err
		}
		value = row[0]
	}
	switch {
	case v.Scope == ast.User:
		return value, nil
	case !known:
		return value, unknownVariable(v.Name)
	case d.readOnly:
		return value, sqlerr.ReadOnlyVariable.New(v.Name)
	case d.global && v.Scope != ast.Global:
		return value, sqlerr.GlobalVariable.New(v.Name)
	case v.Scope == ast.NextTransaction && s.InTransaction():
		return value, sqlerr.InTransaction.New()
	}
	return d.check(v.Name, value)
}

// check returns a value as the variable holds it.
func (d variable) check(name string, value index.Value) (index.Value, error) {
	text, ok := strings.ToUpper(value.String()), true
	checked := value
	switch {
	case d.flag:
		at := slices.Index([]string{"0", "1", "OFF", "ON", "FALSE", "TRUE"}, text)
		checked, ok = index.Int(int64(at%2)), at >= 0
	case d.initial.Kind() == index.KindInt:
		checked, ok = index.Int(max(d.least, min(value.Int(), d.most))), value.Kind().Numeric()
	case name == "transaction_isolation":
		checked, ok = index.Text(text), slices.Contains(isolationNames, text)
	case name == "time_zone":
		if _, ok := parseZone(text); !ok {
			return value, sqlerr.Refuse("the time zone %s", value)
		}
	case name == "sql_mode":
		checked = index.Text(strings.Trim(text, ","))
		for mode := range strings.SplitSeq(text, ",") {
			if slices.Contains(unmodelledModes, mode) {
				return value, sqlerr.Refuse("the sql_mode %s", mode)
			}
		}
	}
	if !ok {
		return value, sqlerr.BadVariableValue.New(name, value)
	}
	if d.pinned && !strings.EqualFold(checked.String(), d.initial.String()) {
		return value, sqlerr.Refuse("%s = %s", name, value)
	}
	return checked, nil
}

// These change how SQL is read or computed.
var unmodelledModes = []string{
	"ANSI", "ANSI_QUOTES", "PIPES_AS_CONCAT", "NO_BACKSLASH_ESCAPES", "HIGH_NOT_PRECEDENCE", "PAD_CHAR_TO_FULL_LENGTH",
	"NO_UNSIGNED_SUBTRACTION", "TIME_TRUNCATE_FRACTIONAL", "ALLOW_INVALID_DATES", "REAL_AS_FLOAT",
}

func (s *Session) assign(v ast.Variable, value index.Value) error {
	switch v.Scope {
	case ast.User:
		s.users.put(v.Name, value)
	case ast.Global:
		globals, engine := &s.server.globals, s.server.Engine
		globals.put(v.Name, value)
		engine.NoDeadlockDetection, engine.RollbackOnTimeout = globals.get("innodb_deadlock_detect").Int() == 0, globals.get("innodb_rollback_on_timeout").Int() == 1
	case ast.NextTransaction:
		if v.Name == "transaction_read_only" {
			s.readOnly = value.Int() == 1
		} else {
			s.isolation = txn.Isolation(slices.Index(isolationNames, value.String()))
		}
	default:
		if v.Name == "autocommit" && value.Int() == 1 && !s.autocommit {
			if err := s.commit(); err != nil {
				return err
			}
		}
		s.variables.put(v.Name, value)
		if s.applySettings(); strings.HasPrefix(v.Name, "transaction_") && !s.InTransaction() {
			s.characteristics = s.usual
		}
	}
	return nil
}

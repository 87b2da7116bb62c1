package exec

import (
	"fmt"
	"time"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

func lockViews() map[string]view {
	const lockWaitColumns = `wait_started@ wait_age wait_age_secs# locked_table locked_table_schema locked_table_name locked_table_partition
		locked_table_subpartition locked_index locked_type waiting_trx_id# waiting_trx_started@ waiting_trx_age waiting_trx_rows_locked#
		waiting_trx_rows_modified# waiting_pid# waiting_query waiting_lock_id waiting_lock_mode blocking_trx_id# blocking_pid# blocking_query
		blocking_lock_id blocking_lock_mode blocking_trx_started@ blocking_trx_age blocking_trx_rows_locked# blocking_trx_rows_modified#
		sql_kill_blocking_query sql_kill_blocking_connection`
	return map[string]view{
		"performance_schema.data_locks": {`ENGINE ENGINE_LOCK_ID ENGINE_TRANSACTION_ID# THREAD_ID# EVENT_ID# OBJECT_SCHEMA OBJECT_NAME PARTITION_NAME
			SUBPARTITION_NAME INDEX_NAME OBJECT_INSTANCE_BEGIN# LOCK_TYPE LOCK_MODE LOCK_STATUS LOCK_DATA`, (*Session).dataLocks},
		"performance_schema.data_lock_waits": {`ENGINE REQUESTING_ENGINE_LOCK_ID REQUESTING_ENGINE_TRANSACTION_ID# REQUESTING_THREAD_ID#
			REQUESTING_EVENT_ID# REQUESTING_OBJECT_INSTANCE_BEGIN# BLOCKING_ENGINE_LOCK_ID BLOCKING_ENGINE_TRANSACTION_ID# BLOCKING_THREAD_ID#
			BLOCKING_EVENT_ID# BLOCKING_OBJECT_INSTANCE_BEGIN#`, (*Session).dataLockWaits},
		"performance_schema.metadata_locks": {`OBJECT_TYPE OBJECT_SCHEMA OBJECT_NAME COLUMN_NAME OBJECT_INSTANCE_BEGIN# LOCK_TYPE LOCK_DURATION
			LOCK_STATUS SOURCE OWNER_THREAD_ID# OWNER_EVENT_ID#`, (*Session).metadataLocks},
		"information_schema.innodb_trx": {`trx_id# trx_state trx_started@ trx_requested_lock_id trx_wait_started@ trx_weight# trx_mysql_thread_id#
			trx_query trx_operation_state trx_tables_in_use# trx_tables_locked# trx_lock_structs# trx_lock_memory_bytes# trx_rows_locked#
			trx_rows_modified# trx_concurrency_tickets# trx_isolation_level trx_unique_checks# trx_foreign_key_checks# trx_last_foreign_key_error
			trx_adaptive_hash_latched# trx_adaptive_hash_timeout# trx_is_read_only# trx_autocommit_non_locking# trx_schedule_weight#`, (*Session).transactions},
		"sys.schema_table_lock_waits": {`object_schema object_name waiting_thread_id# waiting_pid# waiting_account waiting_lock_type waiting_lock_duration
			waiting_query waiting_query_secs# waiting_query_rows_affected# waiting_query_rows_examined# blocking_thread_id# blocking_pid# blocking_account
			blocking_lock_type blocking_lock_duration sql_kill_blocking_query sql_kill_blocking_connection`, (*Session).tableLockWaits},
		"sys.innodb_lock_waits":   {lockWaitColumns, (*Session).lockWaits},
		"sys.x$innodb_lock_waits": {lockWaitColumns, (*Session).lockWaits},
	}
}

// lockID is unique among the locks that stand at one time.
func lockID(l txn.Lock) string {
	place := l.Lock.Record
	return fmt.Sprintf("%d:%d:%d:%d:%d:%d", l.Session.Txn().ID(), l.Lock.Table, place.Index, place.Page, place.Slot, 8*int(l.Kind)+int(l.Mode))
}

func objectID(l txn.Lock) index.Value { return integer(l.Session.ID()<<20 + l.Object) }

func lockType(l txn.Lock) (kind string, indexName index.Value) {
	if l.Index == nil {
		return "TABLE", index.Value{}
	}
	return "RECORD", text(l.Index.Name())
}

func status(waiting bool, word string) index.Value {
	if waiting {
		return text(word)
	}
	return text("GRANTED")
}

func threadID(s *txn.Session) index.Value { return integer(s.ID() + threadOffset) }

func (s *Session) dataLocks() (records []record) {
	for _, l := range s.server.Engine.Locks() {
		t := s.server.Definition(l.Table)
		kind, indexName := lockType(l)
		records = append(records, record{
			"ENGINE": text("INNODB"), "ENGINE_LOCK_ID": text(lockID(l)), "ENGINE_TRANSACTION_ID": integer(l.Session.Txn().ID()), "THREAD_ID": threadID(l.Session),
			"OBJECT_SCHEMA": text(t.Database), "OBJECT_NAME": text(t.Table), "INDEX_NAME": indexName, "OBJECT_INSTANCE_BEGIN": objectID(l),
			"LOCK_TYPE": text(kind), "LOCK_MODE": text(l.ModeText()), "LOCK_STATUS": status(l.Waiting, "WAITING"), "LOCK_DATA": textOrNull(l.Data()),
		})
	}
	return records
}

// eachWait gives a record for each request and each lock in its way.
func (s *Session) eachWait(describe func(request, blocker txn.Lock) record) (records []record) {
	for _, session := range s.server.Engine.Sessions() {
		request, _ := session.Request()
		for _, blocker := range session.Conflicts() {
			records = append(records, describe(request, blocker))
		}
	}
	return records
}

func (s *Session) dataLockWaits() []record {
	return s.eachWait(func(request, blocker txn.Lock) record {
		r := record{"ENGINE": text("INNODB")}
		for side, l := range map[string]txn.Lock{"REQUESTING_": request, "BLOCKING_": blocker} {
			r[side+"ENGINE_LOCK_ID"], r[side+"ENGINE_TRANSACTION_ID"], r[side+"THREAD_ID"] = text(lockID(l)), integer(l.Session.Txn().ID()), threadID(l.Session)
			r[side+"OBJECT_INSTANCE_BEGIN"] = objectID(l.Session.Grouped(l)[0])
		}
		return r
	})
}

func (s *Session) lockWaits() []record {
	now := s.server.Engine.Now()
	return s.eachWait(func(request, blocker txn.Lock) record {
		t, since := s.server.Definition(request.Table), request.Session.WaitingSince()
		kind, indexName := lockType(request)
		r := record{
			"wait_started": s.server.moment(since), "wait_age": age(now - since), "wait_age_secs": integer(int64((now - since).Seconds())),
			"locked_table": text(catalog.Quote(".", t.Database, t.Table)), "locked_table_schema": text(t.Database), "locked_table_name": text(t.Table),
			"locked_index": indexName, "locked_type": text(kind),
		}
		r.offerToKill(blocker.Session)
		for side, l := range map[string]txn.Lock{"waiting_": request, "blocking_": blocker} {
			tx := l.Session.Txn()
			r[side+"trx_id"], r[side+"pid"], r[side+"query"] = integer(tx.ID()), integer(l.Session.ID()), s.server.sessions[l.Session].running()
			r[side+"trx_started"], r[side+"trx_age"] = s.server.moment(tx.Began()), age(now-tx.Began())
			r[side+"trx_rows_locked"], r[side+"trx_rows_modified"] = integer(l.Session.RecordLocks()), integer(tx.Weight().UndoRecords)
			r[side+"lock_id"], r[side+"lock_mode"] = text(lockID(l)), text(l.ModeText())
		}
		return r
	})
}

func (r record) offerToKill(blocker *txn.Session) {
	r["sql_kill_blocking_query"], r["sql_kill_blocking_connection"] = text(fmt.Sprint("KILL QUERY ", blocker.ID())), text(fmt.Sprint("KILL ", blocker.ID()))
}

// tableLockWaits pairs each pending lock on a table with each granted one, in conflict or not, as MySQL's view does.
func (s *Session) tableLockWaits() (records []record) {
	sessions := s.server.allSessions()
	for _, waiter := range sessions {
		pending := waiter.pendingTicket()
		if pending == nil || pending.Object.Namespace != lockmgr.TableName {
			continue
		}
		for _, holder := range sessions {
			for _, held := range holder.Tickets() {
				if held.Pending || held.Object != pending.Object {
					continue
				}
				r := record{
					"object_schema": text(held.Object.Schema), "object_name": text(held.Object.Name), "waiting_query": waiter.running(),
					"waiting_query_secs": waiter.process()["TIME"], "waiting_query_rows_affected": integer(0),
				}
				r.describeTicket("waiting_", waiter, pending)
				r.describeTicket("blocking_", holder, held)
				r.offerToKill(holder.Session)
				records = append(records, r)
			}
		}
	}
	return records
}

func (r record) describeTicket(side string, owner *Session, t *lockmgr.Ticket) {
	r[side+"thread_id"], r[side+"pid"], r[side+"account"] = threadID(owner.Session), integer(owner.ID()), text("root@localhost")
	r[side+"lock_type"], r[side+"lock_duration"] = text(owner.server.ShownMode(t).String()), text(t.Duration.String())
}

func (s *Server) moment(passed time.Duration) index.Value {
	return index.DateTime(s.at(passed).Truncate(time.Second), 0)
}

func age(d time.Duration) index.Value { return text(index.Time(d.Truncate(time.Second), 0).String()) }

// running returns the statement that the session is in, or NULL.
func (s *Session) running() index.Value {
	if s.State() == txn.Idle {
		return index.Value{}
	}
	return text(s.SQL)
}

func (s *Session) metadataLocks() (records []record) {
	for _, session := range s.server.Engine.Sessions() {
		for i, t := range session.Tickets() {
			records = append(records, record{
				"OBJECT_TYPE": text(t.Object.Namespace.String()), "OBJECT_SCHEMA": textOrNull(t.Object.Schema), "OBJECT_NAME": textOrNull(t.Object.Name),
				"OBJECT_INSTANCE_BEGIN": integer(session.ID()<<20 + i), "LOCK_TYPE": text(s.server.ShownMode(t).String()), "LOCK_DURATION": text(t.Duration.String()),
				"LOCK_STATUS": status(t.Pending, "PENDING"), "OWNER_THREAD_ID": threadID(session),
			})
		}
	}
	return records
}

func (s *Session) transactions() (records []record) {
	for _, session := range s.server.allSessions() {
		tx := session.Txn()
		if tx == nil {
			continue
		}
		weight := tx.Weight()
		r := record{
			"trx_id": integer(tx.ID()), "trx_state": text("RUNNING"), "trx_started": s.server.moment(tx.Began()), "trx_weight": integer(weight.Total()),
			"trx_mysql_thread_id": integer(session.ID()), "trx_query": session.running(), "trx_tables_in_use": boolean(session.State() != txn.Idle),
			"trx_tables_locked": integer(session.TableLocks()), "trx_lock_structs": integer(weight.LockObjects), "trx_rows_locked": integer(session.RecordLocks()),
			"trx_rows_modified": integer(weight.UndoRecords), "trx_isolation_level": text(tx.Isolation().String()),
			"trx_unique_checks": session.variables.get("unique_checks"), "trx_foreign_key_checks": boolean(!session.SkipForeignKeys),
			"trx_is_read_only": boolean(session.readOnly), "trx_concurrency_tickets": integer(0), "trx_autocommit_non_locking": integer(0),
			"trx_adaptive_hash_latched": integer(0), "trx_adaptive_hash_timeout": integer(0),
		}
		if request, waits := session.Request(); waits {
			r["trx_state"], r["trx_requested_lock_id"] = text("LOCK WAIT"), text(lockID(request))
			r["trx_wait_started"], r["trx_operation_state"] = s.server.moment(session.WaitingSince()), text(session.activity)
		}
		records = append(records, r)
	}
	return records
}

// pendingTicket returns the metadata lock that the session waits for, or nil.
func (s *Session) pendingTicket() *lockmgr.Ticket {
	for _, t := range s.Tickets() {
		if t.Pending {
			return t
		}
	}
	return nil
}

package exec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// report is text in the layout of SHOW ENGINE INNODB STATUS. Addresses and sizes in it are made up.
type report struct {
	strings.Builder
	server *Server
}

func (r *report) printf(format string, args ...any) { fmt.Fprintf(r, format, args...) }

func (r *report) heading(title string) {
	line := strings.Repeat("-", len(title))
	r.printf("%s\n%s\n%s\n", line, title, line)
}

func (s *Server) timestamp() string { return s.at(s.Engine.Now()).Format(time.DateTime) + " 0" }

func (s *Server) reportStatus() string {
	r := &report{server: s}
	const rule = "====================================="
	r.printf("\n%s\n%s INNODB MONITOR OUTPUT\n%s\n", rule, s.timestamp(), rule)
	if s.deadlock != "" {
		r.heading("LATEST DETECTED DEADLOCK")
		r.WriteString(s.deadlock)
	}
	r.heading("TRANSACTIONS")
	r.printf("LIST OF TRANSACTIONS FOR EACH SESSION:\n")
	for _, session := range slices.Backward(s.allSessions()) {
		if session.Txn() == nil {
			continue
		}
		r.printf("---")
		r.transaction(session)
		if request, waits := session.Request(); waits {
			r.printf("------- TRX HAS BEEN WAITING %d SEC FOR THIS LOCK TO BE GRANTED:\n", (s.Engine.Now()-session.WaitingSince())/time.Second)
			r.object([]txn.Lock{request})
			r.printf("------------------\n")
		}
		if s.globals.get("innodb_status_output_locks").Int() == 1 {
			for _, locks := range objects(session.Session) {
				r.object(locks)
			}
		}
	}
	r.printf("----------------------------\nEND OF INNODB MONITOR OUTPUT\n============================\n")
	return r.String()
}

func (s *Server) reportDeadlock(d *txn.Deadlock) string {
	const mostShown = 200
	r := &report{server: s}
	r.printf("%s\n", s.timestamp())
	// The server shows the latest waiter second.
	first := max(0, len(d.Cycle)-2)
	cycle := slices.Concat(d.Cycle[first:], d.Cycle[:first])
	for i, member := range cycle[:min(len(cycle), mostShown)] {
		r.printf("*** (%d) TRANSACTION:\n", i+1)
		r.transaction(s.sessions[member.Session])
		if r.printf("\n*** (%d) HOLDS THE LOCK(S):\n", i+1); member.Holds.Session != nil {
			r.object(member.Session.Grouped(member.Holds))
		}
		r.printf("\n*** (%d) WAITING FOR THIS LOCK TO BE GRANTED:\n", i+1)
		r.object([]txn.Lock{member.Wants})
		if i+1 < len(d.Cycle) {
			r.printf("\n")
		}
	}
	r.printf("*** WE ROLL BACK TRANSACTION (%d)\n", (d.Victim-first+len(cycle))%len(cycle)+1)
	return r.String()
}

// objects returns a session's locks by lock object, leaving out those that have become empty.
func objects(s *txn.Session) [][]txn.Lock {
	grouped := make([][]txn.Lock, s.Txn().Weight().LockObjects)
	for _, l := range s.Locks() {
		grouped[l.Object] = append(grouped[l.Object], l)
	}
	return slices.DeleteFunc(grouped, func(locks []txn.Lock) bool { return locks == nil })
}

func (r *report) transaction(s *Session) {
	tx, busy := s.Txn(), s.State() != txn.Idle
	r.printf("TRANSACTION %d, ACTIVE %d sec", tx.ID(), (r.server.Engine.Now()-tx.Began())/time.Second)
	if busy {
		r.printf(" %s\nmysql tables in use %d, locked %[2]d", s.activity, s.tablesInUse())
	}
	r.printf("\n")
	if _, waits := s.Request(); waits {
		r.printf("LOCK WAIT ")
	}
	weight := tx.Weight()
	r.printf("%d lock struct(s), heap size 1128, %d row lock(s)", weight.LockObjects, s.RecordLocks())
	if weight.UndoRecords > 0 {
		r.printf(", undo log entries %d", weight.UndoRecords)
	}
	r.printf("\nMySQL thread id %d, OS thread handle 0, query id %d localhost root", s.ID(), s.statements)
	if busy {
		const longest = 3000
		r.printf(" %s\n%s", s.stage(), s.SQL[:min(len(s.SQL), longest)])
	}
	r.printf("\n")
}

// tablesInUse counts the tables that the statement reads, and the one that it inserts into.
func (s *Session) tablesInUse() int {
	if verb := s.verb(); verb == "insert" || verb == "replace" {
		return len(s.Result.Paths) + 1
	}
	return max(1, len(s.Result.Paths))
}

// object prints the locks of one lock object.
func (r *report) object(locks []txn.Lock) {
	l := locks[0]
	t := r.server.Definition(l.Table)
	table, waiting := catalog.Quote(".", t.Database, t.Table), ""
	if l.Waiting {
		waiting = " waiting"
	}
	if l.Index == nil {
		r.printf("TABLE LOCK table %s trx id %d lock mode %s%s\n", table, l.Session.Txn().ID(), strings.ReplaceAll(l.Mode.String(), "_", "-"), waiting)
		return
	}
	mode := map[lockmgr.Mode]string{lockmgr.S: "lock mode S", lockmgr.X: "lock_mode X"}[l.Mode] + map[lockmgr.Kind]string{
		lockmgr.RecordOnly: " locks rec but not gap", lockmgr.Gap: " locks gap before rec", lockmgr.InsertIntention: " locks gap before rec insert intention",
	}[l.Kind]
	if l.Kind == lockmgr.InsertIntention && l.Record.IsSupremum() {
		mode = "lock_mode X insert intention"
	}
	// A table has a space of its own, which begins with the root of each index.
	const firstPage = 4
	indexes, place := l.Table.Indexes(), l.Lock.Record
	position := slices.Index(indexes, l.Index)
	r.printf("RECORD LOCKS space id %d page no %d n bits 72 index %s of table %s trx id %d %s%s\n",
		slices.Index(r.server.sortedTables(), t)+2, firstPage+position+int(place.Page)*len(indexes), l.Index.Name(), table, l.Session.Txn().ID(), mode, waiting)
	for _, l := range locks {
		r.record(l)
	}
}

func (r *report) record(l txn.Lock) {
	const deleteMark, shownBytes = 32, 30
	fields, bits := [][]byte{[]byte("supremum")}, 0
	if !l.Record.IsSupremum() {
		fields = physicalFields(l.Index, l.Record, r.server.Definition(l.Table))
	}
	if l.Record.Deleted() {
		bits = deleteMark
	}
	r.printf("Record lock, heap no %d PHYSICAL RECORD: n_fields %d; compact format; info bits %d\n", l.Lock.Record.Slot+1, len(fields), bits)
	for i, field := range fields {
		if field == nil {
			r.printf(" %d: SQL NULL;\n", i)
			continue
		}
		shown := slices.Clone(field[:min(len(field), shownBytes)])
		r.printf(" %d: len %d; hex %x; asc ", i, len(shown), shown)
		for j, b := range shown {
			if b < ' ' || b > '~' {
				shown[j] = ' '
			}
		}
		if r.printf("%s;", shown); len(field) > shownBytes {
			r.printf(" (total %d bytes)", len(field))
		}
		r.printf(";\n")
	}
	r.printf("\n")
}

// physicalFields returns a record's fields as InnoDB stores them, with nil for NULL.
func physicalFields(x *txn.Index, record index.Record, t *catalog.Table) (fields [][]byte) {
	add := func(fieldType *index.Type, v index.Value) {
		if fields = append(fields, nil); !v.IsNull() {
			fields[len(fields)-1] = storedBytes(fieldType, v)
		}
	}
	for i, v := range x.Values(record) {
		add(&x.Fields()[i].Type, v)
	}
	if !x.Clustered() {
		return fields
	}
	fields = append(fields, make([]byte, 6), make([]byte, 7)) // the writer's id and the undo pointer
	for column, v := range x.Row(record)[:len(t.Columns)] {
		inKey := slices.ContainsFunc(x.Fields(), func(f index.Field) bool { return f.Column == column && f.Prefix == 0 })
		if c := &t.Columns[column]; !inKey && (c.Generated == nil || c.Stored) {
			add(&c.Type, v)
		}
	}
	return fields
}

func storedBytes(t *index.Type, v index.Value) []byte {
	if t.Kind == index.KindText && t.Collation.Charset() == "latin1" {
		if text, err := charmap.Windows1252.NewEncoder().String(v.String()); err == nil {
			v = index.Bytes(text)
		}
	}
	return t.AppendStored([]byte{}, v)
}

package exec

import (
	"math"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/lockmgr"
	"github.com/nextkey/nextkey/txn"
)

// The values of innodb_autoinc_lock_mode.
const (
	traditional = 0 // every insert takes the AUTO-INC lock
	consecutive = 1 // only one that cannot count its rows beforehand, and whoever meets that
)

// reservation is the ids that one statement has taken from a table's counter.
type reservation struct {
	next, end uint64
	taken     int    // how many times it has reserved
	expected  uint64 // the rows that InnoDB still expects of it
	counted   uint64 // where it has set the counter
}

func (s *Session) autoIncMode() int64 { return s.server.globals.get("innodb_autoinc_lock_mode").Int() }

// idAfter returns the first id above n, in steps of auto_increment_increment.
func (s *Session) idAfter(n uint64) uint64 {
	offset := s.offset
	if offset > s.increment {
		offset = 1
	}
	if n > math.MaxUint64-2*s.increment {
		return math.MaxUint64
	}
	return (n+s.increment-offset)/s.increment*s.increment + offset
}

// lockCounter takes the AUTO-INC lock, if the mode calls for it.
func (w *writer) lockCounter() error {
	simple := w.Insert != nil && w.Insert.Query == nil
	if mode := w.autoIncMode(); mode == traditional || mode == consecutive && (!simple || w.server.Engine.AutoIncInUse(w.table)) {
		w.activity = "setting auto-inc lock"
		return w.Txn().LockTable(w.table, lockmgr.AutoInc)
	}
	return nil
}

// countPast moves the counter past an id that has been stored.
func (w *writer) countPast(id index.Value) error {
	if id.Float() <= 0 {
		return nil
	}
	err := w.lockCounter()
	if err == nil {
		w.touchCounter(txn.Add)
		w.table.AutoIncrement = max(w.table.AutoIncrement, w.idAfter(uint64(id.Int())))
	}
	return err
}

// fillID gives a row an id if it needs one, and returns that.
func (n *inserter) fillID(row index.Row) (uint64, error) {
	auto, ids := n.Table.Auto, &n.ids
	if auto < 0 {
		return 0, nil
	}
	if given := row[auto]; !given.IsNull() && (given.Int() != 0 || n.zeroIsValue) {
		if n.Result.InsertID = uint64(given.Int()); ids.next > 0 && given.Float() > 0 && uint64(given.Int()) >= ids.next {
			ids.next = n.idAfter(uint64(given.Int()))
		}
		return 0, nil
	}
	if ids.next >= ids.end {
		if err := n.reserve(); err != nil {
			return 0, err
		}
	}
	id := ids.next
	ids.next = n.idAfter(id)
	row[auto], _ = n.Table.Columns[auto].Type.Convert(index.Uint(id)) // at the type's limit, the last id repeats
	return uint64(row[auto].Int()), nil
}

// reserve takes as many ids as there are rows, or where that is not known 1, 2, 4 and so on.
// What is not used is lost, which is where gaps come from.
func (n *inserter) reserve() error {
	if err := n.lockCounter(); err != nil {
		return err
	}
	ids := &n.ids
	n.touchCounter(txn.Write)
	if ids.expected == 0 || ids.counted == 0 {
		ids.next = max(ids.next, n.table.AutoIncrement)
	}
	if ids.expected == 0 {
		if ids.expected = min(uint64(1)<<min(ids.taken, 16), 1<<16-1); ids.taken == 0 && n.in.Query == nil {
			ids.expected = uint64(n.valueRows())
		}
	}
	ids.taken++
	ids.next = n.idAfter(ids.next - 1)
	if ids.end = max(ids.next, ids.next+ids.expected*n.increment); n.autoIncMode() != traditional {
		ids.counted, n.table.AutoIncrement = ids.end, max(n.table.AutoIncrement, ids.end)
	}
	n.activity = "inserting"
	return nil
}

func (n *inserter) noteTried(row index.Row) {
	if auto := n.Table.Auto; auto >= 0 && row[auto].Float() > 0 {
		stored := n.server.stored[n.Table.Storage]
		stored.lastTried = max(stored.lastTried, uint64(row[auto].Int()))
		if stored.lastTried >= n.table.AutoIncrement {
			n.touchCounter(txn.Read)
		}
	}
}

// touchCounter notes a use of the counter. While an id that was tried is ahead of it, opening the table depends on that too.
func (w *writer) touchCounter(use txn.Use) {
	if w.table.Touch(txn.Counter, use); w.server.Engine.OnAccess != nil && w.server.stored[w.table.Name()].lastTried >= w.table.AutoIncrement {
		w.table.Touch(txn.Attempts, txn.Add)
	}
}

// afterAttempt keeps the counter ahead of the ids that an insert has brought along.
func (n *inserter) afterAttempt(row index.Row, inserted bool) error {
	auto := n.Table.Auto
	if auto < 0 {
		return nil
	}
	n.ids.expected -= min(1, n.ids.expected)
	if inserted && uint64(row[auto].Int()) >= n.ids.counted || !inserted && (n.in.Query != nil || n.in.Replace) {
		return n.countPast(row[auto])
	}
	return nil
}

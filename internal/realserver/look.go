package realserver

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/scenario"
)

// look reads the scenario's locks from performance_schema, and counts the sessions that wait.
func (p *player) look() (f scenario.Frame, waiters int, _ error) {
	ours := fmt.Sprintf("OBJECT_SCHEMA = '%s' AND OBJECT_NAME NOT LIKE '#sql%%'", p.database)
	locks, err1 := table(p.ctx, p.monitor, `SELECT ENGINE_TRANSACTION_ID, THREAD_ID, OBJECT_NAME, INDEX_NAME, LOCK_MODE, LOCK_STATUS, LOCK_DATA
		FROM performance_schema.data_locks WHERE `+ours)
	waits, err2 := table(p.ctx, p.monitor, `SELECT REQUESTING_ENGINE_TRANSACTION_ID, BLOCKING_ENGINE_TRANSACTION_ID FROM performance_schema.data_lock_waits`)
	names, err3 := table(p.ctx, p.monitor, `SELECT OWNER_THREAD_ID, OBJECT_NAME, LOCK_TYPE, LOCK_STATUS FROM performance_schema.metadata_locks
		WHERE OBJECT_TYPE = 'USER LEVEL LOCK' OR OBJECT_TYPE = 'TABLE' AND `+ours)
	byThread, byTransaction, waiting := map[string]string{}, map[string]string{}, map[string]bool{}
	for _, s := range p.sessions {
		byThread[s.thread] = s.name
	}
	for _, row := range locks {
		if row[3] == "" { // only a table lock is sure to carry its owner's thread
			byTransaction[row[0]] = byThread[row[1]]
		}
	}
	for _, row := range locks {
		l := scenario.Lock{Session: byTransaction[row[0]], Table: row[2], Index: row[3], Mode: row[4], Status: row[5], Data: row[6]}
		if waiting[l.Session] { // before 9.6, the locks after a waiting one are shown as waiting too
			l.Status = "GRANTED"
		} else if l.Status == "WAITING" {
			waiting[l.Session] = true
		}
		f.Locks = append(f.Locks, l)
	}
	for _, row := range waits {
		if byTransaction[row[0]] != "" {
			f.Waits = append(f.Waits, scenario.Wait{Waiter: byTransaction[row[0]], Blocker: byTransaction[row[1]]})
		}
	}
	for _, row := range names {
		if name := byThread[row[0]]; name != "" {
			f.MetadataLocks = append(f.MetadataLocks, scenario.MetadataLock{Session: name, Object: strings.TrimPrefix(row[1], p.database+"."), Mode: row[2], Status: row[3]})
			if row[3] == "PENDING" {
				waiting[name] = true
			}
		}
	}
	return f, len(waiting), errors.Join(err1, err2, err3)
}

var rowID = regexp.MustCompile(`0x0000[0-9A-F]{8}$`)

// renumberRows gives hidden row ids, which a server counts across all its databases, the model's numbers.
// They rise alike on both sides, so they are matched in order.
func renumberRows(server, model []scenario.Frame) {
	ids := func(frames []scenario.Frame) (all []string) {
		for _, f := range frames {
			for _, l := range f.Locks {
				all = append(all, rowID.FindAllString(l.Data, 1)...)
			}
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	real, own := ids(server), ids(model)
	for _, f := range server {
		for i := range f.Locks {
			f.Locks[i].Data = rowID.ReplaceAllStringFunc(f.Locks[i].Data, func(id string) string {
				if at := slices.Index(real, id); at < len(own) {
					return own[at]
				}
				return id
			})
		}
	}
}

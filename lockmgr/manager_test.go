package lockmgr_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/nextkey/nextkey/lockmgr"
)

func slot(n uint32) Record { return Record{Index: 1, Slot: n} }

func on(n uint32, mode Mode, kind Kind) Request {
	return Request{Record: slot(n), Mode: mode, Kind: kind}
}

func owners() (m *Manager, a, b, c *Owner) {
	return &Manager{}, &Owner{ID: 1}, &Owner{ID: 2}, &Owner{ID: 3}
}

func locksOf(o *Owner) (locks []string) {
	for l := range o.Locks() {
		locks = append(locks, fmt.Sprint(l.ModeText(), " ", l.Record.Slot, map[bool]string{true: " waiting"}[l.Waiting]))
	}
	return locks
}

func TestWhichKindsWait(t *testing.T) {
	waitsFor := map[Kind][]Kind{NextKey: {NextKey, RecordOnly}, RecordOnly: {NextKey, RecordOnly}, Gap: nil, InsertIntention: {NextKey, Gap}}
	for kind, expected := range waitsFor {
		var got []Kind
		for _, held := range []Kind{NextKey, RecordOnly, Gap} {
			m, a, b, _ := owners()
			if m.Lock(a, on(5, S, held)); m.Lock(b, on(5, X, kind)) == Waiting {
				got = append(got, held)
			}
		}
		assert.Equal(t, expected, got, kind)
	}
}

func TestSupremumHasOnlyAGap(t *testing.T) {
	m, a, b, c := owners()
	m.Lock(a, on(0, X, NextKey))
	assert.Equal(t, Granted, m.Lock(b, on(0, X, NextKey)))
	assert.Equal(t, Waiting, m.Lock(c, on(0, X, InsertIntention)))
	assert.Len(t, m.Conflicts(c), 2)
}

func TestNewcomerQueuesButHolderPasses(t *testing.T) {
	m, a, b, c := owners()
	m.Lock(a, on(5, S, RecordOnly))
	assert.Equal(t, Waiting, m.Lock(b, on(5, X, RecordOnly)))
	assert.Equal(t, Waiting, m.Lock(c, on(5, S, RecordOnly)))
	assert.Same(t, b, c.Blocker())
	m.Cancel(b)
	assert.Equal(t, []string{"S,REC_NOT_GAP 5"}, locksOf(c))

	m.Release(c)
	m.Lock(b, on(5, X, RecordOnly))
	assert.Equal(t, Granted, m.Lock(a, on(5, X, RecordOnly)))
}

func TestWaiterThatHoldsUpOthersGoesFirst(t *testing.T) {
	m, a, b, c := owners()
	m.Lock(a, on(5, X, RecordOnly))
	m.Lock(c, on(6, X, RecordOnly))
	m.Lock(b, on(5, X, RecordOnly))
	m.Lock(c, on(5, X, RecordOnly))
	m.Lock(&Owner{ID: 4}, on(6, X, RecordOnly))
	m.Release(a)
	assert.Same(t, c, b.Blocker())
}

func TestRequestsThatLeaveNoLock(t *testing.T) {
	m, a, b, _ := owners()
	m.Lock(a, on(5, X, NextKey))
	assert.Equal(t, Covered, m.Lock(a, on(5, S, RecordOnly)))
	assert.Equal(t, Covered, m.Lock(b, on(6, X, InsertIntention)))
	assert.Equal(t, Refused, m.Lock(b, Request{Record: slot(5), Mode: S, NoWait: true}))
	assert.Equal(t, []string{"X 5"}, locksOf(a))
	assert.Empty(t, locksOf(b))
}

func TestGapsFollowRecordsThatComeAndGo(t *testing.T) {
	m, a, b, c := owners()
	m.Lock(a, on(9, S, NextKey))
	m.Inserted(slot(5), slot(9))
	assert.ElementsMatch(t, []string{"S 9", "S,GAP 5"}, locksOf(a))

	c.SkipsGaps = true
	m.Lock(c, on(5, X, RecordOnly))
	m.Lock(b, on(5, S, RecordOnly))
	m.Removed(slot(5), slot(9))
	assert.Equal(t, []string{"S,GAP 9"}, locksOf(b))
	assert.Empty(t, locksOf(c))
}

func TestOneObjectForAModeOnAPage(t *testing.T) {
	m, a, _, _ := owners()
	m.LockTable(a, 1, IX, Intention)
	for n := range uint32(300) {
		m.Lock(a, on(n+1, X, NextKey))
	}
	assert.Equal(t, 2, a.Objects())
	m.Lock(a, Request{Record: Record{Index: 1, Page: 1, Slot: 1}, Mode: X})
	assert.Equal(t, 3, a.Objects())
}

func TestAutoIncEndsWithTheStatement(t *testing.T) {
	m, a, b, _ := owners()
	m.LockTable(a, 1, IX, Intention)
	m.LockTable(a, 1, AutoInc, AutoIncrement)
	assert.Equal(t, Waiting, m.LockTable(b, 1, AutoInc, AutoIncrement))
	m.ReleaseAutoInc(a)
	assert.True(t, b.HoldsTable(1, AutoInc))
	assert.True(t, a.HoldsTable(1, IS))
}

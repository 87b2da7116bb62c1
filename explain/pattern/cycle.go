package pattern

import (
	"slices"
	"strings"

	"github.com/nextkey/nextkey/lockmgr"
)

type cycle []member

type member struct {
	Transaction
	statement
	// blocker is the next member's lock that this one waits for, if that is known.
	blocker Lock
}

func newCycle(transactions []Transaction) cycle {
	c := make(cycle, len(transactions))
	for i, t := range transactions {
		c[i] = member{Transaction: t, statement: read(t.SQL)}
		next := transactions[(i+1)%len(c)]
		if at := slices.IndexFunc(next.Holds, t.Wants.mayShareRecord); at >= 0 {
			c[i].blocker = next.Holds[at]
		}
	}
	return c
}

func (l Lock) known() bool { return l.Table != "" }

func (l Lock) mayShareRecord(other Lock) bool {
	return l.known() && l.Table == other.Table && l.Index == other.Index && (l.Key == other.Key || l.Key == "" || other.Key == "")
}

func (c cycle) some(is func(member) bool) bool { return slices.ContainsFunc(c, is) }

func (c cycle) all(is func(member) bool) bool {
	return !c.some(func(m member) bool { return !is(m) })
}

// name tries the patterns from the most particular to the most general.
func (c cycle) name() Name {
	switch {
	case len(c) < 2 || c.some(func(m member) bool { return !m.Wants.known() }):
		return Unknown
	case c.some(func(m member) bool { return m.Wants.Mode == lockmgr.AutoInc }):
		return AutoIncrement
	case c.some(func(m member) bool { return m.Wants.Kind == lockmgr.WholeTable }):
		return TableLock
	case c.some(member.meetsForeignKey):
		return ForeignKey
	case c.some(member.waitsToInsert):
		return c.insertName()
	case c.some(func(m member) bool { return m.copies() && m.Wants.Mode == lockmgr.S && !m.waitsInTarget() }):
		return CopyAgainstWrites
	case c.some(member.upgrades):
		return SharedThenWrite
	case c.some(member.widens):
		return WideningLock
	case c.crossesIndexes():
		return TwoIndexes
	}
	return OppositeOrder
}

func (c cycle) insertName() Name {
	switch {
	case c.some(member.meetsDuplicateCheck):
		return DuplicateCheck
	case c.all(member.waitsToInsert):
		return GapThenInsert
	}
	return InsertIntoScan
}

func (c cycle) crossesIndexes() bool {
	first := c[0].Wants
	return c.all(func(m member) bool { return m.Wants.Table == first.Table }) && c.some(func(m member) bool { return m.Wants.Index != first.Index })
}

func (m member) waitsToInsert() bool { return m.Wants.Kind == lockmgr.InsertIntention }

func (m member) waitsInTarget() bool { return strings.EqualFold(m.target, m.Wants.Table) }

// meetsForeignKey can tell without a reason too: an INSERT of plain values has no other cause to read another table.
func (m member) meetsForeignKey() bool {
	return m.Wants.Reason == lockmgr.ForeignKey || m.blocker.Reason == lockmgr.ForeignKey ||
		m.insertsValues() && m.Wants.Mode == lockmgr.S && m.target != "" && !m.waitsInTarget()
}

// meetsDuplicateCheck can tell without a reason too: an INSERT waits for a record of its own table only in that check.
func (m member) meetsDuplicateCheck() bool {
	return m.Wants.Reason == lockmgr.DuplicateCheck || m.blocker.Reason == lockmgr.DuplicateCheck ||
		m.insertsValues() && m.waitsInTarget() && !m.waitsToInsert()
}

// holdsItsRecord reports whether the member has a lock of that mode on the very record that it waits for.
func (m member) holdsItsRecord(mode lockmgr.Mode) bool {
	return slices.ContainsFunc(m.Holds, func(held Lock) bool {
		return !held.Waiting && held.Mode == mode && held.Kind != lockmgr.Gap && held.Key != "" && held.Key == m.Wants.Key && held.mayShareRecord(m.Wants)
	})
}

func (m member) upgrades() bool { return m.Wants.Mode == lockmgr.X && m.holdsItsRecord(lockmgr.S) }

func (m member) widens() bool { return m.Wants.Kind == lockmgr.NextKey && m.holdsItsRecord(lockmgr.X) }

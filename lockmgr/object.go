package lockmgr

import (
	"iter"
	"math/bits"
)

// object is what InnoDB calls a lock struct: the locks of one owner, mode and kind on one page.
// A table lock is an object with the table's id for an index, and slot 0 set.
type object struct {
	owner  *Owner
	slots  bitmap
	page   page
	others link // to the slots that were locked for another reason than the first
	mode   Mode
	kind   Kind
	reason Reason
	moved  bool // its record has moved while it waited
}

type page struct{ index, number uint32 }

func (r Record) page() page { return page{r.Index, r.Page} }

type reasonSet struct {
	reason Reason
	slots  bitmap
	next   link
}

// link is a position in the owner's reasons, counting from 1; 0 is none. A pointer would make an object a third larger.
type link uint32

func (l *object) otherReasons() iter.Seq[*reasonSet] {
	return func(yield func(*reasonSet) bool) {
		for at, all := l.others, l.owner.reasons; at != 0 && yield(&all[at-1]); {
			at = all[at-1].next
		}
	}
}

func (l *object) table() TableID { return TableID(l.page.index) }

func (l *object) isWaiting() bool { return l.owner.waiting == l }

func (l *object) add(slot uint32, reason Reason) {
	l.slots.set(slot)
	if reason == l.reason {
		return
	}
	for set := range l.otherReasons() {
		if set.reason == reason {
			set.slots.set(slot)
			return
		}
	}
	set := reasonSet{reason: reason, next: l.others}
	set.slots.set(slot)
	l.owner.reasons = append(l.owner.reasons, set)
	l.others = link(len(l.owner.reasons))
}

func (l *object) remove(slot uint32) {
	l.slots.clear(slot)
	for set := range l.otherReasons() {
		set.slots.clear(slot)
	}
}

func (l *object) lock(slot uint32) Lock {
	lock := Lock{Owner: l.owner, Mode: l.mode, Kind: l.kind, Reason: l.reason, Waiting: l.isWaiting()}
	if l.kind == WholeTable {
		lock.Table = l.table()
	} else {
		lock.Record = Record{l.page.index, l.page.number, slot}
	}
	for set := range l.otherReasons() {
		if set.slots.has(slot) {
			lock.Reason = set.reason
		}
	}
	return lock
}

// waitsFor reports whether l, as a request for a slot, conflicts with another lock on it.
func (l *object) waitsFor(other *object, slot uint32) bool {
	if l.owner == other.owner || l.mode.Compatible(other.mode) {
		return false
	}
	if slot == 0 && l.kind == NextKey {
		return false // on the supremum it is a gap lock
	}
	return l.kind == WholeTable || l.kind.WaitsFor(other.kind)
}

type bitmap []uint64

func (b bitmap) has(n uint32) bool { return int(n/64) < len(b) && b[n/64]&(1<<(n%64)) != 0 }

func (b *bitmap) set(n uint32) {
	if words := int(n/64) + 1; words > len(*b) {
		*b = append(make(bitmap, 0, words), *b...)[:words] // without room to spare
	}
	(*b)[n/64] |= 1 << (n % 64)
}

func (b bitmap) clear(n uint32) {
	if b.has(n) {
		b[n/64] &^= 1 << (n % 64)
	}
}

func (b bitmap) all() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

func (b bitmap) first() uint32 {
	for n := range b.all() {
		return n
	}
	return 0
}

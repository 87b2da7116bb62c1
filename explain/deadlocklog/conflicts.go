package deadlocklog

import "slices"

// giveToOwners turns the locks that MariaDB lists under each waiter into what their owners hold.
func (d Deadlock) giveToOwners(conflicts []ownedLock) {
	positions := map[string]int{}
	for i, t := range d.Transactions {
		positions[t.ID] = i
	}
	for _, l := range conflicts {
		owner, inCycle := positions[l.owner]
		if next := d.Next(l.waiter); l.owner == "0" && d.Transactions[next].ID == "" { // one that has only read has no id
			owner, inCycle = next, true
		}
		// A lock is listed again for each request that it is in the way of.
		if t := &d.Transactions[owner]; inCycle && !slices.ContainsFunc(t.Holds[max(0, len(t.Holds)-mostRepeated):], l.repeats) {
			t.Holds = append(t.Holds, l.Lock)
		}
	}
}

// mostRepeated bounds the look back, for a hot row with thousands of holders.
const mostRepeated = 100

func (l Lock) repeats(other Lock) bool {
	return l.Table == other.Table && l.Index == other.Index && l.Page == other.Page && l.ModeText == other.ModeText &&
		(len(l.Records) == 0 || len(other.Records) > 0 && l.Records[0].Heap == other.Records[0].Heap)
}

package pattern

import "github.com/nextkey/nextkey/lockmgr"

const (
	retry         = "Retry the whole transaction on error 1213: it has been rolled back."
	oneOrder      = "Lock rows in one order everywhere, such as by table and then by ascending primary key."
	lockFirst     = "Lock the row FOR UPDATE at the first read, or update it first."
	upsert        = "Write one INSERT ... ON DUPLICATE KEY UPDATE instead of checking, updating or deleting before the INSERT."
	readCommitted = "Use READ COMMITTED, in which searches lock no gaps. Duplicate and foreign key checks still do."
	byPrimaryKey  = "Find the rows with a plain SELECT, then update or delete them by primary key, in ascending order."
	oneAtATime    = "Let writers of the same keys take turns, by locking a parent row or with GET_LOCK."
)

func describe(name Name) Pattern {
	p := func(cause string, cures ...string) Pattern { return Pattern{name, cause, cures} }
	switch name {
	case OppositeOrder:
		return p("Each transaction has locked a row that another needs, and now needs one that another has locked.",
			oneOrder, "Take all the rows at the start, in one SELECT ... FOR UPDATE by primary key.")
	case TwoIndexes:
		return p("A search locks a secondary entry and then its row; a write locks the row and then its entries. The transactions came to one table by different indexes.",
			byPrimaryKey, "Reach the rows through the same index everywhere.")
	case SharedThenWrite:
		return p("A transaction has a shared lock on a row and now wants to write it, while another is in the way. Shared locks come from FOR SHARE, reads in SERIALIZABLE, INSERT ... SELECT, and foreign key and duplicate checks.",
			lockFirst, "If the row is a parent, lock it before writing its children.", "If an INSERT found a duplicate, write INSERT ... ON DUPLICATE KEY UPDATE, whose check locks for update.")
	case WideningLock:
		return p("A transaction has locked a record and now wants the gap before it too, which puts it behind one that waits for the record.",
			"Lock the range first, and single rows of it afterwards.", byPrimaryKey, readCommitted)
	case GapThenInsert:
		return p("Gap locks never wait for each other, but each keeps the others' inserts out. A gap is locked by a locking read, UPDATE or DELETE that finds no row or covers a range, and by a duplicate check whose row goes away.",
			upsert, readCommitted, "Delete only rows that exist: find them with a plain SELECT, then delete by primary key.", oneAtATime)
	case InsertIntoScan:
		return p("An insert needs a gap that a search has locked or is queued for, while that search waits for a row of the inserter's. An UPDATE of an indexed column inserts too.",
			readCommitted, byPrimaryKey, "Give the search an index that fits its WHERE, so that it locks less.")
	case DuplicateCheck:
		return p("An insert that meets the same unique key, even uncommitted or deleted, locks it with the gap before it, in READ COMMITTED too. That keeps out another transaction's insert.",
			"Insert keys in ascending order of the unique index, and commit soon.", "Update the row in place instead of deleting it and inserting it again, as REPLACE does.", oneAtATime)
	case ForeignKey:
		return p("Writing a child row takes a shared lock on its parent, and deleting a parent locks its children. Those locks stay until the transaction ends.",
			"Lock the parent FOR UPDATE, or update it, before writing its children.", oneOrder)
	case CopyAgainstWrites:
		return p("A write that reads through a SELECT takes shared locks on all that it reads, in index order, and meets a writer that goes another way.",
			"Use READ COMMITTED, in which the SELECT of a write locks nothing unless it says FOR SHARE.", "Copy in small batches by primary key.", oneOrder)
	case AutoIncrement:
		return p("A bulk insert holds the table's AUTO-INC lock while it waits for a row, and the row's owner wants to insert.",
			"Set innodb_autoinc_lock_mode = 2, with row-based binary logs.", "Read the rows first, then insert them as plain values.")
	case TableLock:
		return p("A lock on a whole table, from LOCK TABLES or a schema change, has met the row locks of a transaction.",
			"Use row locks in a transaction instead of LOCK TABLES.", "Take all table locks first, in one statement.")
	case SchemaChange:
		return p("A transaction keeps a metadata lock on each table that it has used. A schema change or LOCK TABLES waits for that, and the transaction's next request queues behind it.",
			"Make the transaction's first use of the table a write or FOR UPDATE.", "Change the schema with a short lock_wait_timeout, when no long transaction is open.")
	case NamedLocks:
		return p("Each session holds a name from GET_LOCK that another asks for.",
			"Take names in one order everywhere, and release those that are held before trying again after error 3058.")
	}
	return p("Too little of the cycle is known to name it.")
}

// statementCures returns the cures that the waiting statements suggest, beyond those of their pattern.
func (c cycle) statementCures(name Name) (cures []string) {
	add := func(cure string, applies bool) {
		if applies {
			cures = append(cures, cure)
		}
	}
	add("In a join, write FOR UPDATE OF with only the tables that will be changed.",
		c.some(func(m member) bool { return m.readsForUpdate() && m.words["JOIN"] && !m.words["OF"] }))
	add("If workers claim jobs here, use SELECT ... FOR UPDATE SKIP LOCKED, then write by primary key.",
		c.some(func(m member) bool {
			return (m.readsForUpdate() || m.changes()) && m.words["LIMIT"] && !m.words["SKIP"]
		}))
	add("Sort the rows of each multi-row INSERT by the unique key.", name == OppositeOrder && c.some(member.insertsValues))
	add(byPrimaryKey, name == OppositeOrder && c.some(func(m member) bool { return m.changes() && m.Wants.Kind == lockmgr.NextKey }))
	return cures
}

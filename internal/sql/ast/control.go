package ast

// Begin is BEGIN or START TRANSACTION.
type Begin struct {
	is
	Snapshot, ReadOnly, ReadWrite bool
}

// End is COMMIT or ROLLBACK.
type End struct {
	is
	Commit, Chain bool
}

// Savepoint is SAVEPOINT, ROLLBACK TO or RELEASE SAVEPOINT.
type Savepoint struct {
	is
	Name              string
	Rollback, Release bool
}

// Set is SET.
type Set struct {
	is
	Settings []Setting
}

// Setting is variable = value.
type Setting struct {
	Variable Variable
	Value    Expr
}

// Do is DO.
type Do struct {
	is
	Query *Query
}

// Use is USE.
type Use struct {
	is
	Database string
}

// LockTables is LOCK TABLES.
type LockTables struct {
	is
	Tables []TableLock
}

// TableLock is one table of LockTables.
type TableLock struct {
	Name  Name
	Alias string
	Write bool
}

// UnlockTables is UNLOCK TABLES.
type UnlockTables struct{ is }

// FlushWithReadLock is FLUSH TABLES WITH READ LOCK.
type FlushWithReadLock struct{ is }

// Kill is KILL.
type Kill struct {
	is
	ID        Expr
	QueryOnly bool
}

// Show is SHOW.
type Show struct {
	is
	// What is the subject in lower case, such as "processlist" or "create table".
	What         string
	Table        Name
	Full, Global bool
	Like, Where  Expr
}

// Nothing is a statement that cannot affect locks, such as one that stores a procedure.
type Nothing struct{ is }

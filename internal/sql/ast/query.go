package ast

import "github.com/nextkey/nextkey/txn"

// Statement is a pointer to one of this package's statement types.
type Statement interface{ statement() }

// is makes a type a Statement.
type is struct{}

func (is) statement() {}

// Name is a table's name, with its database if that was given.
type Name struct{ Database, Table string }

// Query is one SELECT, or several joined by UNION.
type Query struct {
	is
	With    []CommonTable
	Selects []*Select
	// The first Distinct selects are rid of duplicates, and the others added with UNION ALL.
	Distinct int
	// OrderBy and Limit are those of a union. A lone Select has its own.
	OrderBy []Order
	Limit   *Limit
	// Into has the user variables of SELECT ... INTO.
	Into []string
}

// CommonTable is one query of a WITH.
type CommonTable struct {
	Name    string
	Columns []string
	Query   *Query
}

// Select is a query block.
type Select struct {
	Distinct, Straight bool
	Items              []Item
	Rows
	GroupBy []Order
	Having  Expr
	Locks   []LockClause
}

// Rows are the clauses by which SELECT, UPDATE and DELETE find their rows.
type Rows struct {
	From    []From
	Where   Expr
	OrderBy []Order
	Limit   *Limit
}

// Item is an entry of a select list.
type Item struct {
	Expr Expr
	Name string
	// Aliased tells that Name was given with AS.
	Aliased bool
}

// Order is an entry of ORDER BY or GROUP BY.
type Order struct {
	Expr       Expr
	Descending bool
}

// Limit is a LIMIT clause. Offset may be nil.
type Limit struct{ Count, Offset Expr }

// From is a table, and how it is joined to those before it.
type From struct {
	Name    Name
	Derived *Query
	Columns []string // of a derived table, if they are named
	Alias   string
	Hints   []IndexHint

	Join    Join
	On      Expr
	Using   []string
	Natural bool
}

// Join is a kind of join.
type Join uint8

// The kinds of join.
const (
	Inner Join = iota
	Left
	Straight
)

// IndexHint is USE, FORCE or IGNORE INDEX.
type IndexHint struct {
	Force, Ignore bool
	// For is "JOIN", "ORDER BY", "GROUP BY", or "" for all.
	For     string
	Indexes []string
	// Optimizer marks a hint from a comment, where unknown names are no error and no name means every index.
	Optimizer bool
}

// LockClause is FOR UPDATE or FOR SHARE.
type LockClause struct {
	Lock     txn.Locking
	IfLocked txn.Patience
	Of       []string
}

// Insert is INSERT or REPLACE.
type Insert struct {
	is
	Table           Name
	Columns         []Column
	Values          [][]Expr
	Query           *Query
	Replace, Ignore bool
	// Alias and AliasColumns name the new row for OnDuplicate.
	Alias        string
	AliasColumns []string
	OnDuplicate  []Assignment
}

// Assignment is column = value.
type Assignment struct {
	Column Column
	Value  Expr
}

// Update is UPDATE.
type Update struct {
	is
	With []CommonTable
	Rows
	Set    []Assignment
	Ignore bool
}

// Delete is DELETE.
type Delete struct {
	is
	With []CommonTable
	Rows
	// Targets is set in the form for several tables.
	Targets []Name
	Ignore  bool
}

// Explain is EXPLAIN.
type Explain struct {
	is
	Statement Statement
}

// Package resolve ties the names in a statement to tables and columns, and
// rewrites it as MySQL does before planning: simple derived tables are merged
// into their query, and IN and EXISTS become joins. The result never changes.
package resolve

import (
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/txn"
)

// Statement is a resolved statement. One of Query, Insert and Change is set.
type Statement struct {
	Query  *Query
	Insert *Insert
	Change *Change

	// Slots is how many rows its expressions need, and Sources has those that are tables.
	Slots      int
	Sources    []*Source
	Subqueries []*Query
	// Opened are the tables that it was resolved against, in order.
	Opened []Opened
	// Particular tells that it depends on the values of Options.Literals.
	Particular bool
}

// Use is a mention of a table.
type Use struct {
	Name  ast.Name
	Alias string
	Write bool
}

// Opened is a Use and the definition that it found.
type Opened struct {
	Use
	Table *catalog.Table
}

// Source is a table in a query block.
type Source struct {
	Slot  int
	Alias string
	// Table is nil if the source is Derived.
	Table   *catalog.Table
	Derived *Query
	Hints   []ast.IndexHint
	// Read tells which columns the statement needs.
	Read []bool

	// Outer marks the inner side of a LEFT JOIN, with its condition in On.
	// With Anti it stands for NOT EXISTS: only rows without a match go on.
	Outer, Anti bool
	On          []*expr.Expr
	// After are the sources that must be joined before it.
	After expr.Set

	// Lock is set by a locking clause, or by being the Target of UPDATE or DELETE.
	Lock     txn.Locking
	IfLocked txn.Patience
	Target   bool
}

// Query is one block, or a union of several.
type Query struct {
	Blocks []*Block
	// Distinct, OrderBy and Limit are as in ast.Query. OrderBy reads the result row in Slot.
	Distinct int
	OrderBy  []expr.Order
	Limit    Limit
	Slot     int

	Names   []string
	Columns []*expr.Expr
	// Outer are the slots of enclosing queries that it reads.
	Outer expr.Set
	// FirstRow tells that only its first row matters, as under EXISTS, and Scalar that a second is an error.
	FirstRow, Scalar bool
	// Probe, if set, is the query with the comparison of an IN moved into it.
	Probe *Query
	// Sought is the left side of that IN.
	Sought []*expr.Expr

	tables []*visible // of its first block
}

// Block is one SELECT, or the row-finding part of UPDATE or DELETE.
type Block struct {
	Sources []*Source
	// Where has the conditions of inner joins too.
	Where     []*expr.Expr
	SemiJoins []*SemiJoin
	Items     []*expr.Expr
	GroupBy   []expr.Order
	Having    []*expr.Expr
	OrderBy   []expr.Order
	Limit     Limit
	Distinct  bool
	// Nested marks a block inside another.
	Nested bool
	// The results of Aggregates are the row in AggregateSlot.
	Aggregates    []*expr.Aggregate
	AggregateSlot int
}

// Grouped reports whether the block's rows are groups.
func (b *Block) Grouped() bool { return len(b.GroupBy)+len(b.Aggregates) > 0 }

// Tables returns the slots of the block's sources.
func (b *Block) Tables() (tables expr.Set) {
	for _, s := range b.Sources {
		tables |= expr.Slot(s.Slot)
	}
	return tables
}

// SemiJoin is an IN or EXISTS whose tables have joined the block. It must not multiply the block's rows.
type SemiJoin struct {
	Tables expr.Set
	// Outside[i] = Inside[i] are the equalities that tie it to the block,
	// and Correlated is what else of the block its conditions read.
	Outside, Inside []*expr.Expr
	Correlated      expr.Set
}

// Limit is a LIMIT clause. Either part may be nil.
type Limit struct{ Count, Offset *expr.Expr }

// Assignment gives a column a value. A nil Value is the column's default.
type Assignment struct {
	Column int
	Value  *expr.Expr
}

// Target is a table that a statement writes to. Its expressions read the row in the source's slot.
type Target struct {
	*Source
	Set []Assignment
	// Defaults has an entry for each column, nil where it has none.
	Defaults            []*expr.Expr
	Generated, OnUpdate []Assignment
	Checks              []*expr.Expr
}

// Insert is INSERT or REPLACE. The target's Set is ON DUPLICATE KEY UPDATE, which finds the refused row in NewSlot.
type Insert struct {
	Target
	Columns         []int
	Values          [][]*expr.Expr
	Query           *Query
	NewSlot         int
	Replace, Ignore bool
}

// Change is UPDATE or DELETE.
type Change struct {
	*Block
	Targets        []*Target
	Delete, Ignore bool
	// Several marks the syntax for several tables. That is Joined, which means
	// planned like a SELECT, and so is one table whose subquery has become a join.
	Several, Joined bool
}

// Expressions calls visit on each expression at the top of one of the block's clauses.
func (b *Block) Expressions(visit func(*expr.Expr)) {
	lists := [][]*expr.Expr{b.Where, b.Items, b.Having}
	orders := [][]expr.Order{b.GroupBy, b.OrderBy}
	for _, s := range b.Sources {
		lists = append(lists, s.On)
	}
	for _, a := range b.Aggregates {
		lists, orders = append(lists, a.Args), append(orders, a.OrderBy)
	}
	for _, list := range lists {
		for _, e := range list {
			visit(e)
		}
	}
	for _, list := range orders {
		for _, order := range list {
			visit(order.Expr)
		}
	}
}

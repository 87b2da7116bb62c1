// Package ast is the syntax of the SQL that is modelled. Nothing changes a tree once it is parsed.
package ast

import "github.com/nextkey/nextkey/index"

// Expr is an expression: one of the types in this file.
type Expr interface{ expr() }

// Literal is a constant.
type Literal struct {
	Value index.Value
	// Boolean marks TRUE and FALSE, which are 1 and 0 except in JSON.
	Boolean bool
}

// Param is a question mark; the first is 0.
type Param struct{ Position int }

// Column is a column's name. A Name of "*" is all columns.
type Column struct{ Database, Table, Name string }

// Variable is @name or @@name.
type Variable struct {
	Name  string
	Scope Scope
}

// Scope is whose a variable is.
type Scope uint8

// The scopes.
const (
	User Scope = iota
	Session
	Global
	NextTransaction
)

// Call is a function or an operator, named in lower case: "+", "in", "is null", "row", "case".
type Call struct {
	Name string
	Args []Expr
}

// Aggregate is COUNT, SUM and their kind.
type Aggregate struct {
	Call
	Distinct bool
	OrderBy  []Order
}

// Subquery is a query in an expression.
type Subquery struct {
	Query *Query
	Use   SubqueryUse
	// Left and Comparison are set for Any and All. IN is = ANY.
	Left       Expr
	Comparison string
}

// SubqueryUse is what is made of a subquery's rows.
type SubqueryUse uint8

// The uses of a subquery.
const (
	Scalar SubqueryUse = iota
	Exists
	Any
	All
)

// Cast is CAST or CONVERT.
type Cast struct {
	Expr Expr
	Type index.Type
}

// Default is the word DEFAULT as a value.
type Default struct{}

func (*Literal) expr()  {}
func (*Param) expr()    {}
func (*Column) expr()   {}
func (*Variable) expr() {}
func (*Call) expr()     {}
func (*Subquery) expr() {}
func (*Cast) expr()     {}
func (*Default) expr()  {}

package ast

import (
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/txn"
)

// CreateTable is CREATE TABLE.
type CreateTable struct {
	is
	Name Name
	Definition
	IfNotExists, Temporary bool
	Like                   *Name
	// Fill is the SELECT of CREATE TABLE ... SELECT.
	Fill *Insert
}

// Definition is what a table consists of.
type Definition struct {
	Columns     []ColumnDef
	Keys        []Key
	ForeignKeys []ForeignKey
	Checks      []Check
	Text
	AutoIncrement uint64
	// Unmodelled, if set, names what makes the table lock in ways that are not modelled.
	Unmodelled string
}

// Text is a character set and a collation, either of which may be left out.
type Text struct{ Charset, Collation string }

// ColumnDef is a column's definition.
type ColumnDef struct {
	Name string
	Type index.Type
	// TypeName is the type as SHOW CREATE TABLE spells it.
	TypeName string
	Text
	BinaryCollation          bool
	NotNull, Null            bool
	AutoIncrement, Invisible bool
	Default, OnUpdate        Expr
	DefaultText              string
	Generated                Expr
	GeneratedSQL             string
	Stored                   bool
	Comment                  string
	// References is a foreign key declared with the column, which MySQL ignores before version 9.
	References *ForeignKey
}

// Key is an index's definition. The primary key is named PRIMARY.
type Key struct {
	Name              string
	Parts             []KeyPart
	Unique, Invisible bool
	// Implied marks an index that exists only because a foreign key needs one.
	Implied bool
}

// KeyPart is one column of a Key.
type KeyPart struct {
	Column     string
	Prefix     int
	Descending bool
}

// ForeignKey is a FOREIGN KEY clause.
type ForeignKey struct {
	Name               string
	Columns            []string
	Parent             Name
	ParentColumns      []string
	OnDelete, OnUpdate txn.Action
}

// ImpliedKey returns the index that is made for the foreign key if no other serves.
func (f *ForeignKey) ImpliedKey() Key {
	key := Key{Name: f.Name, Implied: true}
	for _, column := range f.Columns {
		key.Parts = append(key.Parts, KeyPart{Column: column})
	}
	return key
}

// Check is an enforced CHECK constraint.
type Check struct {
	Name string
	Expr Expr
	SQL  string
}

// AlterTable is ALTER TABLE, CREATE INDEX or DROP INDEX.
type AlterTable struct {
	is
	Name Name
	// Add has the new keys, constraints and options; its columns are in Columns.
	Add     Definition
	Columns []ColumnChange
	// DropConstraints names foreign keys and checks.
	DropKeys, DropConstraints []string
	ChangeKeys                []KeyChange
	RenameTo                  *Name
	Rebuild                   bool
	// Algorithm and Lock are in upper case, and "" for DEFAULT.
	Algorithm, Lock string
}

// KeyChange renames an index or, without RenameTo, sets whether it is invisible.
type KeyChange struct {
	Name, RenameTo string
	Invisible      bool
}

// ColumnChange adds a column if Old is "", and drops one if New is nil and nothing else is set.
type ColumnChange struct {
	Old string
	New *ColumnDef
	// RenameTo and SetDefault change just that. SetDefault's own Default may be nil, to drop it.
	RenameTo   string
	SetDefault *ColumnDef
	First      bool
	After      string
}

// DropTables is DROP TABLE or DROP VIEW.
type DropTables struct {
	is
	Names               []Name
	IfExists, Temporary bool
}

// RenameTables is RENAME TABLE.
type RenameTables struct {
	is
	Pairs [][2]Name
}

// Truncate is TRUNCATE TABLE.
type Truncate struct {
	is
	Name Name
}

// Analyze is ANALYZE TABLE.
type Analyze struct {
	is
	Names []Name
}

// CreateView is CREATE VIEW.
type CreateView struct {
	is
	Name Name
}

// CreateTrigger is CREATE TRIGGER.
type CreateTrigger struct {
	is
	Name  string
	Table Name
	// Event is INSERT, UPDATE or DELETE.
	Event string
}

// CreateDatabase is CREATE DATABASE, or with Alter set ALTER DATABASE.
type CreateDatabase struct {
	is
	Name string
	Text
	IfNotExists, Alter bool
}

// DropDatabase is DROP DATABASE.
type DropDatabase struct {
	is
	Name     string
	IfExists bool
}

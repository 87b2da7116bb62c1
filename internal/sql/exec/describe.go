package exec

import (
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// Describe returns the number of a statement's question marks and the columns of its result, without locking.
func (s *Session) Describe(sql string) (params int, columns []Column, err error) {
	defer func() {
		if caught := recover(); caught != nil {
			err = sqlerr.Refuse("%s (please report: %v at %s)", Fault, caught, panicSite())
		}
	}()
	p, err := s.server.statements.get(sql)
	if err != nil {
		return 0, nil, err
	}
	switch p.Statement.(type) {
	case *ast.Query, *ast.Insert, *ast.Update, *ast.Delete:
	default:
		return p.Params, nil, nil
	}
	statement := s.stillResolved(p)
	if statement == nil {
		look := func(use resolve.Use) (*catalog.Table, error) { return s.look(use.Name) }
		if statement, err = resolve.Resolve(p.Statement, resolve.Options{Open: look, LooseGrouping: s.loose}); err != nil {
			return 0, nil, err
		}
	}
	if q, ok := p.Statement.(*ast.Query); ok && q.Into == nil {
		for i, e := range statement.Query.Columns {
			columns = append(columns, Column{statement.Query.Names[i], e.Type, e.Nullable})
		}
	}
	return p.Params, columns, nil
}

// stillResolved returns what a statement last resolved to, if its names stand for the same tables now.
func (s *Session) stillResolved(p prepared) *resolve.Statement {
	last := p.last.Load()
	if last == nil || last.loose != s.loose {
		return nil
	}
	for _, opened := range last.Opened {
		if t, _ := s.look(opened.Name); t != opened.Table {
			return nil
		}
	}
	return last.Statement
}

// look finds a table without taking its metadata lock.
func (s *Session) look(name ast.Name) (*catalog.Table, error) {
	name, err := s.qualify(name)
	switch t := s.server.tables[name]; {
	case err != nil:
		return nil, err
	case s.temporary[name] != nil:
		return s.temporary[name], nil
	case isSystemDatabase(name.Database):
		return systemTable(name)
	case t == nil:
		return nil, sqlerr.NoSuchTable.New(name.Database, name.Table)
	case t.Unmodelled != "":
		return nil, sqlerr.Refuse("%s, as in %s,", t.Unmodelled, t.Table)
	default:
		return t, nil
	}
}

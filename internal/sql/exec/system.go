package exec

import (
	"strings"
	"sync"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// view is a system table, whose rows are made when they are read.
type view struct {
	// columns are names with spaces between. A name that ends in # is a number, and in @ a moment.
	columns string
	rows    func(*Session) []record
}

// record is a row by the names of its columns. What is left out is NULL.
type record map[string]index.Value

func text(s string) index.Value { return index.Text(s) }

func integer[N int | int64 | uint32 | uint64](n N) index.Value { return index.Int(int64(n)) }

func texts(values ...string) index.Row {
	row := make(index.Row, len(values))
	for i, s := range values {
		row[i] = textOrNull(s)
	}
	return row
}

var textType = index.Varchar(1024)

func textColumns(names ...string) (columns []Column) {
	for _, name := range names {
		columns = append(columns, Column{name, &textType, true})
	}
	return columns
}

func isSystemDatabase(name string) bool {
	return name == "performance_schema" || name == "sys" || name == "mysql" || strings.EqualFold(name, "information_schema")
}

type systemEntry struct {
	*catalog.Table
	view
}

var systemTables map[string]systemEntry

var defineSystemTables = sync.OnceFunc(func() {
	systemTables = map[string]systemEntry{}
	for _, views := range []map[string]view{lockViews(), sessionViews(), schemaViews()} {
		for name, v := range views {
			t := &catalog.Table{Auto: -1}
			t.Database, t.Table, _ = strings.Cut(name, ".")
			for column := range strings.FieldsSeq(v.columns) {
				types := map[byte]index.Type{'#': index.BigIntType, '@': {Kind: index.KindDateTime}}
				columnType, typed := types[column[len(column)-1]]
				if !typed {
					columnType = textType
				}
				t.Columns = append(t.Columns, ast.ColumnDef{Name: strings.TrimRight(column, "#@"), Type: columnType})
			}
			systemTables[name] = systemEntry{t, v}
		}
	}
})

func systemTable(name ast.Name) (*catalog.Table, error) {
	defineSystemTables()
	entry, ok := systemTables[strings.ToLower(name.Database+"."+name.Table)]
	if !ok {
		return nil, sqlerr.Refuse("the table %s.%s", name.Database, name.Table)
	}
	return entry.Table, nil
}

func (s *Session) systemRows(t *catalog.Table) (rows []index.Row) {
	s.server.Engine.Touch(txn.Everything, txn.Read)
	for _, r := range systemTables[t.Database+"."+t.Table].rows(s) {
		row := make(index.Row, len(t.Columns))
		for i, c := range t.Columns {
			row[i] = r[c.Name]
		}
		rows = append(rows, row)
	}
	return rows
}

// allSessions returns the open sessions, oldest first.
func (s *Server) allSessions() (sessions []*Session) {
	for _, session := range s.Engine.Sessions() {
		sessions = append(sessions, s.sessions[session])
	}
	return sessions
}

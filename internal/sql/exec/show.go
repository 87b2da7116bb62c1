package exec

import (
	"cmp"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// show answers SHOW with a query on a system table, as MySQL does.
func (s *Session) show(n *ast.Show, params []index.Value) error {
	name := ast.Name{Database: cmp.Or(n.Table.Database, s.database), Table: n.Table.Table}
	switch n.What {
	case "create table":
		return s.showCreateTable(name)
	case "create database":
		return s.showCreateDatabase(name.Database)
	case "warnings":
		s.showWarnings()
		return nil
	}
	if name.Table != "" && s.server.tables[name] == nil {
		return sqlerr.NoSuchTable.New(name.Database, name.Table)
	}
	scope := "performance_schema.session_"
	if n.Global {
		scope = "performance_schema.global_"
	}
	// Each column is "Heading=COLUMN", or a heading that is the column's name.
	var table, columns string
	var filters []ast.Expr
	filter := func(column, value string) {
		filters = append(filters, &ast.Call{Name: "=", Args: []ast.Expr{&ast.Column{Name: column}, &ast.Literal{Value: index.Bytes(value)}}})
	}
	switch n.What {
	case "engine innodb status":
		s.Result.Columns, s.Result.Rows = textColumns("Type", "Name", "Status"), []index.Row{{text("InnoDB"), text(""), text(s.server.reportStatus())}}
		return nil
	case "processlist":
		table, columns = "information_schema.processlist", "Id User Host db Command Time State Info"
	case "variables", "status":
		table, columns = scope+n.What, "Variable_name Value=VARIABLE_VALUE"
	case "databases":
		table, columns = "information_schema.schemata", "Database=SCHEMA_NAME"
	case "tables":
		if table, columns = "information_schema.tables", "Tables_in_"+strings.Join(strings.Fields(name.Database), "_")+"=TABLE_NAME"; n.Full {
			columns += " Table_type"
		}
	case "columns":
		table, columns = "information_schema.columns", "Field=COLUMN_NAME Type=COLUMN_TYPE Null=IS_NULLABLE Key=COLUMN_KEY Default=COLUMN_DEFAULT Extra"
		if n.Full {
			columns = strings.Replace(columns, " Null", " Collation=COLLATION_NAME Null", 1) + " Privileges Comment=COLUMN_COMMENT"
		}
	case "index":
		table, columns = "information_schema.statistics", `Table=TABLE_NAME Non_unique Key_name=INDEX_NAME Seq_in_index Column_name Collation Cardinality
			Sub_part Packed Null=NULLABLE Index_type Comment Index_comment Visible=IS_VISIBLE Expression`
	default:
		return sqlerr.Refuse("SHOW %s", strings.ToUpper(n.What))
	}
	if n.What == "tables" || name.Table != "" {
		filter("TABLE_SCHEMA", name.Database)
	}
	if name.Table != "" {
		filter("TABLE_NAME", name.Table)
	}
	return s.manipulate(unresolved(showQuery(n, table, columns, filters)), params, (*run).execute)
}

func (s *Session) showCreateTable(name ast.Name) error {
	t, err := s.look(name)
	if err != nil {
		return err
	} else if t.Storage == "" {
		return sqlerr.Refuse("SHOW CREATE TABLE of a system table")
	}
	s.Result.Columns = textColumns("Table", "Create Table")
	s.Result.Rows = []index.Row{texts(t.Table, t.CreateStatement(s.server.Engine.Table(t.Storage).AutoIncrement))}
	return nil
}

func (s *Session) showCreateDatabase(name string) error {
	defaults, ok := s.server.databases[name]
	if !ok {
		return sqlerr.UnknownDatabase.New(name)
	}
	options := defaults.Charset
	if catalog.NamesCollation(defaults) {
		options += " COLLATE " + defaults.Collation
	}
	s.Result.Columns = textColumns("Database", "Create Database")
	s.Result.Rows = []index.Row{texts(name, "CREATE DATABASE "+catalog.Quote("", name)+" /*!40100 DEFAULT CHARACTER SET "+options+" */ /*!80016 DEFAULT ENCRYPTION='N' */")}
	return nil
}

// showWarnings gives the error of the statement before. Warnings and notes are not kept.
func (s *Session) showWarnings() {
	s.Result.Columns = textColumns("Level", "Code", "Message")
	s.Result.Columns[1].Type, s.Result.shownErr = &index.IntType, s.previousErr
	if e := sqlError(s.previousErr); e != nil {
		s.Result.Rows = []index.Row{{text("Error"), integer(e.Number), text(e.Message)}}
	}
}

func showQuery(n *ast.Show, table, columns string, filters []ast.Expr) *ast.Query {
	from := ast.From{Alias: "shown"}
	from.Name.Database, from.Name.Table, _ = strings.Cut(table, ".")
	block := &ast.Select{Rows: ast.Rows{From: []ast.From{from}}, Having: n.Where}
	for column := range strings.FieldsSeq(columns) {
		heading, source, _ := strings.Cut(column, "=")
		block.Items = append(block.Items, ast.Item{Expr: &ast.Column{Name: cmp.Or(source, heading)}, Name: heading})
	}
	if n.Like != nil {
		filters = append(filters, &ast.Call{Name: "like", Args: []ast.Expr{block.Items[0].Expr, n.Like, &ast.Literal{Value: text(`\`)}}})
	}
	if filters != nil {
		block.Where = &ast.Call{Name: "and", Args: filters}
	}
	return &ast.Query{Selects: []*ast.Select{block}}
}

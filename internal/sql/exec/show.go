package exec

import (
	"cmp"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// show answers SHOW with a query on a system table, as MySQL does.
func (s *Session) show(n *ast.Show, params []index.Value) error {
	name := ast.Name{Database: cmp.Or(n.Table.Database, s.database), Table: n.Table.Table}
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

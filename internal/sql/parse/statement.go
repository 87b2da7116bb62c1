package parse

import (
	"cmp"
	"strings"

	tidb "github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/format"
	"github.com/pingcap/tidb/pkg/parser/mysql"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
)

func (c *converter) statement(node tidb.StmtNode) ast.Statement {
	switch n := node.(type) {
	case *tidb.SelectStmt, *tidb.SetOprStmt:
		q := c.query(n)
		q.Into = c.into
		return q
	case *tidb.InsertStmt:
		return c.insert(n)
	case *tidb.UpdateStmt:
		refuseLowPriority(n.Priority)
		return &ast.Update{With: c.with(n.With), Rows: c.rows(n.TableRefs, n.TableHints, n.Where, n.Order, n.Limit), Set: c.assignments(n.List), Ignore: n.IgnoreErr}
	case *tidb.DeleteStmt:
		refuseLowPriority(n.Priority)
		s := &ast.Delete{With: c.with(n.With), Rows: c.rows(n.TableRefs, n.TableHints, n.Where, n.Order, n.Limit), Ignore: n.IgnoreErr}
		if n.IsMultiTable {
			s.Targets = tableNames(n.Tables.Tables)
		}
		return s
	case *tidb.DoStmt:
		block := &ast.Select{}
		for _, e := range c.exprs(n.Exprs) {
			block.Items = append(block.Items, ast.Item{Expr: e})
		}
		return &ast.Do{Query: &ast.Query{Selects: []*ast.Select{block}}}
	case *tidb.SetStmt:
		return c.set(n)
	case *tidb.UseStmt:
		return &ast.Use{Database: n.DBName}
	case *tidb.KillStmt:
		if n.Expr != nil {
			return &ast.Kill{ID: c.expr(n.Expr), QueryOnly: n.Query}
		}
		return &ast.Kill{ID: &ast.Literal{Value: index.Uint(n.ConnectionID)}, QueryOnly: n.Query}
	case *tidb.ShowStmt:
		return c.show(n)
	case *tidb.ExplainStmt:
		if show, ok := n.Stmt.(*tidb.ShowStmt); ok {
			return c.show(show)
		}
		if n.Analyze || n.Format != "row" && !strings.EqualFold(n.Format, "traditional") {
			panic(refuse("EXPLAIN in other forms than the traditional table"))
		}
		return &ast.Explain{Statement: c.statement(n.Stmt)}
	}
	return c.definition(node)
}

func refuseLowPriority(priority mysql.PriorityEnum) {
	if priority == mysql.LowPriority {
		panic(refuse("LOW_PRIORITY"))
	}
}

func tableNames(list []*tidb.TableName) (names []ast.Name) {
	for _, n := range list {
		names = append(names, tableName(n))
	}
	return names
}

func (c *converter) assignments(list []*tidb.Assignment) (assignments []ast.Assignment) {
	for _, a := range list {
		assignments = append(assignments, ast.Assignment{Column: columnName(a.Column), Value: c.expr(a.Expr)})
	}
	return assignments
}

func (c *converter) insert(n *tidb.InsertStmt) ast.Statement {
	refuseLowPriority(n.Priority)
	s := &ast.Insert{
		Table: c.from(n.Table.TableRefs)[0].Name, Replace: n.IsReplace, Ignore: n.IgnoreErr,
		Alias: c.alias, AliasColumns: c.aliasColumns, OnDuplicate: c.assignments(n.OnDuplicate),
	}
	for _, column := range n.Columns {
		s.Columns = append(s.Columns, columnName(column))
	}
	for _, row := range n.Lists {
		s.Values = append(s.Values, c.exprs(row))
	}
	if n.Select != nil {
		s.Query = c.query(n.Select)
	}
	return s
}

func (c *converter) set(n *tidb.SetStmt) ast.Statement {
	s := &ast.Set{}
	for _, a := range n.Variables {
		setting := ast.Setting{Variable: variable(a.Name, a.IsSystem, a.IsGlobal), Value: c.expr(a.Value)}
		if word, ok := setting.Value.(*ast.Column); ok && setting.Variable.Scope != ast.User {
			setting.Value = text(word.Name) // as in SET autocommit = OFF
		}
		if name, ok := strings.CutPrefix(setting.Variable.Name, nextTransaction+"transaction_"); ok && a.IsSystem {
			setting.Variable = ast.Variable{Name: "transaction_" + name, Scope: ast.NextTransaction}
		}
		if a.Name == tidb.SetNames || a.Name == tidb.SetCharset {
			setting.Variable = ast.Variable{Name: "character_set_client", Scope: ast.Session}
		}
		if s.Settings = append(s.Settings, setting); a.ExtendValue != nil {
			s.Settings = append(s.Settings, ast.Setting{Variable: ast.Variable{Name: "collation_connection", Scope: ast.Session}, Value: c.expr(a.ExtendValue)})
		}
	}
	return s
}

// spell returns an expression of a table's definition as SQL, for SHOW CREATE TABLE.
func spell(e tidb.ExprNode) string {
	if call, ok := e.(*tidb.FuncCallExpr); ok && call.FnName.L == defaultFunction {
		return spell(call.Args[0])
	} else if enclosed, ok := e.(*tidb.ParenthesesExpr); ok {
		return spell(enclosed.Expr)
	}
	var sql strings.Builder
	const style = format.DefaultRestoreFlags | format.RestoreStringWithoutCharset | format.RestoreStringEscapeBackslash | format.RestoreSpacesAroundBinaryOperation
	_ = e.Restore(format.NewRestoreCtx(style, &sql))
	return sql.String()
}

var showSubjects = map[tidb.ShowStmtType]string{
	tidb.ShowDatabases: "databases", tidb.ShowTables: "tables", tidb.ShowColumns: "columns", tidb.ShowIndex: "index",
	tidb.ShowVariables: "variables", tidb.ShowStatus: "status",
	tidb.ShowProcessList: "processlist", tidb.ShowCreateTable: "create table", tidb.ShowCreateDatabase: "create database",
	tidb.ShowWarnings: "warnings", tidb.ShowErrors: "warnings",
}

func (c *converter) show(n *tidb.ShowStmt) ast.Statement {
	s := &ast.Show{What: showSubjects[n.Tp], Full: n.Full, Global: n.GlobalScope, Where: c.expr(n.Where)}
	if s.What == "" || n.CountWarningsOrErrors {
		panic(refuse("%s", restore(n)))
	}
	if n.Table != nil {
		s.Table = tableName(n.Table)
	}
	if s.Table.Database = cmp.Or(n.DBName, s.Table.Database); n.Pattern != nil {
		s.Like = c.expr(n.Pattern.Pattern)
	} else if n.Column != nil { // DESCRIBE t c
		s.Like = text(n.Column.Name.O)
	}
	return s
}

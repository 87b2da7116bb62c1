package parse

import (
	"cmp"
	"strings"

	tidb "github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/txn"
)

func (c *converter) definition(node tidb.StmtNode) ast.Statement {
	switch n := node.(type) {
	case *tidb.CreateTableStmt:
		return c.createTable(n)
	case *tidb.AlterTableStmt:
		s := &ast.AlterTable{Name: tableName(n.Table)}
		for _, spec := range n.Specs {
			c.alteration(s, spec)
		}
		if len(n.Specs) == 1 && (n.Specs[0].Tp == tidb.AlterTableEnableKeys || n.Specs[0].Tp == tidb.AlterTableDisableKeys) {
			return &ast.Nothing{} // dumps say this, and InnoDB takes no notice
		}
		return s
	case *tidb.CreateIndexStmt:
		s := alterIndex(n.Table, n.LockAlg)
		if n.KeyType != tidb.IndexKeyTypeNone && n.KeyType != tidb.IndexKeyTypeUnique {
			s.Add.Unmodelled = "a full-text or spatial index"
		} else {
			addKey(&s.Add, n.IndexName, n.KeyType == tidb.IndexKeyTypeUnique, n.IndexPartSpecifications, n.IndexOption)
		}
		return s
	case *tidb.DropIndexStmt:
		s := alterIndex(n.Table, n.LockAlg)
		s.DropKeys = []string{n.IndexName}
		return s
	case *tidb.DropTableStmt:
		return &ast.DropTables{Names: tableNames(n.Tables), IfExists: n.IfExists, Temporary: n.TemporaryKeyword != tidb.TemporaryNone}
	case *tidb.RenameTableStmt:
		s := &ast.RenameTables{}
		for _, pair := range n.TableToTables {
			s.Pairs = append(s.Pairs, [2]ast.Name{tableName(pair.OldTable), tableName(pair.NewTable)})
		}
		return s
	case *tidb.TruncateTableStmt:
		return &ast.Truncate{Name: tableName(n.Table)}
	case *tidb.AnalyzeTableStmt:
		if n.HistogramOperation != tidb.HistogramOperationNop {
			panic(refuse("a histogram"))
		}
		return &ast.Analyze{Names: tableNames(n.TableNames)}
	case *tidb.CreateDatabaseStmt:
		return &ast.CreateDatabase{Name: n.Name.O, Text: databaseText(n.Options), IfNotExists: n.IfNotExists}
	case *tidb.AlterDatabaseStmt:
		return &ast.CreateDatabase{Name: n.Name.O, Text: databaseText(n.Options), Alter: true}
	case *tidb.DropDatabaseStmt:
		return &ast.DropDatabase{Name: n.Name.O, IfExists: n.IfExists}
	}
	words := strings.Fields(c.text)
	panic(refuse("%s", strings.ToUpper(strings.Join(words[:min(2, len(words))], " "))))
}

func databaseText(options []*tidb.DatabaseOption) (text ast.Text) {
	for _, option := range options {
		switch option.Tp {
		case tidb.DatabaseOptionCharset:
			text.Charset = option.Value
		case tidb.DatabaseOptionCollate:
			text.Collation = option.Value
		}
	}
	return text
}

func (c *converter) createTable(n *tidb.CreateTableStmt) ast.Statement {
	s := &ast.CreateTable{Name: tableName(n.Table), IfNotExists: n.IfNotExists, Temporary: n.TemporaryKeyword != tidb.TemporaryNone}
	if n.ReferTable != nil {
		s.Like = new(tableName(n.ReferTable))
	}
	for _, column := range n.Cols {
		s.Columns = append(s.Columns, c.column(&s.Definition, column))
	}
	for _, constraint := range n.Constraints {
		c.constraint(&s.Definition, constraint)
	}
	if options(&s.Definition, n.Options); n.Partition != nil {
		s.Unmodelled = "partitions"
	}
	if n.Select != nil {
		s.Fill = &ast.Insert{Table: s.Name, Query: c.query(n.Select),
			Ignore: n.OnDuplicate == tidb.OnDuplicateKeyHandlingIgnore, Replace: n.OnDuplicate == tidb.OnDuplicateKeyHandlingReplace}
	}
	return s
}

// options reports whether any of the options makes ALTER TABLE rebuild the table.
func options(d *ast.Definition, options []*tidb.TableOption) (rebuild bool) {
	for _, option := range options {
		switch option.Tp {
		case tidb.TableOptionCharset:
			d.Charset = option.StrValue
			if option.UintValue == tidb.TableOptionCharsetWithConvertTo {
				panic(refuse("CONVERT TO CHARACTER SET"))
			}
		case tidb.TableOptionCollate:
			d.Collation = option.StrValue
		case tidb.TableOptionAutoIncrement:
			d.AutoIncrement = option.UintValue
		case tidb.TableOptionEngine:
			if rebuild = true; !strings.EqualFold(option.StrValue, "InnoDB") {
				d.Unmodelled = "the engine " + option.StrValue
			}
		case tidb.TableOptionRowFormat, tidb.TableOptionKeyBlockSize:
			rebuild = true
		}
	}
	return rebuild
}

// column converts a column, and adds the keys and checks that it declares to d.
func (c *converter) column(d *ast.Definition, n *tidb.ColumnDef) ast.ColumnDef {
	column := columnType(n.Tp)
	column.Name = n.Name.Name.O
	self := []*tidb.IndexPartSpecification{{Column: n.Name}}
	for _, option := range n.Options {
		switch option.Tp {
		case tidb.ColumnOptionPrimaryKey:
			addKey(d, index.Primary, true, self, nil)
		case tidb.ColumnOptionUniqKey:
			addKey(d, "", true, self, nil)
		case tidb.ColumnOptionNotNull, tidb.ColumnOptionNull:
			column.NotNull, column.Null = option.Tp == tidb.ColumnOptionNotNull, option.Tp == tidb.ColumnOptionNull
		case tidb.ColumnOptionAutoIncrement:
			column.AutoIncrement, column.NotNull = true, true
		case tidb.ColumnOptionDefaultValue:
			column.Default, column.DefaultText = c.expr(option.Expr), spell(option.Expr)
		case tidb.ColumnOptionOnUpdate:
			column.OnUpdate = c.expr(option.Expr)
		case tidb.ColumnOptionGenerated:
			column.Generated, column.GeneratedSQL, column.Stored = c.expr(option.Expr), spell(option.Expr), option.Stored
		case tidb.ColumnOptionCollate:
			column.Collation = option.StrValue
		case tidb.ColumnOptionCheck:
			if option.Enforced {
				d.Checks = append(d.Checks, ast.Check{Name: option.ConstraintName, Expr: c.expr(option.Expr), SQL: spell(option.Expr)})
			}
		case tidb.ColumnOptionComment:
			if comment, ok := c.expr(option.Expr).(*ast.Literal); ok && comment.Value.String() == invisibleComment {
				column.Invisible = true
			} else if ok {
				column.Comment = comment.Value.String()
			}
		case tidb.ColumnOptionReference:
			column.References = new(foreignKey("", self, option.Refer))
		}
	}
	return column
}

func addKey(d *ast.Definition, name string, unique bool, parts []*tidb.IndexPartSpecification, option *tidb.IndexOption) {
	key := ast.Key{Name: name, Unique: unique, Invisible: option != nil && option.Visibility == tidb.IndexVisibilityInvisible}
	for _, part := range parts {
		if part.Column == nil {
			d.Unmodelled = "a functional index"
			return
		}
		key.Parts = append(key.Parts, ast.KeyPart{Column: part.Column.Name.O, Prefix: max(0, part.Length), Descending: part.Desc})
	}
	d.Keys = append(d.Keys, key)
}

func (c *converter) constraint(d *ast.Definition, n *tidb.Constraint) {
	switch n.Tp {
	case tidb.ConstraintPrimaryKey:
		addKey(d, index.Primary, true, n.Keys, n.Option)
	case tidb.ConstraintKey, tidb.ConstraintIndex:
		addKey(d, n.Name, false, n.Keys, n.Option)
	case tidb.ConstraintUniq, tidb.ConstraintUniqKey, tidb.ConstraintUniqIndex:
		addKey(d, n.Name, true, n.Keys, n.Option)
	case tidb.ConstraintForeignKey:
		key := foreignKey(n.Name, n.Keys, n.Refer)
		d.ForeignKeys, d.Keys = append(d.ForeignKeys, key), append(d.Keys, key.ImpliedKey())
	case tidb.ConstraintCheck:
		if n.Enforced {
			d.Checks = append(d.Checks, ast.Check{Name: n.Name, Expr: c.expr(n.Expr), SQL: spell(n.Expr)})
		}
	default:
		d.Unmodelled = "a full-text or spatial index"
	}
}

func foreignKey(name string, columns []*tidb.IndexPartSpecification, n *tidb.ReferenceDef) ast.ForeignKey {
	actions := map[tidb.ReferOptionType]txn.Action{tidb.ReferOptionCascade: txn.Cascade, tidb.ReferOptionSetNull: txn.SetNull}
	names := func(parts []*tidb.IndexPartSpecification) (names []string) {
		for _, part := range parts {
			names = append(names, part.Column.Name.O)
		}
		return names
	}
	return ast.ForeignKey{
		Name: name, Columns: names(columns), Parent: tableName(n.Table), ParentColumns: names(n.IndexPartSpecifications),
		OnDelete: actions[n.OnDelete.ReferOpt], OnUpdate: actions[n.OnUpdate.ReferOpt],
	}
}

func alterIndex(table *tidb.TableName, how *tidb.IndexLockAndAlgorithm) *ast.AlterTable {
	s := &ast.AlterTable{Name: tableName(table)}
	if how != nil {
		s.Algorithm, s.Lock = unlessDefault(how.AlgorithmTp.String()), unlessDefault(how.LockTp.String())
	}
	return s
}

func unlessDefault(word string) string { return strings.TrimPrefix(word, "DEFAULT") }

func (c *converter) alteration(s *ast.AlterTable, n *tidb.AlterTableSpec) {
	switch n.Tp {
	case tidb.AlterTableAddColumns, tidb.AlterTableModifyColumn, tidb.AlterTableChangeColumn:
		for _, column := range n.NewColumns {
			change := ast.ColumnChange{New: new(c.column(&s.Add, column))}
			switch n.Tp {
			case tidb.AlterTableModifyColumn:
				change.Old = change.New.Name
			case tidb.AlterTableChangeColumn:
				change.Old = n.OldColumnName.Name.O
			}
			if change.First = n.Position != nil && n.Position.Tp == tidb.ColumnPositionFirst; n.Position != nil && n.Position.RelativeColumn != nil {
				change.After = n.Position.RelativeColumn.Name.O
			}
			s.Columns = append(s.Columns, change)
		}
		for _, constraint := range n.NewConstraints {
			c.constraint(&s.Add, constraint)
		}
	case tidb.AlterTableDropColumn:
		s.Columns = append(s.Columns, ast.ColumnChange{Old: n.OldColumnName.Name.O})
	case tidb.AlterTableRenameColumn:
		s.Columns = append(s.Columns, ast.ColumnChange{Old: n.OldColumnName.Name.O, RenameTo: n.NewColumnName.Name.O})
	case tidb.AlterTableAlterColumn:
		column := &ast.ColumnDef{}
		for _, option := range n.NewColumns[0].Options {
			column.Default, column.DefaultText = c.expr(option.Expr), spell(option.Expr)
		}
		s.Columns = append(s.Columns, ast.ColumnChange{Old: n.NewColumns[0].Name.Name.O, SetDefault: column})
	case tidb.AlterTableAddConstraint:
		c.constraint(&s.Add, n.Constraint)
	case tidb.AlterTableDropIndex, tidb.AlterTableDropPrimaryKey:
		s.DropKeys = append(s.DropKeys, cmp.Or(n.Name, index.Primary))
	case tidb.AlterTableDropForeignKey:
		s.DropConstraints = append(s.DropConstraints, n.Name)
	case tidb.AlterTableDropCheck:
		s.DropConstraints = append(s.DropConstraints, n.Constraint.Name)
	case tidb.AlterTableRenameIndex:
		s.ChangeKeys = append(s.ChangeKeys, ast.KeyChange{Name: n.FromKey.O, RenameTo: n.ToKey.O})
	case tidb.AlterTableIndexInvisible:
		s.ChangeKeys = append(s.ChangeKeys, ast.KeyChange{Name: n.IndexName.O, Invisible: n.Visibility == tidb.IndexVisibilityInvisible})
	case tidb.AlterTableRenameTable:
		s.RenameTo = new(tableName(n.NewTable))
	case tidb.AlterTableOption:
		s.Rebuild = options(&s.Add, n.Options) || s.Rebuild
	case tidb.AlterTableForce:
		s.Rebuild = true
	case tidb.AlterTableAlgorithm:
		s.Algorithm = unlessDefault(n.Algorithm.String())
	case tidb.AlterTableLock:
		s.Lock = unlessDefault(n.LockType.String())
	case tidb.AlterTableEnableKeys, tidb.AlterTableDisableKeys:
	default:
		panic(refuse("ALTER TABLE ... %s", restore(n)))
	}
}

package exec

import (
	"maps"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
)

func schemaViews() map[string]view {
	const table = "TABLE_CATALOG TABLE_SCHEMA TABLE_NAME "
	const constraint = "CONSTRAINT_CATALOG CONSTRAINT_SCHEMA CONSTRAINT_NAME "
	return map[string]view{
		"information_schema.schemata": {"CATALOG_NAME SCHEMA_NAME DEFAULT_CHARACTER_SET_NAME DEFAULT_COLLATION_NAME", (*Session).databaseRecords},
		"information_schema.tables":   {table + "TABLE_TYPE ENGINE ROW_FORMAT TABLE_ROWS# AUTO_INCREMENT# TABLE_COLLATION TABLE_COMMENT", eachTable(tableRecords)},
		"information_schema.columns": {table + `COLUMN_NAME ORDINAL_POSITION# COLUMN_DEFAULT IS_NULLABLE DATA_TYPE CHARACTER_MAXIMUM_LENGTH#
			NUMERIC_PRECISION# NUMERIC_SCALE# DATETIME_PRECISION# CHARACTER_SET_NAME COLLATION_NAME COLUMN_TYPE COLUMN_KEY EXTRA PRIVILEGES
			COLUMN_COMMENT GENERATION_EXPRESSION`, eachTable(columnRecords)},
		"information_schema.statistics": {table + `NON_UNIQUE# INDEX_SCHEMA INDEX_NAME SEQ_IN_INDEX# COLUMN_NAME COLLATION CARDINALITY# SUB_PART# PACKED
			NULLABLE INDEX_TYPE COMMENT INDEX_COMMENT IS_VISIBLE EXPRESSION`, eachTable(keyPartRecords)},
		"information_schema.table_constraints": {constraint + "TABLE_SCHEMA TABLE_NAME CONSTRAINT_TYPE ENFORCED", eachTable(constraintRecords)},
		"information_schema.key_column_usage": {constraint + table + `COLUMN_NAME ORDINAL_POSITION# REFERENCED_TABLE_SCHEMA REFERENCED_TABLE_NAME
			REFERENCED_COLUMN_NAME`, eachTable(keyColumnRecords)},
		"information_schema.referential_constraints": {constraint + "MATCH_OPTION UPDATE_RULE DELETE_RULE TABLE_NAME REFERENCED_TABLE_NAME", eachTable(foreignKeyRecords)},
	}
}

func (s *Session) databaseRecords() (records []record) {
	databases := maps.Clone(s.server.databases)
	for _, name := range []string{"information_schema", "mysql", "performance_schema", "sys"} {
		databases[name] = s.server.defaultText()
	}
	for _, name := range slices.Sorted(maps.Keys(databases)) {
		records = append(records, record{"CATALOG_NAME": text("def"), "SCHEMA_NAME": text(name),
			"DEFAULT_CHARACTER_SET_NAME": text(databases[name].Charset), "DEFAULT_COLLATION_NAME": text(databases[name].Collation)})
	}
	return records
}

func eachTable(describe func(*Session, *catalog.Table) []record) func(*Session) []record {
	return func(s *Session) (records []record) {
		for _, t := range s.server.sortedTables() {
			for _, r := range describe(s, t) {
				r["TABLE_CATALOG"], r["TABLE_SCHEMA"], r["TABLE_NAME"] = text("def"), text(t.Database), text(t.Table)
				r["CONSTRAINT_CATALOG"], r["CONSTRAINT_SCHEMA"], r["INDEX_SCHEMA"] = text("def"), text(t.Database), text(t.Database)
				records = append(records, r)
			}
		}
		return records
	}
}

func tableRecords(s *Session, t *catalog.Table) []record {
	stored := s.server.Engine.Table(t.Storage)
	if stored == nil {
		return []record{{"TABLE_TYPE": text("VIEW")}}
	}
	r := record{"TABLE_TYPE": text("BASE TABLE"), "ENGINE": text("InnoDB"), "ROW_FORMAT": text("Dynamic"),
		"TABLE_ROWS": integer(stored.Rows()), "TABLE_COLLATION": text(t.Collation), "TABLE_COMMENT": text("")}
	if t.Auto >= 0 {
		r["AUTO_INCREMENT"] = integer(stored.AutoIncrement)
	}
	return []record{r}
}

func yesOr(no string, yes bool) index.Value {
	if yes {
		return text("YES")
	}
	return text(no)
}

func columnRecords(_ *Session, t *catalog.Table) (records []record) {
	for i := range t.Columns {
		c := &t.Columns[i]
		r := record{
			"COLUMN_NAME": text(c.Name), "ORDINAL_POSITION": integer(i + 1), "IS_NULLABLE": yesOr("NO", !c.NotNull),
			"DATA_TYPE": text(strings.FieldsFunc(c.TypeName, func(r rune) bool { return r == '(' || r == ' ' })[0]), "COLUMN_TYPE": text(c.TypeName),
			"CHARACTER_SET_NAME": textOrNull(c.Charset), "COLLATION_NAME": textOrNull(c.Collation),
			"COLUMN_KEY": text(keyRole(t, c.Name)), "EXTRA": text(catalog.Extra(c)), "COLUMN_COMMENT": text(c.Comment),
			"PRIVILEGES": text("select,insert,update,references"), "GENERATION_EXPRESSION": text(c.GeneratedSQL),
		}
		if value, ok := catalog.DefaultText(c); ok {
			r["COLUMN_DEFAULT"] = text(value)
		}
		switch size := c.Type.Size; c.Type.Kind {
		case index.KindText, index.KindBytes:
			r["CHARACTER_MAXIMUM_LENGTH"] = integer(size)
		case index.KindInt, index.KindUint:
			digits := map[int]int{1: 3, 2: 5, 3: 7, 4: 10, 8: 19 + int(c.Type.Kind-index.KindInt)}
			r["NUMERIC_PRECISION"], r["NUMERIC_SCALE"] = integer(digits[size]), integer(0)
		case index.KindDecimal:
			r["NUMERIC_PRECISION"], r["NUMERIC_SCALE"] = integer(size), integer(c.Type.Scale)
		case index.KindFloat:
			r["NUMERIC_PRECISION"] = integer(map[int]int{4: 12, 8: 22}[size])
		case index.KindDateTime, index.KindTime:
			r["DATETIME_PRECISION"] = integer(c.Type.Scale)
		}
		records = append(records, r)
	}
	return records
}

func keyRole(t *catalog.Table, column string) string {
	for _, key := range t.Keys {
		switch at := slices.IndexFunc(key.Parts, func(p ast.KeyPart) bool { return p.Column == column }); {
		case at >= 0 && key.Name == index.Primary:
			return "PRI"
		case at == 0 && key.Unique && len(key.Parts) == 1:
			return "UNI"
		case at == 0:
			return "MUL"
		}
	}
	return ""
}

func keyPartRecords(_ *Session, t *catalog.Table) (records []record) {
	for _, key := range t.Keys {
		for i, part := range key.Parts {
			r := record{
				"NON_UNIQUE": boolean(!key.Unique), "INDEX_NAME": text(key.Name), "SEQ_IN_INDEX": integer(i + 1), "COLUMN_NAME": text(part.Column),
				"COLLATION": text(map[bool]string{true: "D", false: "A"}[part.Descending]), "NULLABLE": yesOr("", !t.Columns[t.Column(part.Column)].NotNull),
				"INDEX_TYPE": text("BTREE"), "COMMENT": text(""), "INDEX_COMMENT": text(""), "IS_VISIBLE": yesOr("NO", !key.Invisible),
			}
			if part.Prefix > 0 {
				r["SUB_PART"] = integer(part.Prefix)
			}
			records = append(records, r)
		}
	}
	return records
}

func constraintRecords(_ *Session, t *catalog.Table) (records []record) {
	add := func(name, kind string) {
		records = append(records, record{"CONSTRAINT_NAME": text(name), "CONSTRAINT_TYPE": text(kind), "ENFORCED": text("YES")})
	}
	for _, key := range t.Keys {
		if key.Name == index.Primary {
			add(key.Name, "PRIMARY KEY")
		} else if key.Unique {
			add(key.Name, "UNIQUE")
		}
	}
	for _, key := range t.ForeignKeys {
		add(key.Name, "FOREIGN KEY")
	}
	for _, check := range t.Checks {
		add(check.Name, "CHECK")
	}
	return records
}

func foreignKeyRecords(_ *Session, t *catalog.Table) (records []record) {
	for _, key := range t.ForeignKeys {
		records = append(records, record{"CONSTRAINT_NAME": text(key.Name), "MATCH_OPTION": text("NONE"), "REFERENCED_TABLE_NAME": text(key.Parent.Table),
			"UPDATE_RULE": text(catalog.ActionName(key.OnUpdate)), "DELETE_RULE": text(catalog.ActionName(key.OnDelete))})
	}
	return records
}

func keyColumnRecords(_ *Session, t *catalog.Table) (records []record) {
	for _, key := range t.Keys {
		for i := 0; i < len(key.Parts) && key.Unique; i++ {
			records = append(records, record{"CONSTRAINT_NAME": text(key.Name), "COLUMN_NAME": text(key.Parts[i].Column), "ORDINAL_POSITION": integer(i + 1)})
		}
	}
	for _, key := range t.ForeignKeys {
		for i, column := range key.Columns {
			records = append(records, record{"CONSTRAINT_NAME": text(key.Name), "COLUMN_NAME": text(column), "ORDINAL_POSITION": integer(i + 1),
				"REFERENCED_TABLE_SCHEMA": text(key.Parent.Database), "REFERENCED_TABLE_NAME": text(key.Parent.Table), "REFERENCED_COLUMN_NAME": text(key.ParentColumns[i])})
		}
	}
	return records
}

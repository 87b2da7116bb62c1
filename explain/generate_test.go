package explain_test

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/nextkey/nextkey/nextkeytest"
	"github.com/nextkey/nextkey/txn"
)

var levels = []txn.Isolation{txn.RepeatableRead, txn.ReadCommitted, txn.Serializable, txn.ReadUncommitted}

// exercise is a schema, a statement to explain, and one to hold against it.
type exercise struct {
	Schema, SQL, Against string
	Level                txn.Isolation
}

func exercises() *rapid.Generator[exercise] {
	return rapid.Custom(func(t *rapid.T) exercise {
		var x exercise
		var statements *rapid.Generator[string]
		if rapid.Bool().Draw(t, "typed") {
			x.Schema, statements = typedTables(t)
		} else {
			table := nextkeytest.Tables("t").Draw(t, "table")
			x.Schema, statements = table.Setup(), nextkeytest.Statements(table)
		}
		x.SQL, x.Against, x.Level = statements.Draw(t, "sql"), statements.Draw(t, "against"), rapid.SampledFrom(levels).Draw(t, "level")
		return x
	})
}

type keyType struct {
	name   string
	values []string
}

var keyTypes = []keyType{
	{"INT", []string{"-7", "1", "2", "9", "20", "2147483647"}},
	{"TINYINT UNSIGNED", []string{"0", "1", "5", "100", "254", "255"}},
	{"DECIMAL(5,2)", []string{"-1.50", "0.00", "0.01", "0.50", "7.00", "999.99"}},
	{"VARCHAR(4)", []string{"''", "'a'", "'B'", `'o''\\'`, "'zzzz'", "'山田'"}},
	{"BINARY(2)", []string{"0x0000", "0x0027", "0x5C00", "0x80FF", "0xFF00", "0xFFFF"}},
	{"DATE", []string{"'1999-12-31'", "'2000-01-01'", "'2020-02-28'", "'2020-03-01'", "'2030-01-01'", "'9999-12-31'"}},
	{"DATETIME(3)", []string{"'2020-01-01'", "'2020-01-01 00:00:00.001'", "'2020-01-01 00:00:05'", "'2020-01-02'", "'2021-01-01'", "'2022-01-01'"}},
	{"DOUBLE", []string{"-1e300", "0", "0.1", "0.5", "3", "1e300"}},
	{"BIT(4)", []string{"0", "1", "3", "8", "14", "15"}},
	{"TIME", []string{"'-838:59:59'", "'00:00:00'", "'00:00:01'", "'09:30:00'", "'24:00:00'", "'838:59:59'"}},
	{"CHAR(2) CHARSET latin1", []string{"''", "'a'", "'aa'", "'é'", "'Z'", "'Ö'"}},
	{"ENUM('z','y','x','c','b','a')", []string{"'z'", "'y'", "'x'", "'c'", "'b'", "'a'"}},
}

// typedTables draws a table with awkward keys and names, and a table that refers to it.
func typedTables(t *rapid.T) (string, *rapid.Generator[string]) {
	id, key := rapid.SampledFrom(keyTypes).Draw(t, "id"), rapid.SampledFrom(keyTypes).Draw(t, "key")
	ids, keys := rapid.SampledFrom(id.values), rapid.SampledFrom(append([]string{"NULL"}, key.values...))
	primary := rapid.SampledFrom([]string{"PRIMARY KEY (id)", "PRIMARY KEY (id DESC)", "PRIMARY KEY (id, n)", "KEY (id)"}).Draw(t, "primary")
	secondary := rapid.SampledFrom([]string{"KEY (`key`)", "KEY (`key` DESC)", "UNIQUE (`key`, id)", "KEY (n, `key`)", "twice INT AS (2 * n) STORED, KEY (twice)"}).Draw(t, "secondary")
	schema := fmt.Sprintf("CREATE TABLE `order` (id %s NOT NULL, `key` %s, n INT NOT NULL, 値 INT, %s, %s) CHARSET utf8mb4;\n", id.name, key.name, primary, secondary)
	referred := primary == "PRIMARY KEY (id)"
	if referred {
		schema += fmt.Sprintf("CREATE TABLE item (no INT AUTO_INCREMENT PRIMARY KEY, id %s NOT NULL, FOREIGN KEY (id) REFERENCES `order` (id)) CHARSET utf8mb4;\n", id.name)
	}
	for i, v := range rapid.SliceOfNDistinct(ids, 0, 5, rapid.ID).Draw(t, "rows") {
		if schema += fmt.Sprintf("INSERT INTO `order` (id, `key`, n, 値) VALUES (%s, %s, %d, 0);\n", v, keys.Draw(t, "value"), i%2); referred && i%2 == 0 {
			schema += "INSERT INTO item (id) VALUES (" + v + ");\n"
		}
	}
	forms := []string{
		"SELECT * FROM `order` WHERE {where} FOR UPDATE", "SELECT id FROM `order` WHERE {where} FOR SHARE", "DELETE FROM `order` WHERE {where}",
		"UPDATE `order` SET `key` = {key} WHERE {where}", "INSERT INTO `order` (id, `key`, n) VALUES ({id}, {key}, 1)",
	}
	if referred {
		forms = append(forms, "INSERT INTO item (id) VALUES ({id})", "SELECT * FROM item JOIN `order` USING (id) WHERE no = 1 FOR UPDATE")
	}
	return schema, rapid.Custom(func(t *rapid.T) string {
		where := rapid.SampledFrom([]string{"id = {id}", "id > {id}", "id <= {id}", "`key` <=> {key}", "`key` >= {key}", "n = 1"}).Draw(t, "where")
		sql := strings.Replace(rapid.SampledFrom(forms).Draw(t, "form"), "{where}", where, 1)
		return strings.NewReplacer("{id}", ids.Draw(t, "id"), "{key}", keys.Draw(t, "key")).Replace(sql)
	})
}

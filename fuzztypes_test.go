package nextkey_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nextkey/nextkey/internal/seeded"
)

// grammar makes statements that are mostly valid, over columns of every type. A name in braces is one of its alternatives.
var grammar = map[string][]string{
	"value":  awkwardValues,
	"small":  {"1", "2", "3", "'2'", "2.0", "'b'", "{value}"},
	"column": {"id", "a", "b"},
	"type": {
		"INT", "TINYINT UNSIGNED", "BIGINT UNSIGNED", "DECIMAL(5,2)", "DECIMAL(65,30)", "FLOAT", "DOUBLE", "BIT(9)", "YEAR", "DATE", "TIME(3)", "DATETIME(6)", "TIMESTAMP",
		"CHAR(2)", "CHAR(0)", "VARCHAR(5) COLLATE utf8mb4_0900_ai_ci", "VARCHAR(5) CHARSET latin1", "BINARY(2)", "VARBINARY(3)", "ENUM('a','b')", "SET('a','b')",
	},
	"any type": {"{type}", "{type}", "{type} NOT NULL", "{type} DEFAULT {value}", "TEXT", "JSON", "{type} AS ({term})"},
	"key":      {"KEY ({column})", "UNIQUE ({column})", "KEY (a, b DESC)", "UNIQUE (b, a)", "KEY (a(1))", "FOREIGN KEY (a) REFERENCES t (id) {action}", "CHECK ({condition})"},
	"action":   {"", "ON DELETE CASCADE", "ON DELETE SET NULL ON UPDATE CASCADE"},
	"term": {
		"{column}", "{column}", "{small}", "{small}", "{term} {sign} {term}", "-{term}", "{function}({term})", "{function}({term}, {term})", "CAST({term} AS {cast})",
		"CASE {term} WHEN {small} THEN {term} ELSE {value} END", "{term} + INTERVAL {value} DAY", "(SELECT {aggregate}({term}) FROM u WHERE {condition})",
	},
	"sign":      {"+", "-", "*", "/", "%", "DIV", "|"},
	"function":  {"ABS", "ROUND", "CONCAT", "COALESCE", "LEAST", "LEFT", "DATE", "HEX", "NULLIF", "JSON_EXTRACT"},
	"aggregate": {"MIN", "MAX", "SUM", "AVG", "COUNT", "GROUP_CONCAT"},
	"cast":      {"SIGNED", "UNSIGNED", "CHAR(1)", "DECIMAL(3,1)", "DATE", "TIME", "JSON", "BINARY"},
	"compares":  {"=", "=", "<", ">=", "<>", "<=>", "LIKE"},
	"condition": {
		"{column} {compares} {small}", "{column} {compares} {small}", "{column} {compares} {value}", "{term} {compares} {term}", "{column} BETWEEN {small} AND {small}",
		"{column} IN ({small}, {small}, {value})", "{column} NOT IN ({small}, {value})", "{column} IS NULL", "({condition} AND {condition})", "({condition} OR {condition})",
		"NOT ({condition})", "(a, b) {compares} ({small}, {small})", "{column} IN (SELECT {term} FROM u WHERE {condition})", "NOT EXISTS (SELECT 1 FROM u WHERE u.a = t.{column})",
	},
	"order": {"", "", "ORDER BY {column} DESC", "ORDER BY {term} LIMIT 1"},
	"lock":  {"", "FOR UPDATE", "FOR SHARE SKIP LOCKED"},
	"row":   {"({small}, {small}, {small})"},
	"statement": {
		"BEGIN", "BEGIN", "COMMIT", "ROLLBACK", "SAVEPOINT s", "ROLLBACK TO s", "SET transaction_isolation = 'READ-COMMITTED'", "SET sql_mode = ''",
		"INSERT IGNORE INTO t VALUES {row}, {row}, {row}", "INSERT INTO t VALUES {row} ON DUPLICATE KEY UPDATE {column} = {term}", "REPLACE INTO t VALUES {row}",
		"INSERT IGNORE INTO t SELECT * FROM u WHERE {condition}", "UPDATE t SET {column} = {term} WHERE {condition} {order}", "UPDATE IGNORE t SET {column} = {small} WHERE {condition}",
		"DELETE FROM t WHERE {condition} {order}", "SELECT * FROM t WHERE {condition} {order} {lock}", "SELECT {term} FROM t WHERE {condition} {order} {lock}",
		"SELECT {aggregate}({column}) FROM t WHERE {condition} {lock}", "SELECT DISTINCT a, {aggregate}({term}) FROM t GROUP BY a {lock}",
		"SELECT * FROM t {join} u ON t.{column} {compares} u.{column} WHERE t.{column} {compares} {small} {lock}", "UPDATE t {join} u ON t.{column} = u.{column} SET t.a = u.b, u.a = {small}",
		"DELETE t, u FROM t {join} u ON t.{column} = u.{column}", "SELECT * FROM (SELECT {term} x FROM t UNION SELECT {term} FROM u) d WHERE x {compares} {small}",
		"EXPLAIN SELECT * FROM t WHERE {condition}", "ALTER TABLE t {alteration}", "ALTER TABLE t {alteration}", "TRUNCATE t", "ANALYZE TABLE t", "LOCK TABLES t WRITE, u READ", "UNLOCK TABLES",
		"RENAME TABLE t TO x, u TO t, x TO u", "START TRANSACTION WITH CONSISTENT SNAPSHOT",
	},
	"join":       {"JOIN", "LEFT JOIN", "STRAIGHT_JOIN"},
	"alteration": {"ADD {key}", "ADD {key}", "ADD {key}", "MODIFY {column} {any type}", "DROP PRIMARY KEY", "DROP KEY a", "DROP b, ADD b {any type}", "CONVERT TO CHARSET latin1"},
}

var nameInBraces = regexp.MustCompile(`\{[a-z ]+\}`)

func expand(random *rand.Rand, text string, depth int) string {
	return nameInBraces.ReplaceAllStringFunc(text, func(name string) string {
		alternatives := grammar[strings.Trim(name, "{}")]
		if depth > 4 {
			alternatives = alternatives[:min(4, len(alternatives))] // these do not recur
		}
		return expand(random, alternatives[random.IntN(len(alternatives))], depth+1)
	})
}

var randomScripts = rapid.Custom(func(t *rapid.T) string {
	script := `CREATE TABLE t (id {type} PRIMARY KEY, a {type}, b {type}); ALTER TABLE t ADD {key}; ALTER TABLE t ADD {key};
			INSERT IGNORE INTO t VALUES {row}, {row}, {row}, {row}; CREATE TABLE u (id INT AUTO_INCREMENT PRIMARY KEY, a {type}, b {type}, KEY (a)); INSERT IGNORE INTO u VALUES {row}, {row};`
	random := evenly(t)
	for range 40 {
		script += fmt.Sprintf("\n%c: {statement};", 'A'+random.IntN(3))
	}
	return expand(random, script, 0)
})

func TestRandomSQL(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) { requireShapesDoNotMatter(t, randomScripts.Draw(t, "script")) })
}

package nextkey_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
)

func BenchmarkPointTransaction(b *testing.B) {
	const rows = 10_000
	db, err := nextkey.New(nextkey.Options{})
	require.NoError(b, err)
	defer db.Close()
	values, statements := make([]string, rows), make([]string, 0, 4*rows)
	for i := range values {
		id := i * 7919 % rows
		values[i] = fmt.Sprintf("(%d, %d, 0)", i, i%100)
		statements = append(statements, "BEGIN", fmt.Sprintf("SELECT v FROM t WHERE id = %d FOR UPDATE", id), fmt.Sprintf("UPDATE t SET v = v + 1 WHERE id = %d", id), "COMMIT")
	}
	require.NoError(b, db.Load("CREATE TABLE t (id INT PRIMARY KEY, k INT, v INT, KEY (k)); INSERT INTO t VALUES "+strings.Join(values, ",")))
	session := db.Session("A")
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 4) % len(statements) {
		for _, sql := range statements[i : i+4] {
			if _, err := session.Exec(sql); err != nil {
				b.Fatal(err)
			}
		}
	}
}

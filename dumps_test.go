package nextkey_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey"
)

// answers.txt is what each of the three servers answered to queries.sql before it was dumped.
func TestDumpsOfRealServers(t *testing.T) {
	for _, version := range []string{"8.0.33", "8.4.2", "9.6.0"} {
		t.Run(version, func(t *testing.T) {
			db, err := nextkey.New(nextkey.Options{MySQL: version})
			require.NoError(t, err)
			defer db.Close()
			require.NoError(t, db.Load(readFile(t, "testdata/dumps/"+version+".sql")))
			session := db.Session("A")
			var answers strings.Builder
			for query := range strings.Lines(readFile(t, "testdata/dumps/queries.sql")) {
				for _, row := range run(t, session, query).Rows {
					fmt.Fprintln(&answers, row[0])
				}
			}
			assert.Equal(t, readFile(t, "testdata/dumps/answers.txt"), answers.String())
			for _, sql := range []string{"DELETE FROM articles", "DELETE FROM visits", "DELETE FROM old", "SELECT * FROM totals", "INSERT INTO audited VALUES (2)", "DO twice(1)"} {
				_, err := session.Exec(sql)
				assert.ErrorIs(t, err, nextkey.ErrNotModelled, sql)
			}
		})
	}
}

package nextkeytest

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/scenario"
)

// Table is a small table with the integer columns id (the primary key), k, u and v.
type Table struct {
	Name string
	// Indexed gives k an index, and Unique gives u a unique one.
	Indexed, Unique bool
	Rows            []Row
}

// Row is a row of a [Table].
type Row struct{ ID, K, U, V int }

// MaxKey is the highest value that the generators use. It is low, so that statements meet.
const MaxKey = 12

var keys = rapid.IntRange(1, MaxKey)

// Tables generates tables with this name and up to six rows.
func Tables(name string) *rapid.Generator[Table] {
	return rapid.Custom(func(t *rapid.T) Table {
		table := Table{Name: name, Indexed: rapid.Bool().Draw(t, "indexed"), Unique: rapid.Bool().Draw(t, "unique")}
		ids := slices.Sorted(slices.Values(rapid.SliceOfNDistinct(keys, 0, 6, rapid.ID).Draw(t, "ids")))
		us := rapid.SliceOfNDistinct(keys, len(ids), len(ids), rapid.ID).Draw(t, "us")
		for i, id := range ids {
			table.Rows = append(table.Rows, Row{ID: id, K: keys.Draw(t, "k"), U: us[i]})
		}
		return table
	})
}

// Setup returns the SQL that creates and fills the table.
func (t Table) Setup() string {
	setup := fmt.Sprintf("CREATE TABLE %s (id INT PRIMARY KEY, k INT NOT NULL, u INT NOT NULL, v INT NOT NULL", t.Name)
	if t.Indexed {
		setup += ", KEY k (k)"
	}
	if t.Unique {
		setup += ", UNIQUE KEY u (u)"
	}
	setup += ");\n"
	var rows []string
	for _, r := range t.Rows {
		rows = append(rows, fmt.Sprintf("(%d, %d, %d, %d)", r.ID, r.K, r.U, r.V))
	}
	if rows == nil {
		return setup
	}
	return setup + fmt.Sprintf("INSERT INTO %s VALUES %s;\n", t.Name, strings.Join(rows, ", "))
}

// Conditions generates points and ranges on id, k or u.
func Conditions() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		column, a := rapid.SampledFrom([]string{"id", "k", "u"}).Draw(t, "column"), keys.Draw(t, "key")
		switch operator := rapid.SampledFrom([]string{"=", "=", "<", ">=", "BETWEEN", "IN"}).Draw(t, "operator"); operator {
		case "BETWEEN":
			return fmt.Sprintf("%s BETWEEN %d AND %d", column, a, a+rapid.IntRange(1, 4).Draw(t, "width"))
		case "IN":
			return fmt.Sprintf("%s IN (%d, %d)", column, a, keys.Draw(t, "key"))
		default:
			return fmt.Sprintf("%s %s %d", column, operator, a)
		}
	})
}

// Statements generates reads and writes of a table.
func Statements(table Table) *rapid.Generator[string] {
	forms := []string{
		"SELECT * FROM {t} WHERE {where} FOR UPDATE", "UPDATE {t} SET v = v + 1 WHERE {where}", "INSERT INTO {t} VALUES {row}",
		"DELETE FROM {t} WHERE {where}", "SELECT * FROM {t} WHERE {where} FOR SHARE", "SELECT * FROM {t} WHERE {where}",
		"UPDATE {t} SET k = {key} WHERE {where}", "UPDATE {t} SET u = {key} WHERE {where}", "UPDATE {t} SET id = {key} WHERE {where}",
		"INSERT INTO {t} VALUES {row} ON DUPLICATE KEY UPDATE v = v + 1", "REPLACE INTO {t} VALUES {row}",
		"SELECT * FROM {t} WHERE {where} FOR UPDATE SKIP LOCKED",
	}
	return rapid.Custom(func(t *rapid.T) string {
		sql := strings.Replace(rapid.SampledFrom(forms).Draw(t, "form"), "{row}", "({key}, {key}, {key}, 0)", 1)
		for strings.Contains(sql, "{key}") {
			sql = strings.Replace(sql, "{key}", fmt.Sprint(keys.Draw(t, "key")), 1)
		}
		if strings.Contains(sql, "{where}") { //nolint:staticcheck // a needless draw would hinder shrinking
			sql = strings.Replace(sql, "{where}", Conditions().Draw(t, "where"), 1)
		}
		return strings.Replace(sql, "{t}", table.Name, 1)
	})
}

// Programs generates scenarios on a table t in which each of up to so many
// sessions runs one transaction of up to so many statements, one session after the other.
func Programs(sessions, statements int) *rapid.Generator[*scenario.Scenario] {
	return rapid.Custom(func(t *rapid.T) *scenario.Scenario {
		table := Tables("t").Draw(t, "table")
		s := &scenario.Scenario{Setup: table.Setup()}
		for i := range rapid.IntRange(min(2, sessions), sessions).Draw(t, "sessions") {
			var program []string
			if level := rapid.SampledFrom([]string{"", "", "READ COMMITTED", "SERIALIZABLE"}).Draw(t, "isolation"); level != "" {
				program = []string{"SET SESSION TRANSACTION ISOLATION LEVEL " + level}
			}
			program = slices.Concat(program, []string{"BEGIN"}, rapid.SliceOfN(Statements(table), 1, statements).Draw(t, "statements"),
				[]string{rapid.SampledFrom([]string{"COMMIT", "COMMIT", "ROLLBACK"}).Draw(t, "end")})
			for _, sql := range program {
				s.Steps = append(s.Steps, scenario.Step{Session: string(rune('A' + i)), SQL: sql})
			}
		}
		return s
	})
}

// Schedules generates the orders in which a scenario's sessions can take their
// steps. No step goes to a session that waits, so one that waits for ever loses its rest.
func Schedules(s *scenario.Scenario) *rapid.Generator[*scenario.Scenario] {
	return rapid.Custom(func(t *rapid.T) *scenario.Scenario {
		db, err := s.Open(nextkey.Options{})
		if err != nil {
			t.Fatalf("the set-up fails: %v", err)
		}
		defer db.Close()
		schedule, left := &scenario.Scenario{Setup: s.Setup, Rows: s.Rows}, slices.Clone(s.Steps)
		rapid.Bool().Draw(t, "") // rapid insists on a draw, even where there is no step
		for {
			var next []int
			for i, step := range left {
				first := !slices.ContainsFunc(left[:i], func(earlier scenario.Step) bool { return earlier.Session == step.Session })
				if first && db.Session(step.Session).Status() == nextkey.Done {
					next = append(next, i)
				}
			}
			if next == nil {
				return schedule
			}
			at := rapid.SampledFrom(next).Draw(t, "step")
			_, _ = db.Session(left[at].Session).Exec(left[at].SQL)
			schedule.Steps = append(schedule.Steps, scenario.Step{Session: left[at].Session, SQL: left[at].SQL})
			left = slices.Delete(left, at, at+1)
		}
	})
}

// Scenarios generates a schedule of [Programs] for up to four sessions. A failure prints it as a script to paste.
func Scenarios() *rapid.Generator[*scenario.Scenario] {
	return rapid.Custom(func(t *rapid.T) *scenario.Scenario {
		return Schedules(Programs(4, 4).Draw(t, "programs")).Draw(t, "schedule")
	})
}

package browser

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const halfOpenRange = "SELECT * FROM t WHERE id >= 10 AND id < 15 FOR UPDATE"

func explained(t *testing.T, schema string, args ...string) tab {
	t.Helper()
	return written(t, append([]string{"explain", "--schema", schema}, args...)...)
}

func TestExplanation(t *testing.T) {
	p := explained(t, lesson("range-for-update"), halfOpenRange, "--against", "INSERT INTO t VALUES (12, 0)", "--against", "INSERT INTO t VALUES (8, 0)")
	assert.Equal(t, halfOpenRange, p.text("#sql"))
	assert.Equal(t, "X [10, 15)", p.text(".intervals .place"))
	assert.Len(t, p.texts(".line .mark.record"), 1)
	assert.Len(t, p.texts(".line .mark.gap"), 1)
	assert.Equal(t, []string{"would wait", "would not wait"}, p.texts(".probe .tag")[:2])
	assert.Empty(t, p.texts("#play"))
}

func TestComparison(t *testing.T) {
	p := explained(t, lesson("range-for-update"), halfOpenRange, "--compare", "--against", "INSERT INTO t VALUES (12, 0)")
	assert.Equal(t, []string{"X [10]", "X [10]", "X [10, 15)", "X [10, 15)"}, p.texts(".intervals .place"))
	assert.Equal(t, []string{"would not wait", "would not wait", "would wait", "would wait"}, p.texts(".comparison tbody tr:first-child .tag"))
}

func TestExplainedTextStaysText(t *testing.T) {
	sql := "DELETE FROM `<b>\"t` WHERE name = '" + awkward + "'"
	p := explained(t, file(t, awkwardScript), sql)
	assert.Equal(t, sql, p.text("#sql"))
	assert.Contains(t, p.text(".intervals .place"), "</script>")
	assert.Contains(t, strings.Join(p.texts(".probe code"), "\n"), awkward)
	require.Zero(t, evaluate[int](p, `document.querySelectorAll("img").length`))
}

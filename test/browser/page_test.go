package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestArrowKeysStepThroughADeadlock(t *testing.T) {
	p := written(t, "run", lesson("opposite-order-transfer"))
	assert.Equal(t, "Start", p.text("#position"))
	assert.Empty(t, p.texts(".outcome"))

	p.press(kb.ArrowRight, 5)
	assert.Equal(t, []string{"1 row affected", "1 row affected", "waits for B"}, p.texts(".outcome"))
	assert.Len(t, p.texts(".edge"), 1)

	p.press(kb.ArrowRight, 1)
	assert.Contains(t, p.text("#remarks"), "Deadlock. B is the victim")
	assert.Len(t, p.texts(".edge.cycle"), 2)
	assert.Len(t, p.texts(".line .mark.waiting"), 2)
	p.click("#mermaid summary")
	assert.Contains(t, p.text("#mermaid pre"), "-->")

	p.press(kb.ArrowRight, 1)
	assert.Contains(t, p.text(".outcome.bad"), "1213")
	assert.Equal(t, "Nobody waits.", p.text("#graph"))

	p.press(kb.ArrowLeft, 2)
	assert.Empty(t, p.texts(".outcome.bad"))
	p.press(kb.End, 1)
	assert.Equal(t, "Nothing is locked.", p.text("#reasons"))
	p.press(kb.Home, 1)
	assert.Equal(t, "Start", p.text("#position"))
}

func TestLockByLock(t *testing.T) {
	p := written(t, "run", lesson("next-key-intervals"))
	p.click("#next")
	p.click("#fine")
	for records := range 5 { // after the table's lock, one record at a time
		p.press(kb.ArrowRight, 1)
		assert.Len(t, p.texts(".line .mark.record"), records)
	}
	p.click("#fine")
	assert.Equal(t, []string{"(−∞, 10]", "(10, 11]", "(11, 13]", "(13, 20]", "(20, +∞)"}, p.texts(".place"))
}

func TestWitnessIsSteppedLockByLock(t *testing.T) {
	p := written(t, "explore", lesson("one-row-two-indexes"))
	assert.Contains(t, p.text("#findings"), "deadlocks")
	var told []string
	for len(p.texts(".edge.cycle")) == 0 {
		require.Empty(t, p.texts(`#next[aria-disabled="true"]`), "the witness has ended without a deadlock")
		p.press(kb.ArrowRight, 1)
		told = append(told, p.text("#remarks"))
	}
	assert.Regexp(t, `(?s)gets X on .*pauses before .*has to wait .*Deadlock`, strings.Join(told, "\n"))
	assert.NotEmpty(t, p.texts(".step i"))
}

func TestMarksStandWhereTheirLocksAre(t *testing.T) {
	p := written(t, "run", file(t, `CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (5), (10), (15), (20);
		A: BEGIN; A: SELECT * FROM t WHERE id >= 10 AND id < 15 FOR UPDATE;`))
	p.press(kb.End, 1)
	edges := func(selector string, at int) []float64 {
		return evaluate[[]float64](p, `{ const r = document.querySelectorAll(%q)[%d].getBoundingClientRect(); [r.left, (r.left + r.right) / 2, r.right] }`, ".line "+selector, at)
	}
	ten, fifteen, record, gap := edges(".key", 1), edges(".key", 2), edges(".mark.record", 0), edges(".mark.gap", 0)
	assert.Len(t, p.texts(".line .mark"), 2)
	assert.InDelta(t, ten[1], record[1], 1)
	assert.InDelta(t, record[2], gap[0], 1)
	assert.InDelta(t, fifteen[0], gap[2], 10)
}

func TestSessionsDifferInNameAndShape(t *testing.T) {
	p := written(t, "run", lesson("three-way-cycle"))
	assert.Equal(t, []string{"A", "B", "C"}, p.texts(".head .badge"))
	assert.Equal(t, 3, evaluate[int](p, `new Set([...document.querySelectorAll(".head path")].map(e => e.getAttribute("d"))).size`))
}

const awkward = `</script><img src=x><!--"quoted" &amp;`

var awkwardScript = strings.ReplaceAll(`-- TEXT
CREATE TABLE `+"`<b>\"t`"+` (name VARCHAR(60) PRIMARY KEY) CHARSET utf8mb4;
INSERT INTO `+"`<b>\"t`"+` VALUES ('TEXT'), ('it''s'), ('张三');
A: BEGIN;
A: SELECT name FROM `+"`<b>\"t`"+` WHERE name = 'TEXT' FOR UPDATE;
B: INSERT INTO `+"`<b>\"t`"+` VALUES ('TEXT');
`, "TEXT", awkward)

func requireTextStaysText(p tab) {
	p.press(kb.End, 1)
	assert.Equal(p, awkward, p.text("#intro"))
	assert.Equal(p, awkward, p.text(".rows td"))
	assert.Contains(p, p.texts(".step code")[1], awkward)
	assert.Equal(p, "'"+awkward+"'", p.texts(".line .key")[0])
	assert.Equal(p, `<b>"t.PRIMARY`, p.text("figcaption b"))
	assert.Contains(p, p.text("#graph li"), awkward)
	require.Zero(p, evaluate[int](p, `document.querySelectorAll("img").length`))
}

func TestTextStaysText(t *testing.T) {
	requireTextStaysText(written(t, "run", file(t, awkwardScript)))
}

func TestPagesFitEveryScreen(t *testing.T) {
	var rows []string
	for id := range 2000 {
		rows = append(rows, fmt.Sprintf("(%d)", 10*id))
	}
	large := "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES " + strings.Join(rows, ",") + `;
		checkout: BEGIN; checkout: SELECT COUNT(*) FROM t WHERE id BETWEEN 500 AND 9000 FOR UPDATE;
		nightly_report: INSERT INTO t VALUES (1005);`
	for name, c := range map[string]struct {
		open  func(*testing.T) tab
		steps int
	}{
		"cycle":    {func(t *testing.T) tab { return written(t, "run", lesson("three-way-cycle")) }, 9},
		"indexes":  {func(t *testing.T) tab { return written(t, "run", lesson("update-by-each-path")) }, 5},
		"metadata": {func(t *testing.T) tab { return written(t, "run", lesson("alter-blocks-every-reader")) }, 4},
		"awkward":  {func(t *testing.T) tab { return written(t, "run", file(t, awkwardScript)) }, 3},
		"large":    {func(t *testing.T) tab { return written(t, "run", file(t, large)) }, 3},
		"explanation": {func(t *testing.T) tab {
			return explained(t, lesson("update-by-each-path"), "UPDATE student SET score = 0 WHERE name >= '李四'")
		}, 0},
		"comparison": {func(t *testing.T) tab {
			return explained(t, file(t, large), "DELETE FROM t WHERE id > 500 AND id < 9005", "--compare")
		}, 0},
		"witness": {func(t *testing.T) tab { return written(t, "explore", lesson("one-row-two-indexes")) }, 10},
		"safe":    {func(t *testing.T) tab { return written(t, "explore", lesson("same-order-transfer")) }, 0},
		"editor":  {func(t *testing.T) tab { return served(t) }, 4},
	} {
		t.Run(name, func(t *testing.T) {
			p := c.open(t)
			p.press(kb.ArrowRight, c.steps)
			backgrounds := map[string]bool{}
			for _, width := range []int64{1280, 375} {
				for _, scheme := range []string{"light", "dark"} {
					p.resize(width, 800, scheme)
					p.press(kb.ArrowLeft, 1)
					p.press(kb.ArrowRight, 1)
					assert.LessOrEqual(t, evaluate[int64](p, "document.documentElement.scrollWidth"), width)
					backgrounds[evaluate[string](p, "getComputedStyle(document.body).backgroundColor")] = true
					p.keepPicture(fmt.Sprint(name, "-", width, "-", scheme))
				}
			}
			assert.Len(t, backgrounds, 2)
		})
	}
}

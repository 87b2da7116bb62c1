package browser

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (p tab) submit(button, script string) {
	p.Helper()
	p.enter("#script", script)
	p.click(button)
	p.awaitAnswer()
}

func (p tab) choose(lesson string) {
	p.Helper()
	p.enter("#lesson", lesson)
	p.awaitAnswer()
}

func TestEveryLessonPlaysToItsEnd(t *testing.T) {
	p := served(t)
	lessons := evaluate[[]string](p, `[...document.querySelectorAll("#lesson option")].map(e => e.value)`)
	require.NotEmpty(t, lessons)
	for _, lesson := range lessons {
		p.choose(lesson)
		require.Empty(t, p.texts("#problem"), lesson)
		position := evaluate[string](p, `{
			const [fine, next] = ["#fine", "#next"].map(s => document.querySelector(s));
			fine.click();
			while (next.ariaDisabled !== "true") next.click();
			document.querySelector("#position").textContent }`)
		assert.Regexp(t, `^Step \d+ of \d+$`, position, lesson)
		assert.Empty(t, p.texts(".step.later"), lesson)
	}
}

func TestExploreButton(t *testing.T) {
	p := served(t, "--timeout", "1m")
	for lesson, verdict := range map[string]string{"check-then-insert": "Some order deadlocks", "same-order-transfer": "Safe: "} {
		p.choose(lesson)
		assert.Empty(t, p.texts("#findings .remark"))
		p.click("#explore")
		p.awaitAnswer()
		assert.Contains(t, p.text("#findings"), verdict)
	}
}

func TestEditedTextStaysText(t *testing.T) {
	p := served(t)
	p.submit("#run", awkwardScript)
	requireTextStaysText(p)
}

func TestMistakeIsSelectedInTheEditor(t *testing.T) {
	p := served(t)
	p.submit("#run", "A: BEGIN;\nCOMMIT;\nB: BEGIN;")
	assert.Contains(t, p.text("#problem"), "Line 2: ")
	assert.Empty(t, p.texts("#play"))
	assert.Equal(t, "COMMIT;", evaluate[string](p, `{ const e = document.activeElement; e.value.slice(e.selectionStart, e.selectionEnd) }`))

	p.submit("#run", "A: BEGIN;")
	assert.Empty(t, p.texts("#problem"))
	assert.Equal(t, []string{"BEGIN"}, p.texts(".step"))
}

func TestArrowKeysBelongToTheEditorWhileItIsUsed(t *testing.T) {
	p := served(t)
	p.click("#script")
	p.press(kb.ArrowRight, 2)
	assert.Equal(t, "Start", p.text("#position"))
}

func TestEditsOutliveALookAtAnotherLesson(t *testing.T) {
	p := served(t)
	p.enter("#script", "mine: BEGIN;")
	p.choose("lock-tables")
	p.choose("range-for-update")
	assert.Equal(t, []string{"mine"}, p.texts(".head .badge"))
}

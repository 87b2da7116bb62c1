package report

import (
	"github.com/nextkey/nextkey/internal/phrase"
	"github.com/nextkey/nextkey/internal/realserver"
	"github.com/nextkey/nextkey/scenario"
)

// Verdict writes how a real server and the model compare.
func (p Printer) Verdict(name, release string, s *scenario.Scenario, v realserver.Verdict) {
	name, release = plain(name), plain(release)
	switch {
	case v.Difference != nil:
		step := s.Steps[v.Step]
		p.line("%s:%d: %s from MySQL %s at %s: %s", name, step.Line, red("differs"), release, step.Session, plain(step.SQL))
		var rows [][]string
		for _, fact := range v.Server {
			rows = append(rows, []string{"MySQL only", plain(fact)})
		}
		for _, fact := range v.Model {
			rows = append(rows, []string{"nextkey only", plain(fact)})
		}
		p.columns(rows)
	case v.Compared < len(s.Steps):
		p.line("%s: %s with MySQL %s for %s. Line %d sets several sessions running at once, so a server can go either way from there.",
			name, green("agrees"), release, phrase.Count(v.Compared, "step"), s.Steps[v.Compared].Line)
	default:
		p.line("%s: %s with MySQL %s in all %s", name, green("agrees"), release, phrase.Count(v.Compared, "step"))
	}
}

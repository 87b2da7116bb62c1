package parse

import (
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
)

// words parses the statements that are little more than keywords. TiDB's parser
// rejects several forms of them and drops WITH CONSISTENT SNAPSHOT.
type words struct {
	sql    string
	tokens []Token
}

// take moves past these words, separated by single spaces, if they come next.
func (w *words) take(phrase string) bool {
	at := 0
	for word := range strings.SplitSeq(phrase, " ") {
		if at >= len(w.tokens) || !w.tokens[at].Is(word) {
			return false
		}
		at++
	}
	w.tokens = w.tokens[at:]
	return true
}

func (w *words) expect(ok bool) {
	if ok {
		return
	}
	offset := len(w.sql)
	if len(w.tokens) > 0 {
		offset = w.tokens[0].Offset
	}
	panic(failure{syntaxError(w.sql, offset)})
}

func (w *words) name() string {
	w.expect(len(w.tokens) > 0 && (w.tokens[0].Kind == Word || w.tokens[0].Kind == Quoted))
	name := w.tokens[0].name()
	w.tokens = w.tokens[1:]
	return name
}

func (w *words) table() ast.Name {
	name := w.name()
	if w.take(".") {
		return ast.Name{Database: name, Table: w.name()}
	}
	return ast.Name{Table: name}
}

// statement returns nil if the text is for the parser.
func (w *words) statement() ast.Statement {
	if len(w.tokens) == 0 {
		return &ast.Nothing{}
	}
	var s ast.Statement
	switch first := strings.ToUpper(w.tokens[0].Text); {
	case first == "SELECT", first == "UPDATE", first == "INSERT":
		return nil
	case w.take("BEGIN"):
		w.take("WORK")
		s = &ast.Begin{}
	case w.take("START TRANSACTION"):
		s = w.start()
	case w.take("COMMIT"), w.take("ROLLBACK"):
		s = w.end(first == "COMMIT")
	case w.take("SAVEPOINT"), w.take("RELEASE SAVEPOINT"):
		s = &ast.Savepoint{Name: w.name(), Release: first == "RELEASE"}
	case w.take("SET TRANSACTION"):
		s = w.characteristics(ast.NextTransaction)
	case w.take("SET SESSION TRANSACTION"), w.take("SET LOCAL TRANSACTION"):
		s = w.characteristics(ast.Session)
	case w.take("SET GLOBAL TRANSACTION"):
		s = w.characteristics(ast.Global)
	case w.take("LOCK TABLES"), w.take("LOCK TABLE"):
		s = w.lockTables()
	case w.take("UNLOCK TABLES"), w.take("UNLOCK TABLE"):
		s = &ast.UnlockTables{}
	case w.take("FLUSH TABLES WITH READ LOCK"):
		s = &ast.FlushWithReadLock{}
	case w.take("SHOW ENGINE INNODB STATUS"):
		s = &ast.Show{What: "engine innodb status"}
	case isRoutine(w.tokens):
		return w.routine()
	case slices.Contains(refusedStatements, first):
		panic(refuse("%s", strings.TrimSpace(w.sql[w.tokens[0].Offset:w.tokens[min(1, len(w.tokens)-1)].EndOffset()])))
	default:
		return nil
	}
	w.expect(len(w.tokens) == 0)
	return s
}

var refusedStatements = []string{
	"XA", "LOAD", "CALL", "HANDLER", "PREPARE", "EXECUTE", "DEALLOCATE", "FLUSH", "LOCK", "OPTIMIZE", "REPAIR", "CHECK", "CHECKSUM",
	"GRANT", "REVOKE", "IMPORT", "INSTALL", "CHANGE", "RESET", "PURGE", "SIGNAL", "GET",
}

func (w *words) start() ast.Statement {
	s := &ast.Begin{}
	for more := len(w.tokens) > 0; more; more = w.take(",") {
		switch {
		case w.take("WITH CONSISTENT SNAPSHOT"):
			s.Snapshot = true
		case w.take("READ ONLY"):
			s.ReadOnly = true
		default:
			w.expect(w.take("READ WRITE"))
			s.ReadWrite = true
		}
	}
	return s
}

func (w *words) end(commit bool) ast.Statement {
	if w.take("WORK"); !commit && (w.take("TO SAVEPOINT") || w.take("TO")) {
		return &ast.Savepoint{Name: w.name(), Rollback: true}
	}
	s := &ast.End{Commit: commit, Chain: !w.take("AND NO CHAIN") && w.take("AND CHAIN")}
	if !w.take("NO RELEASE") && w.take("RELEASE") {
		panic(refuse("RELEASE after COMMIT or ROLLBACK"))
	}
	return s
}

func (w *words) characteristics(scope ast.Scope) ast.Statement {
	s := &ast.Set{}
	set := func(name, value string) {
		s.Settings = append(s.Settings, ast.Setting{Variable: ast.Variable{Name: name, Scope: scope}, Value: &ast.Literal{Value: index.Text(value)}})
	}
	for more := true; more; more = w.take(",") {
		switch {
		case w.take("READ ONLY"):
			set("transaction_read_only", "ON")
		case w.take("READ WRITE"):
			set("transaction_read_only", "OFF")
		default:
			w.expect(w.take("ISOLATION LEVEL"))
			levels := []string{"READ UNCOMMITTED", "READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"}
			level := slices.IndexFunc(levels, w.take)
			w.expect(level >= 0)
			set("transaction_isolation", strings.ReplaceAll(levels[level], " ", "-"))
		}
	}
	return s
}

func (w *words) lockTables() ast.Statement {
	s := &ast.LockTables{}
	for more := true; more; more = w.take(",") {
		lock := ast.TableLock{Name: w.table()}
		mode := func() bool {
			lock.Write = w.take("WRITE") || w.take("LOW_PRIORITY WRITE")
			return lock.Write || w.take("READ LOCAL") || w.take("READ")
		}
		if lock.Alias = lock.Name.Table; !mode() {
			w.take("AS")
			lock.Alias = w.name()
			w.expect(mode())
		}
		s.Tables = append(s.Tables, lock)
	}
	return s
}

// routineAt returns where a CREATE or DROP says that it is about a view or a stored program, or -1.
func routineAt(tokens []Token) int {
	if len(tokens) == 0 || !tokens[0].Is("CREATE") && !tokens[0].Is("DROP") {
		return -1
	}
	for i, t := range tokens[:min(len(tokens), 20)] {
		switch word := strings.ToUpper(t.Text); word {
		case "TABLE", "INDEX", "DATABASE", "SCHEMA":
			return -1
		case "TRIGGER", "PROCEDURE", "FUNCTION", "EVENT", "VIEW":
			if word == "VIEW" && tokens[0].Is("DROP") {
				return -1
			}
			return i
		}
	}
	return -1
}

func isRoutine(tokens []Token) bool { return routineAt(tokens) >= 0 }

// routine reads as much of a view or a stored program as it takes to refuse its use later.
func (w *words) routine() ast.Statement {
	creates := w.tokens[0].Is("CREATE")
	w.tokens = w.tokens[routineAt(w.tokens):]
	switch {
	case w.take("VIEW"):
		return &ast.CreateView{Name: w.table()}
	case creates && w.take("TRIGGER"):
		w.take("IF NOT EXISTS")
		s := &ast.CreateTrigger{Name: w.table().Table}
		w.expect(w.take("BEFORE") || w.take("AFTER"))
		s.Event = strings.ToUpper(w.name())
		w.expect(w.take("ON"))
		s.Table = w.table()
		return s
	}
	return &ast.Nothing{}
}

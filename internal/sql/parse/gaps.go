package parse

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/txn"
)

// gaps is a statement rewritten into what TiDB's parser reads faithfully, and what was taken out of it.
type gaps struct {
	text         string
	params       []int // the offsets of the question marks in text
	alias        string
	aliasColumns []string
	into         []string
	locks        [][]ast.LockClause // FOR UPDATE OF `n` stands for locks[n]
}

// What the parser carries through in the place of something that it lacks.
const (
	invisibleComment = "invisible\x01"
	nextTransaction  = "next_"
	defaultFunction  = "default_expression"
)

type rewriter struct {
	gaps
	words
	out         strings.Builder
	written     int // how much of the SQL is dealt with
	depth       int
	listsValues bool // an INSERT has VALUES or SET, not a query
	selects     bool
	indexes     bool    // it is CREATE INDEX, whose list is not one of columns
	item        []Token // the tokens from the start of the present column or key of CREATE or ALTER
}

func closeGaps(sql string, tokens []Token) gaps {
	r := &rewriter{words: words{sql, tokens}}
	r.out.Grow(len(sql))
	r.indexes = slices.ContainsFunc(tokens[:min(3, len(tokens))], func(t Token) bool { return t.Is("INDEX") })
	inserts, defines := tokens[0].Is("INSERT"), tokens[0].Is("CREATE") || tokens[0].Is("ALTER")
	for len(r.tokens) > 0 {
		t, rest := r.tokens[0], r.tokens
		r.space(t)
		switch {
		case t.Kind == Hint:
			r.tokens = rest[1:]
			r.out.WriteString(rewriteHints(t.Text))
		case t.Kind == Number && len(t.Text) > 66 && !strings.ContainsAny(t.Text, "eE"): // too long for a DECIMAL
			r.tokens = rest[1:]
			r.out.WriteString(t.Text + "e0")
		case tokens[0].Is("SET") && (r.take("@ @ transaction_isolation =") || r.take("@ @ transaction_read_only =")):
			r.out.WriteString(nextTransaction + rest[2].Text + " =") // the parser cannot tell it from @@SESSION.
		case t.Kind == Word && (r.lockClauses() || r.intoVariables() || inserts && r.rowAlias() || defines && r.definition()):
		default:
			r.copy()
		}
		r.written = rest[len(rest)-len(r.tokens)-1].EndOffset()
	}
	r.text = r.out.String()
	return r.gaps
}

// space writes what stands before a token, with comments left out but lines kept.
func (r *rewriter) space(t Token) {
	if between := r.sql[r.written:t.Offset]; strings.TrimSpace(between) == "" {
		r.out.WriteString(between)
	} else {
		r.out.WriteString(" " + strings.Repeat("\n", strings.Count(between, "\n")))
	}
}

func (r *rewriter) copy() {
	t := r.tokens[0]
	r.tokens = r.tokens[1:]
	switch {
	case t.Kind != Sign:
		if t.Is("ADD") || t.Is("MODIFY") || t.Is("COLUMN") {
			r.item = r.tokens
		}
		r.selects = r.selects || t.Is("SELECT")
		r.listsValues = r.listsValues || !r.selects && (t.Is("VALUES") || t.Is("VALUE") || t.Is("SET"))
	case t.Text == "?":
		r.params = append(r.params, r.out.Len())
	case t.Text == ")":
		r.depth--
	case t.Text == "(":
		if r.depth++; r.depth == 1 && r.item == nil && !r.indexes {
			r.item = r.tokens
		}
	case t.Text == "," && r.depth <= 1 && !r.indexes:
		r.item = r.tokens
	}
	r.out.WriteString(t.Text)
}

// lockClauses takes out the locking clauses of a SELECT, since the parser reads only one.
func (r *rewriter) lockClauses() bool {
	var clauses []ast.LockClause
	for {
		clause := ast.LockClause{Lock: txn.ForShare}
		if r.take("FOR UPDATE") {
			clause.Lock = txn.ForUpdate
		} else if !r.take("FOR SHARE") && !r.take("LOCK IN SHARE MODE") {
			break
		}
		for more := r.take("OF"); more; more = r.take(",") {
			clause.Of = append(clause.Of, r.table().Table)
		}
		if r.take("NOWAIT") {
			clause.IfLocked = txn.NoWait
		} else if r.take("SKIP LOCKED") {
			clause.IfLocked = txn.SkipLocked
		}
		clauses = append(clauses, clause)
	}
	if clauses != nil {
		fmt.Fprintf(&r.out, "FOR UPDATE OF `%d`", len(r.locks))
		r.locks = append(r.locks, clauses)
	}
	return clauses != nil
}

func (r *rewriter) intoVariables() bool {
	for more := r.take("INTO @"); more; more = r.take(", @") {
		r.into = append(r.into, r.name())
		if len(r.tokens) == 0 || !r.tokens[0].Is(",") {
			return true
		}
	}
	return false
}

// rowAlias takes out the AS new of INSERT ... VALUES (...) AS new (a, b) ON DUPLICATE KEY UPDATE.
func (r *rewriter) rowAlias() bool {
	if r.depth > 0 || !r.tokens[0].Is("AS") || !r.listsValues {
		return false
	}
	r.take("AS")
	r.alias = r.name()
	if r.take("(") {
		for more := true; more; more = r.take(",") {
			r.aliasColumns = append(r.aliasColumns, r.name())
		}
		r.expect(r.take(")"))
	}
	return true
}

var (
	spatialTypes = []string{"GEOMETRY", "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON", "GEOMCOLLECTION", "GEOMETRYCOLLECTION"}
	keyWords     = []string{"KEY", "INDEX", "UNIQUE", "PRIMARY", "CONSTRAINT", "FULLTEXT", "SPATIAL", "FOREIGN", "CHECK", "ALTER"}
)

// definition rewrites what the parser lacks in CREATE TABLE and ALTER TABLE.
func (r *rewriter) definition() bool {
	rest, position := r.tokens, len(r.item)-len(r.tokens)
	inColumn := position > 0 && !slices.ContainsFunc(keyWords, r.item[0].Is) && !r.item[0].Is("(")
	switch {
	case r.take("DEFAULT ("):
		r.out.WriteString("DEFAULT (" + defaultFunction + "(")
		r.written = rest[1].EndOffset()
		for outside := r.depth; len(r.tokens) > 0 && (r.depth > outside || !r.tokens[0].Is(")")); {
			r.space(r.tokens[0])
			r.written = r.tokens[0].EndOffset()
			item := r.item
			r.copy()
			r.item = item
		}
		r.expect(r.take(")"))
		r.out.WriteString("))")
	case r.take("SPATIAL KEY"), r.take("SPATIAL INDEX"):
		r.out.WriteString("FULLTEXT KEY")
	case !inColumn:
		return false
	case position == 1 && slices.ContainsFunc(spatialTypes, r.take):
		r.out.WriteString("LONGBLOB")
	case r.take("SRID"):
		r.tokens = r.tokens[min(1, len(r.tokens)):]
	case position > 1 && r.depth <= 1 && r.take("INVISIBLE"):
		r.out.WriteString("COMMENT '" + invisibleComment + "'")
	default:
		return position > 1 && r.depth <= 1 && r.take("VISIBLE")
	}
	return true
}

var hintPattern = regexp.MustCompile(`(\w+)\s*\(((?:[^()])*)\)`)

// rewriteHints gives index hints the names that the parser keeps, and refuses hints that could change a plan.
func rewriteHints(comment string) string {
	var kept []string
	for _, m := range hintPattern.FindAllStringSubmatch(comment, -1) {
		names := strings.Fields(strings.ReplaceAll(m[2], ",", " "))
		for i, name := range names {
			names[i] = "`" + strings.Trim(name, "`") + "`"
		}
		switch hint := strings.ToUpper(m[1]); {
		case hint == "QB_NAME" || hint == "RESOURCE_GROUP":
		case hint == "INDEX" && len(names) > 0 && !strings.Contains(m[2], "@"):
			kept = append(kept, "USE_INDEX("+strings.Join(names, ",")+")")
		case hint == "NO_INDEX" && len(names) > 0 && !strings.Contains(m[2], "@"):
			kept = append(kept, "IGNORE_INDEX("+strings.Join(names, ",")+")")
		default:
			panic(refuse("the optimizer hint %s", m[0]))
		}
	}
	if kept == nil {
		return " "
	}
	return "/*+ " + strings.Join(kept, " ") + " */"
}

package deadlocklog

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ErrNoDeadlock is returned for a text without a report.
var ErrNoDeadlock = errors.New(`no deadlock found: expected the lines from "*** (1) TRANSACTION:" on, of SHOW ENGINE INNODB STATUS or an error log`)

// Parse returns the deadlocks in a text, in its order. Lines that belong to no report are passed over.
func Parse(text string) ([]Deadlock, error) {
	p := &parser{}
	for number, line := range pastedLines(text) {
		p.number = number
		p.read(line)
	}
	if p.finish(); p.done == nil {
		return nil, ErrNoDeadlock
	}
	return p.done, nil
}

// A section is what follows a heading, and is named by it.
type section string

const (
	outside     section = ""
	transaction section = "TRANSACTION:"
	holds       section = "HOLDS THE LOCK"
	waits       section = "WAITING FOR THIS LOCK"
	conflicts   section = "CONFLICTING WITH"
	rollback    section = "WE ROLL BACK TRANSACTION"
)

// Lines are matched wherever they begin, since anything may have been put before them.
var (
	headingLine = regexp.MustCompile(`^[^']*?(?:\\?\*){3} +(?:\((\d{1,4})\) +)?(TRANSACTION:|HOLDS THE LOCK|WAITING FOR THIS LOCK|CONFLICTING WITH|WE ROLL BACK TRANSACTION)(?: +\((\d{1,4})\))?`)
	borderLine  = regexp.MustCompile(`LATEST DETECTED DEADLOCK|Transactions deadlock detected|INNODB MONITOR OUTPUT|^\W*TRANSACTIONS\s*$|LIST OF TRANSACTIONS FOR|---TRANSACTION |TOO DEEP OR LONG SEARCH`)
	noteLine    = regexp.MustCompile(`^[^']*\d:\d\d[^']*\[(?:Note|Warning|ERROR|System)\]|^\s*(?:-{4,}|` + "```" + `)\s*$`)
	timeText    = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]+\d\d?:\d\d:\d\d|^\d{6} +\d\d?:\d\d:\d\d`)
	idLine      = regexp.MustCompile(`TRANSACTION (?:\(0x\w+\)|(\w+)), ACTIVE (?:\(PREPARED\) )?(\d+) sec`)
	weightLine  = regexp.MustCompile(`(\d+) lock struct\(s\)(?:.*undo log entries (\d+))?`)
	threadLine  = regexp.MustCompile(`^(.*?)(?:MySQL|MariaDB) thread id (\d+)`)
	verbLine    = regexp.MustCompile(`(?i)^(\W*?)(?:select|insert|replace|update|delete|with)\s`)
)

type parser struct {
	done    []Deadlock
	number  int // of the line
	time    string
	tooDeep bool

	deadlock  *Deadlock
	section   section
	at        int // the position of the section's transaction
	statement *statement
	locks     lockReader
	conflicts []ownedLock // which MariaDB lists under the waiter
	// unnumbered tells MariaDB's newer layout, which has the whole cycle.
	unnumbered bool
}

// statement gathers the lines of a transaction's SQL.
type statement struct {
	prefix string
	lines  []string
}

func (p *parser) read(line string) {
	// A field shows a user's data, which may look like anything.
	if p.section != outside && p.section != transaction && p.locks.readField(line) {
		return
	}
	if strings.Contains(line, "*") {
		if m := headingLine.FindStringSubmatch(line); m != nil {
			p.heading(line, section(m[2]), number(m[1]+m[3]))
			return
		}
	}
	if (p.statement == nil || !strings.Contains(line, "'")) && mayBeBorder(line) && borderLine.MatchString(line) {
		p.finish()
		p.time, p.tooDeep = "", strings.Contains(line, "TOO DEEP")
	}
	switch p.section {
	case outside:
		p.noteTime(line)
	case transaction:
		p.readTransaction(line)
	default:
		p.locks.read(line)
	}
}

// mayBeBorder spares most lines of a long log the pattern.
func mayBeBorder(line string) bool {
	return slices.ContainsFunc([]string{"DEADLOCK", "deadlock", "MONITOR", "TRANSACTION", "TOO DEEP"}, func(word string) bool { return strings.Contains(line, word) })
}

func (p *parser) noteTime(line string) {
	if time := timeText.FindString(line); time != "" {
		p.time = strings.NewReplacer("T", " ", "  ", " 0").Replace(time)
	}
}

func (p *parser) heading(line string, s section, number int) {
	p.endSection(true)
	if s == rollback {
		if p.deadlock != nil && p.deadlock.TooDeep {
			number = 1
		}
		if p.deadlock != nil && p.reach(number) {
			p.deadlock.Victim = number
		}
		p.finish()
		return
	}
	if p.deadlock != nil && number > 0 && (number <= p.at || number == p.at+1 && s == transaction) {
		p.finish() // the report before was cut short
	}
	if p.deadlock == nil {
		if number == 0 && s != transaction {
			return
		}
		p.noteTime(line)
		p.deadlock, p.at = &Deadlock{Line: p.number, Time: p.time, TooDeep: p.tooDeep}, 0
	}
	if number == 0 && s == transaction {
		number = len(p.deadlock.Transactions) + 1
	} else if number == 0 {
		number, p.unnumbered = p.at+1, true
	}
	if p.reach(number) {
		p.section, p.at = s, number-1
	}
}

// reach makes room for the transaction of that number, unless it is implausibly far on.
func (p *parser) reach(number int) bool {
	const mostMissing = 8
	if number < 1 || number > len(p.deadlock.Transactions)+mostMissing {
		return false
	}
	for len(p.deadlock.Transactions) < number {
		p.deadlock.Transactions = append(p.deadlock.Transactions, Transaction{Holds: []Lock{}})
	}
	return true
}

func (p *parser) readTransaction(line string) {
	t := &p.deadlock.Transactions[p.at]
	if p.statement != nil {
		if line = withoutPrefix(line, p.statement.prefix); noteLine.MatchString(line) || strings.HasPrefix(line, "RECORD LOCKS") {
			p.endSection(true)
		} else if !strings.HasPrefix(line, "Trx read view will not see") {
			p.statement.lines = append(p.statement.lines, line)
		}
	} else if m := idLine.FindStringSubmatch(line); m != nil {
		t.ID, t.Seconds = m[1], number(m[2])
	} else if m := weightLine.FindStringSubmatch(line); m != nil {
		t.LockObjects, t.UndoRecords = number(m[1]), number(m[2])
	} else if m := threadLine.FindStringSubmatch(line); m != nil {
		t.Thread, p.statement = m[2], &statement{prefix: m[1]}
	} else if m := verbLine.FindStringSubmatch(line); m != nil { // the thread's line, which names a host and a user, was taken out
		p.statement = &statement{m[1], []string{line[len(m[1]):]}}
	}
}

// endSection files what the section had. It is whole if the report goes on after it.
func (p *parser) endSection(whole bool) {
	if p.section == outside {
		return
	}
	t := &p.deadlock.Transactions[p.at]
	if p.statement != nil {
		t.SQL = strings.TrimSpace(strings.Join(p.statement.lines, "\n"))
		t.SQLCut = t.SQL != "" && (!whole || cutByServer(t.SQL))
	}
	for _, l := range p.locks.end(whole) {
		switch p.section {
		case waits:
			l.Waiting, t.WaitsFor = true, &l.Lock
		case holds:
			t.Holds = append(t.Holds, l.Lock)
		default:
			l.waiter = p.at
			p.conflicts = append(p.conflicts, l)
		}
	}
	p.section, p.statement = outside, nil
}

// cutByServer reports whether a statement is about as long as a report has room for: 1 or 3 KB, with the thread's line.
func cutByServer(sql string) bool {
	return 860 <= len(sql) && len(sql) <= 1024 || 2900 <= len(sql) && len(sql) <= 3000
}

func (p *parser) finish() {
	if p.deadlock == nil {
		return
	}
	p.endSection(false)
	d := p.deadlock
	d.giveToOwners(p.conflicts)
	d.omitsRequests = p.conflicts != nil && d.Victim > 0
	if slices.ContainsFunc(d.Transactions, func(t Transaction) bool { return t.SQL != "" || t.ID != "" }) || len(d.locks()) > 0 {
		d.Partial = len(d.Transactions) < 2 || !p.unnumbered && len(d.Transactions[0].Holds) == 0 || d.Victim == 0 && !d.closes()
		p.done = append(p.done, *d)
	}
	*p = parser{done: p.done, number: p.number}
}

// closes reports whether the last transaction is seen to wait for the first.
func (d Deadlock) closes() bool { return d.Blocker(len(d.Transactions)-1) != nil }

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

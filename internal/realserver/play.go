package realserver

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/scenario"
)

// player plays one scenario once.
type player struct {
	*Server
	fence
	ctx      context.Context
	monitor  *sql.Conn
	guard    *sql.Conn // its snapshot keeps purge from running in the middle of a step
	sessions []*session
}

type session struct {
	name, id, thread string
	conn             *sql.Conn
	pending          chan ending // nil while idle
}

// longestWait is above InnoDB's timeout. That of metadata locks is a year.
const longestWait = time.Minute

var errEndlessWait = errors.New("this step's session would first have to wait for over a minute; set a shorter lock_wait_timeout")

type ending struct {
	scenario.Outcome
	err error
}

func (s *Server) play(ctx context.Context, script *scenario.Scenario, model simulation) (frames []scenario.Frame, err error) {
	p := &player{Server: s, ctx: ctx}
	if p.fence, err = s.newFence(ctx); err != nil {
		return nil, err
	}
	setup, steps, err := p.confineAll(script)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(model.frames, func(f scenario.Frame) bool { return f.Waited > longestWait.Seconds() }); i >= 0 {
		return nil, &nextkey.LineError{Line: steps[i].Line, Err: errEndlessWait}
	}
	if _, err := s.db.ExecContext(ctx, "CREATE DATABASE "+p.database); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, p.close()) }()
	if err := p.load(setup); err != nil {
		return nil, err
	}
	for i, step := range steps {
		frame, err := p.step(step, model.purges[i])
		if err != nil {
			return nil, &nextkey.LineError{Line: step.Line, Err: err}
		}
		frame.SQL = script.Steps[i].SQL
		frames = append(frames, frame)
	}
	renumberRows(frames, model.frames)
	return frames, nil
}

// confineAll checks the whole script before any of it is sent.
func (p *player) confineAll(script *scenario.Scenario) (setup, steps []scenario.Step, err error) {
	for piece := range parse.Split(script.Setup) {
		if piece.SQL != "" {
			setup = append(setup, scenario.Step{SQL: piece.SQL, Line: piece.Line})
		}
	}
	all := slices.Concat(setup, script.Steps)
	for i := range all {
		if all[i].SQL == "" {
			err = errors.New("a real server cannot be made to follow a directive")
		} else if all[i].SQL, err = p.confine(all[i].SQL); all[i].SQL == "" {
			all[i].SQL = "DO 0"
		}
		if err != nil {
			return nil, nil, &nextkey.LineError{Line: all[i].Line, Err: err}
		}
	}
	return all[:len(setup)], all[len(setup):], nil
}

// connect opens a session with MySQL's default settings, whatever the server's are.
func (p *player) connect(name string) (*session, error) {
	conn, err := p.db.Conn(p.ctx)
	if err != nil {
		return nil, err
	}
	s := &session{name: name, conn: conn}
	p.sessions = append(p.sessions, s)
	return s, errors.Join(
		conn.QueryRowContext(p.ctx, "SELECT CONNECTION_ID(), PS_CURRENT_THREAD_ID()").Scan(&s.id, &s.thread),
		p.exec(conn, "USE "+p.database),
		p.exec(conn, `SET autocommit = 1, transaction_isolation = 'REPEATABLE-READ', innodb_lock_wait_timeout = 50, time_zone = '+00:00',
			sql_mode = 'ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION'`))
}

func (p *player) exec(conn *sql.Conn, statement string) error {
	_, err := conn.ExecContext(p.ctx, statement)
	return err
}

func (p *player) load(setup []scenario.Step) error {
	var own [3]*session
	for i := range own {
		var err error
		if own[i], err = p.connect(""); err != nil {
			return err
		}
	}
	p.monitor, p.guard = own[0].conn, own[1].conn
	for _, statement := range setup {
		if err := p.exec(own[2].conn, statement.SQL); err != nil {
			return &nextkey.LineError{Line: statement.Line, Err: err}
		}
	}
	err := own[2].conn.Close()
	tables, other := table(p.ctx, p.monitor, "SHOW TABLES")
	for _, name := range tables {
		err = errors.Join(err, p.exec(p.monitor, "ANALYZE TABLE "+catalog.Quote("", name[0])))
	}
	return errors.Join(err, other)
}

func (p *player) step(step scenario.Step, purges bool) (frame scenario.Frame, err error) {
	at := slices.IndexFunc(p.sessions, func(s *session) bool { return s.name == step.Session })
	if at < 0 {
		if _, err := p.connect(step.Session); err != nil {
			return frame, err
		}
		at = len(p.sessions) - 1
	}
	s := p.sessions[at]
	var ended []scenario.Resumed
	for since := time.Now(); s.pending != nil && err == nil; { // it still waits, so time passes
		if _, err = p.settle(&ended); time.Since(since) > longestWait {
			return frame, errEndlessWait
		}
	}
	earlier := len(ended)
	mark, _, other := p.purgeProgress()
	if err = errors.Join(err, other, p.exec(p.guard, "START TRANSACTION WITH CONSISTENT SNAPSHOT")); err != nil {
		return frame, err
	}
	s.pending = make(chan ending, 1)
	go func(done chan<- ending) { done <- p.execute(s.conn, step.SQL) }(s.pending)
	if frame, err = p.settle(&ended); err == nil {
		err = p.exec(p.guard, "COMMIT")
	}
	if err == nil && purges {
		if err = p.awaitPurge(mark); err == nil {
			frame, err = p.settle(&ended)
		}
	}
	frame.Session, frame.Outcome = step.Session, scenario.Outcome{Status: "waiting"}
	for i, end := range ended {
		if end.Session == s.name && i >= earlier {
			frame.Outcome = end.Outcome
		} else {
			frame.Resumed = append(frame.Resumed, end)
		}
	}
	return frame, err
}

func (p *player) execute(conn *sql.Conn, statement string) (end ending) {
	if end.Status = "ok"; scenario.ChangesRows(statement) {
		var result sql.Result
		if result, end.err = conn.ExecContext(p.ctx, statement); end.err == nil {
			end.Affected, end.err = result.RowsAffected()
		}
	} else {
		end.Rows, end.err = Query(p.ctx, conn, statement)
	}
	if e, ok := errors.AsType[*mysql.MySQLError](end.err); ok {
		return ending{Outcome: scenario.Outcome{Status: "error", Error: int(e.Number), Message: e.Message}}
	}
	return end
}

// settle waits until each session is idle or has been waiting for the same lock for a while.
func (p *player) settle(ended *[]scenario.Resumed) (last scenario.Frame, _ error) {
	const pause, calm = time.Millisecond, 30 * time.Millisecond
	for since := time.Now(); ; time.Sleep(pause) {
		busy := 0
		for _, s := range p.sessions {
			select {
			case end := <-s.pending:
				if end.err != nil {
					return last, end.err
				}
				s.pending, since, *ended = nil, time.Now(), append(*ended, scenario.Resumed{Session: s.name, Outcome: end.Outcome})
			default:
				if s.pending != nil {
					busy++
				}
			}
		}
		now, waiting, err := p.look()
		if waiting != busy || !reflect.DeepEqual(now, last) {
			since = time.Now()
		}
		if last = now; err != nil || busy == waiting && (busy == 0 || time.Since(since) > calm) {
			return last, err
		}
	}
}

var purgeState = regexp.MustCompile(`Purge done for trx's n:o < (\d+) undo n:o < \d+ state: (running but idle)?`)

func (p *player) purgeProgress() (mark string, idle bool, _ error) {
	rows, err := table(p.ctx, p.monitor, "SHOW ENGINE INNODB STATUS")
	if err != nil {
		return "", false, err
	}
	if m := purgeState.FindStringSubmatch(rows[0][2]); m != nil {
		return m[1], m[2] != "", nil
	}
	return "", false, nil
}

// awaitPurge waits for a round of purge, which a quiet server starts within a second or so.
func (p *player) awaitPurge(before string) error {
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if mark, idle, err := p.purgeProgress(); err != nil || mark != before && idle {
			return err
		}
	}
	return nil
}

// close ends the player's own connections and drops its database, even if it was cancelled.
func (p *player) close() error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.ctx), time.Minute)
	defer cancel()
	for _, s := range p.sessions {
		if s.pending != nil {
			_, _ = p.db.ExecContext(ctx, "KILL "+s.id)
			<-s.pending
		}
		_ = s.conn.Close()
	}
	if _, err := p.db.ExecContext(ctx, "DROP DATABASE "+p.database); err != nil {
		return fmt.Errorf("the database %s is left on the server: %w", p.database, err)
	}
	return nil
}

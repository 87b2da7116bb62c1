package wire

import (
	"errors"
	"fmt"

	"github.com/go-mysql-org/go-mysql/mysql"
	protocol "github.com/go-mysql-org/go-mysql/server"
	"github.com/go-mysql-org/go-mysql/stmt"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

// client handles the commands of one connection.
type client struct {
	conn     *protocol.Conn // nil during the handshake
	session  Session
	several  bool // whether a query may hold several statements
	prepared int
	fields   map[field]*mysql.Field
}

// MySQL's limits on prepared statements.
const (
	maxPrepared = 16382
	maxParams   = 1<<16 - 1
)

func (c *client) UseDB(database string) error {
	result, _ := c.session.Exec("USE "+catalog.Quote("", database), nil)
	return sendable(result.Err)
}

func (c *client) HandleQuery(sql string) (*mysql.Result, error) {
	return c.run(sql, nil, appendTextRow)
}

func (c *client) HandleMultiQuery(query string, more func(*mysql.Result) error) (*mysql.Result, error) {
	if !c.several {
		return c.HandleQuery(query)
	}
	for {
		sql, rest := parse.Cut(query)
		result, err := c.HandleQuery(sql)
		if err != nil || rest == "" {
			return result, err
		}
		if err := more(result); err != nil {
			return nil, err
		}
		query = rest
	}
}

func (c *client) HandleStmtPrepare(sql string) (params, columns int, description any, _ error) {
	p, err := c.session.Prepare(sql)
	switch {
	case err != nil:
		return 0, 0, nil, sendable(err)
	case p.Params > maxParams:
		return 0, 0, nil, mysql.NewDefaultError(mysql.ER_PS_MANY_PARAM)
	case c.prepared == maxPrepared:
		return 0, 0, nil, mysql.NewError(mysql.ER_MAX_PREPARED_STMT_COUNT_REACHED,
			fmt.Sprintf("Can't create more than max_prepared_stmt_count statements (current value: %d)", maxPrepared))
	}
	c.prepared++
	described := &stmt.PreparedStmt{RawColumnFields: make([][]byte, len(p.Columns))}
	for i, f := range c.describe(p.Columns, nil) {
		described.RawColumnFields[i] = f.Data
	}
	return p.Params, len(p.Columns), described, nil
}

func (c *client) HandleStmtExecute(_ any, sql string, sent []any) (*mysql.Result, error) {
	args := make([]any, len(sent))
	for i, arg := range sent {
		var ok bool
		if args[i], ok = argument(arg); !ok {
			return nil, mysql.NewDefaultError(mysql.ER_WRONG_ARGUMENTS, "mysqld_stmt_execute")
		}
	}
	return c.run(sql, args, appendBinaryRow)
}

func (c *client) HandleStmtClose(any) error {
	c.prepared--
	return nil
}

// HandleFieldList serves the mysql client's completion of column names.
func (c *client) HandleFieldList(table, _ string) (fields []*mysql.Field, _ error) {
	p, err := c.session.Prepare("SELECT * FROM " + catalog.Quote("", table))
	for _, f := range c.describe(p.Columns, nil) {
		fields = append(fields, &mysql.Field{Data: append(f.Data[:len(f.Data):len(f.Data)], null)}) // no default value
	}
	return fields, sendable(err)
}

func (c *client) HandleChangeUser(_, database string) error {
	if c.reset(); database == "" {
		return nil
	}
	return c.UseDB(database)
}

func (c *client) HandleOtherCommand(command byte, data []byte) error {
	switch {
	case command == mysql.COM_RESET_CONNECTION:
		c.reset()
		return c.conn.ResetStmts()
	case command == mysql.COM_SET_OPTION && len(data) == 2:
		c.several = data[0] == mysql.MYSQL_OPTION_MULTI_STATEMENTS_ON
		return nil
	}
	return mysql.NewDefaultError(mysql.ER_UNKNOWN_COM_ERROR)
}

func (c *client) reset() {
	c.session.Reset()
	c.tell(State{Autocommit: true})
}

func (c *client) tell(state State) {
	c.conn.UnsetStatus(mysql.SERVER_STATUS_IN_TRANS | mysql.SERVER_STATUS_AUTOCOMMIT)
	if state.InTransaction {
		c.conn.SetStatus(mysql.SERVER_STATUS_IN_TRANS)
	}
	if state.Autocommit {
		c.conn.SetStatus(mysql.SERVER_STATUS_AUTOCOMMIT)
	}
}

func (c *client) run(sql string, args []any, appendRow rowFormat) (*mysql.Result, error) {
	r, state := c.session.Exec(sql, args)
	c.tell(state)
	if r.Err != nil {
		return nil, sendable(r.Err)
	}
	if r.Columns != nil {
		return c.sendRows(r.Columns, r.Rows, appendRow)
	}
	result := &mysql.Result{AffectedRows: uint64(r.Affected), InsertId: r.InsertID}
	if c.conn.HasCapability(mysql.CLIENT_FOUND_ROWS) {
		result.AffectedRows = uint64(max(r.Affected, r.Matched))
	}
	if c.conn.HasCapability(mysql.CLIENT_SESSION_TRACK) && parse.FirstToken(sql).Is("UPDATE") {
		result.StatusMessage = fmt.Sprintf("Rows matched: %d  Changed: %d  Warnings: 0", r.Matched, r.Affected)
	}
	return result, nil
}

// sendable returns an error as the protocol carries it. A refusal is MySQL's "not supported yet".
func sendable(err error) error {
	if e, ok := errors.AsType[*nextkey.Error](err); ok {
		return &mysql.MyError{Code: uint16(e.Number), State: e.SQLState, Message: e.Message}
	} else if errors.Is(err, nextkey.ErrNotModelled) {
		return mysql.NewError(mysql.ER_NOT_SUPPORTED_YET, "nextkey: "+err.Error())
	}
	return err
}

package nextkey

// Prepared describes a statement before it runs.
type Prepared struct {
	// Params counts its question marks.
	Params int
	// Columns are those of its result, if it is a query.
	Columns []Column
}

// Prepare checks a statement against the tables as they are, and describes it. It takes no lock.
func (s *Session) Prepare(sql string) (Prepared, error) {
	params, columns, err := s.inner.Describe(sql)
	p := Prepared{Params: params}
	for _, c := range columns {
		p.Columns = append(p.Columns, Column{c.Name, *c.Type, c.Nullable})
	}
	return p, publicError(err)
}

// Autocommit reports whether the session has autocommit on.
func (s *Session) Autocommit() bool { return s.inner.Autocommit() }

// Database returns the session's current database.
func (s *Session) Database() string { return s.inner.Database() }

// Closed reports whether the session was closed, or ended by KILL.
func (s *Session) Closed() bool { return s.inner.Closed() }

// Release returns what VERSION() gives, such as "8.4.2".
func (db *DB) Release() string { return db.server.Version.Release }

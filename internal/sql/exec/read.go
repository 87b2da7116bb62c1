package exec

import (
	"slices"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/plan"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/txn"
)

// read puts each row of one table that passes its filter into the environment.
func (r *run) read(step *plan.Step, yield func() error) error {
	switch {
	case step.Parts != nil:
		return r.readMerged(step, yield)
	case step.Index == nil:
		return r.readMadeUp(step, yield)
	}
	search, ok := r.search(step, &step.Path)
	if !ok {
		return r.env.Err
	}
	if step.Access == plan.EqRef {
		return r.lookUp(step, search, yield)
	}
	if search.Where = r.condition(step.Source, step.Filter); search.SemiConsistent && r.Change.Joined {
		// The old version is joined, and locks what it joins, before anyone notices that it is old.
		search.Preview = func(row index.Row) error {
			r.env.Rows[step.Source.Slot], r.previewing = row, true
			defer func() { r.previewing = false }()
			return yield()
		}
	}
	cursor := r.Txn().Search(search)
	if step.Source.Outer && len(step.After) > 0 {
		// A row that fails after the join is given back like one that fails before.
		joined := yield
		yield = func() error {
			if holds, err := r.env.Holds(step.After); !holds && err == nil && step.Hash == nil && !step.NotExists {
				cursor.Unlock()
			}
			return joined()
		}
	}
	return r.drain(step.Source, cursor, yield)
}

func (r *run) drain(source *resolve.Source, cursor *txn.Cursor, yield func() error) error {
	for {
		row, err := cursor.Next()
		if row == nil {
			return err
		}
		r.env.Rows[source.Slot] = row
		if err := r.when(nil, yield); err != nil {
			return err
		}
	}
}

func (r *run) readMadeUp(step *plan.Step, yield func() error) error {
	var rows []index.Row
	var err error
	if source := step.Source; source.Derived != nil {
		rows, err = r.materialize(source.Derived)
	} else {
		rows = r.systemRows(source.Table)
	}
	for i := 0; i < len(rows) && err == nil; i++ {
		r.env.Rows[step.Source.Slot] = rows[i]
		err = r.when(step.Filter, yield)
	}
	return err
}

// search returns the engine's search for a path, without the filter, and false if no row can match.
func (r *run) search(step *plan.Step, path *plan.Path) (txn.Search, bool) {
	source := step.Source
	search := txn.Search{
		Index: path.Index, Ranges: path.Ranges, Lock: r.lockingOf(source), IfLocked: source.IfLocked,
		Pushed: r.condition(source, step.Pushed), Covering: step.Covering, SemiConsistent: r.semiConsistent == step,
	}
	if path.Ref == nil {
		return search, true
	}
	values := make([]index.Value, len(path.Ref))
	for i, ref := range path.Ref {
		v, f := ref.Eval(&r.env), &path.Index.Fields()[i]
		var ok bool
		if values[i], ok = plan.StoredKey(&r.env, &source.Table.Columns[f.Column].Type, v); !ok && (!v.IsNull() || !ref.NullSafe) {
			return search, false
		}
	}
	if search.Ranges = []txn.Range{txn.Equal(values...)}; path.Backward {
		search.Ranges[0].Walk = txn.DownFromMatch
	}
	return search, r.env.Err == nil
}

func (r *run) lockingOf(source *resolve.Source) txn.Locking {
	lock := source.Lock
	switch {
	case r.explaining && (source.Target || lock == txn.Snapshot):
		return txn.Snapshot
	case lock == txn.Snapshot:
		lock = r.unmarked
	}
	// Under LOCK TABLES a read locks as strongly as its table is locked.
	if lock == txn.ForShare && source.Table != nil && r.checkLocked(source.Table.Name, resolve.Use{Alias: source.Alias, Write: true}) == nil {
		return txn.ForUpdate
	}
	return lock
}

func (r *run) condition(source *resolve.Source, terms []*expr.Expr) func(index.Row) (bool, error) {
	if len(terms) == 0 {
		return nil
	}
	return func(row index.Row) (bool, error) {
		r.env.Rows[source.Slot] = row
		holds, err := r.env.Holds(terms)
		if !holds && err == nil {
			err = r.env.Visit()
		}
		return holds, err
	}
}

// lookup is the latest row that a join found by a unique key.
type lookup struct {
	key    []index.Value
	cursor *txn.Cursor
	row    index.Row
	wanted bool
}

// lookUp reads by a unique key. MySQL keeps the row in case the key comes
// again, so a row that is not wanted is unlocked only when the key changes.
func (r *run) lookUp(step *plan.Step, search txn.Search, yield func() error) error {
	last := r.lookups[step]
	if key := search.Ranges[0].From; last == nil || !slices.Equal(last.key, key) {
		if last != nil && last.row != nil && !last.wanted {
			last.cursor.Unlock()
		}
		last = &lookup{key: key, cursor: r.Txn().Search(search)}
		var err error
		if last.row, err = last.cursor.Next(); err != nil {
			return err
		}
		if r.lookups == nil {
			r.lookups = map[*plan.Step]*lookup{}
		}
		r.lookups[step] = last
	}
	if r.env.Rows[step.Source.Slot] = last.row; last.row == nil {
		return nil
	}
	return r.when(step.Filter, func() error {
		last.wanted = true
		return yield()
	})
}

// byKey returns the search for the row that has the same unique key as another.
func byKey(x *txn.Index, row index.Row, lock txn.Locking) txn.Search {
	values := make([]index.Value, x.Declared())
	for i := range values {
		values[i] = row[x.Fields()[i].Column]
	}
	return txn.Search{Index: x, Ranges: []txn.Range{txn.Equal(values...)}, Lock: lock}
}

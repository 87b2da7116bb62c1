package exec

import (
	"errors"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/expr"
	"github.com/nextkey/nextkey/internal/sql/resolve"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
	"github.com/nextkey/nextkey/txn"
)

// writer makes the rows that a statement writes to one table.
type writer struct {
	*run
	*resolve.Target
	table  *txn.Table
	ignore bool
	number int // of the present row, for messages
}

func (r *run) writer(t *resolve.Target, ignore bool) *writer {
	return &writer{run: r, Target: t, table: r.server.Engine.Table(t.Table.Storage), ignore: ignore}
}

// fit returns a value as a column stores it. Unless strict, it makes do with the nearest that the column can hold.
func (s *Session) fit(c *ast.ColumnDef, v index.Value, row int, strict bool) (index.Value, error) {
	if v.IsNull() {
		if !c.NotNull || c.AutoIncrement {
			return v, nil
		} else if strict {
			return v, sqlerr.NotNull.New(c.Name)
		}
		return zeroOf(c), nil
	}
	if c.Type.Kind == index.KindJSON {
		return expr.ParseJSON(v)
	}
	stored, fit := c.Type.Convert(v)
	if c.Type.Kind == index.KindText && c.Type.Members != nil {
		stored, fit = setOf(&c.Type, v)
	}
	switch kind := c.Type.Kind; {
	case fit == index.Exact || !strict || s.zeroDates && kind.Temporal() && strings.HasPrefix(v.String(), "0000-00-00"):
		return stored, nil
	case fit == index.OutOfRange:
		return v, sqlerr.OutOfRange.New(c.Name, row)
	case fit == index.TooLong:
		return v, sqlerr.TooLong.New(c.Name, row)
	case fit == index.Partial && kind != index.KindDecimal, kind == index.KindFloat:
		return v, sqlerr.Truncated.New(c.Name, row)
	case kind.Temporal():
		return v, sqlerr.BadTemporal.New(map[index.Kind]string{index.KindDate: "date", index.KindDateTime: "datetime", index.KindTime: "time"}[kind], v, c.Name, row)
	default:
		name := map[index.Kind]string{index.KindInt: "integer", index.KindUint: "integer", index.KindDecimal: "decimal", index.KindText: "string"}[kind]
		return v, sqlerr.BadValue.New(name, v, c.Name, row)
	}
}

func setOf(t *index.Type, v index.Value) (index.Value, index.Fit) {
	given := slices.DeleteFunc(strings.Split(v.String(), ","), func(s string) bool { return s == "" })
	var chosen []string
	for i, member := range t.Members {
		before := len(given)
		given = slices.DeleteFunc(given, func(s string) bool { return t.Collation.Compare(s, member) == 0 })
		if len(given) < before || v.Kind().Numeric() && v.Int()>>i&1 == 1 {
			chosen = append(chosen, member)
		}
	}
	if len(given) > 0 && !v.Kind().Numeric() {
		return index.Text(strings.Join(chosen, ",")), index.Partial
	}
	return index.Text(strings.Join(chosen, ",")), index.Exact
}

// zeroOf returns what a NOT NULL column without a default gets.
func zeroOf(c *ast.ColumnDef) index.Value {
	v := index.Text("")
	switch c.Type.Kind {
	case index.KindEnum:
		v = index.Int(1)
	case index.KindJSON:
		v = index.JSON("null")
	}
	v, _ = c.Type.Convert(v)
	return v
}

// assign sets one column of the row in the target's slot. A nil value is the column's default.
func (w *writer) assign(column int, value *expr.Expr) error {
	c := &w.Table.Columns[column]
	if value == nil {
		value = w.Defaults[column]
	}
	switch {
	case value != nil:
		return w.put(column, value.Eval(&w.env))
	case c.AutoIncrement || c.Generated != nil:
		w.env.Rows[w.Slot][column] = index.Value{}
	case w.env.Strict:
		return sqlerr.NoDefault.New(c.Name)
	default:
		w.env.Rows[w.Slot][column] = zeroOf(c)
	}
	return nil
}

func (w *writer) put(column int, v index.Value) (err error) {
	if w.env.Err != nil {
		return w.env.Err
	}
	// In any mode, the INSERT of one row cannot have a NULL turned into something else.
	strict := w.env.Strict || v.IsNull() && w.Insert != nil && w.valueRows() == 1 && !w.ignore
	w.env.Rows[w.Slot][column], err = w.fit(&w.Table.Columns[column], v, w.number, strict)
	return err
}

func (w *writer) assignAll(assignments []resolve.Assignment) error {
	for _, a := range assignments {
		if err := w.assign(a.Column, a.Value); err != nil {
			return err
		}
	}
	return nil
}

// complete computes the generated columns of the row in the target's slot, and checks it.
func (w *writer) complete() error {
	if err := w.assignAll(w.Generated); err != nil {
		return err
	}
	for i, check := range w.Checks {
		if v := check.Eval(&w.env); !v.IsNull() && v.Float() == 0 {
			return sqlerr.CheckViolated.New(w.Table.Checks[i].Name)
		}
	}
	return w.env.Err
}

// update stores the row in the target's slot in the place of old, and reports whether they differ.
func (w *writer) update(by txn.Writer, old index.Row) (bool, error) {
	row := w.env.Rows[w.Slot]
	if slices.Equal(row, old) {
		return false, nil
	}
	for _, a := range w.OnUpdate {
		if !slices.ContainsFunc(w.Set, func(set resolve.Assignment) bool { return set.Column == a.Column }) {
			if err := w.assign(a.Column, a.Value); err != nil {
				return false, err
			}
		}
	}
	if err := w.complete(); err != nil {
		return false, err
	}
	auto := w.Table.Auto
	if auto >= 0 && row[auto].IsNull() {
		return false, sqlerr.NotNull.New(w.Table.Columns[auto].Name)
	}
	w.activity = "updating or deleting"
	if err := by.Update(w.table, old, row); err != nil {
		return false, err
	}
	if w.activity = "fetching rows"; auto >= 0 && row[auto] != old[auto] {
		return true, w.countPast(row[auto])
	}
	return true, nil
}

// forgive drops the errors that IGNORE turns into warnings.
func (w *writer) forgive(err error) error {
	if !w.ignore || err == nil {
		return err
	}
	_, duplicate := errors.AsType[*txn.DuplicateError](err)
	_, orphan := errors.AsType[*txn.ForeignKeyError](err)
	if duplicate || orphan || sqlerr.CheckViolated.Is(err) {
		return nil
	}
	return err
}

func (s *Server) duplicateError(e *txn.DuplicateError) error {
	var values []string
	for _, f := range e.Index.Fields()[:e.Index.Declared()] {
		v, _ := f.Type.Convert(e.Row[f.Column])
		values = append(values, v.String())
	}
	return sqlerr.DuplicateEntry.New(strings.Join(values, "-"), s.Definition(e.Index.Table()).Table+"."+e.Index.Name())
}

func (s *Server) foreignKeyError(e *txn.ForeignKeyError) error {
	child := s.Definition(e.Child)
	key := child.ForeignKeys[slices.IndexFunc(child.ForeignKeys, func(k ast.ForeignKey) bool { return k.Name == e.Key.Name })]
	return child.Orphaned(key, e.Referenced)
}

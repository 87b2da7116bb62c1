package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// Algorithm is a way to carry out ALTER TABLE, from the least disturbing to the most.
type Algorithm uint8

// The algorithms.
const (
	Instant Algorithm = iota // only the definition changes
	InPlace                  // indexes are built while others go on
	Copy                     // all rows are copied while others only read
)

// Alteration is what an ALTER TABLE comes to.
type Alteration struct {
	Table *Table
	// From has, for each new column, its position in the old table or -1.
	From      []int
	Algorithm Algorithm
	// Rebuild tells that the rows are written anew, and BlocksWrites that others may only read meanwhile.
	Rebuild, BlocksWrites bool
	// why is the reason for Copy, in MySQL's words.
	why string
}

func (a *Alteration) needs(algorithm Algorithm) { a.Algorithm = max(a.Algorithm, algorithm) }

func (a *Alteration) needsRebuild() {
	a.needs(InPlace)
	a.Rebuild = true
}

func (a *Alteration) needsCopy(why string) {
	a.Algorithm, a.why = Copy, cmp.Or(a.why, why)
}

// Alter works out a table's new definition and how MySQL gets there.
func Alter(old *Table, s *ast.AlterTable, checksForeignKeys bool) (*Alteration, error) {
	draft := &Table{Definition: old.Definition}
	draft.Columns, draft.Keys, draft.ForeignKeys = slices.Clone(old.Columns), slices.Clone(old.Keys), slices.Clone(old.ForeignKeys)
	draft.Text, draft.AutoIncrement, draft.Unmodelled = Complete(s.Add.Text, old.Text), s.Add.AutoIncrement, cmp.Or(old.Unmodelled, s.Add.Unmodelled)
	a := &Alteration{Table: draft}
	for i := range old.Columns {
		a.From = append(a.From, i)
	}
	if err := a.changeKeys(s); err != nil {
		return nil, err
	}
	for _, change := range s.Columns {
		if err := a.changeColumn(old, change); err != nil {
			return nil, err
		}
	}
	draft.Keys, draft.ForeignKeys = append(draft.Keys, s.Add.Keys...), append(draft.ForeignKeys, s.Add.ForeignKeys...)
	draft.Checks = slices.Concat(draft.Checks, s.Add.Checks)
	t, err := New(old.Name, draft.Definition, old.Text)
	if err != nil {
		return nil, err
	}
	t.Storage, t.Temporary, t.Triggers, a.Table = old.Storage, old.Temporary, old.Triggers, t
	a.classify(old, s, checksForeignKeys)
	err = a.obey(s)
	for _, key := range old.keysAsStored() {
		if !a.Rebuild && !slices.Contains(s.DropKeys, key.Name) {
			t.Older = append(t.Older, key.Name)
		}
	}
	return a, err
}

func (a *Alteration) changeKeys(s *ast.AlterTable) error {
	t := a.Table
	for _, name := range s.DropKeys {
		if t.Key(name) == nil {
			return sqlerr.CannotDrop.New(name)
		}
		t.Keys = slices.DeleteFunc(t.Keys, func(k ast.Key) bool { return strings.EqualFold(k.Name, name) })
	}
	for _, name := range s.DropConstraints {
		before := len(t.ForeignKeys) + len(t.Checks)
		t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, func(k ast.ForeignKey) bool { return strings.EqualFold(k.Name, name) })
		t.Checks = slices.DeleteFunc(slices.Clone(t.Checks), func(c ast.Check) bool { return strings.EqualFold(c.Name, name) })
		if len(t.ForeignKeys)+len(t.Checks) == before {
			return sqlerr.CannotDrop.New(name)
		}
	}
	for _, change := range s.ChangeKeys {
		if key := t.Key(change.Name); key == nil {
			return sqlerr.UnknownKey.New(change.Name, s.Name.Table)
		} else if change.RenameTo != "" {
			key.Name = change.RenameTo
		} else {
			key.Invisible = change.Invisible
		}
	}
	return nil
}

func (a *Alteration) changeColumn(old *Table, change ast.ColumnChange) error {
	t := a.Table
	at, from := len(t.Columns), -1
	var column ast.ColumnDef
	if change.Old != "" {
		if at = t.Column(change.Old); at < 0 && change == (ast.ColumnChange{Old: change.Old}) {
			return sqlerr.CannotDrop.New(change.Old)
		} else if at < 0 {
			return sqlerr.UnknownColumn.New(change.Old, old.Table)
		}
		column, from = t.Columns[at], a.From[at]
		t.Columns, a.From = slices.Delete(t.Columns, at, at+1), slices.Delete(a.From, at, at+1)
	}
	switch {
	case change.New != nil:
		column = *change.New
	case change.RenameTo != "":
		column.Name = change.RenameTo
	case change.SetDefault != nil:
		column.Default, column.DefaultText = change.SetDefault.Default, change.SetDefault.DefaultText
	default:
		a.renameInKeys(change.Old, "")
		return nil
	}
	if change.First {
		at = 0
	} else if change.After != "" {
		if at = t.Column(change.After) + 1; at == 0 {
			return sqlerr.UnknownColumn.New(change.After, old.Table)
		}
	}
	t.Columns, a.From = slices.Insert(t.Columns, at, column), slices.Insert(a.From, at, from)
	a.renameInKeys(change.Old, column.Name)
	return nil
}

// renameInKeys follows a column's new name; without one the column leaves the keys.
func (a *Alteration) renameInKeys(old, name string) {
	t := a.Table
	for i := range t.Keys {
		parts := slices.Clone(t.Keys[i].Parts)
		for j := range parts {
			if strings.EqualFold(parts[j].Column, old) {
				parts[j].Column = name
			}
		}
		t.Keys[i].Parts = slices.DeleteFunc(parts, func(p ast.KeyPart) bool { return p.Column == "" })
	}
	t.Keys = slices.DeleteFunc(t.Keys, func(k ast.Key) bool { return len(k.Parts) == 0 })
	for i := range t.ForeignKeys {
		key := &t.ForeignKeys[i]
		if at := slices.IndexFunc(key.Columns, func(c string) bool { return strings.EqualFold(c, old) }); at >= 0 && name != "" {
			key.Columns = slices.Replace(slices.Clone(key.Columns), at, at+1, name)
		}
	}
}

// classify finds the least disturbing algorithm, as the manual's tables of online DDL give it.
func (a *Alteration) classify(old *Table, s *ast.AlterTable, checksForeignKeys bool) {
	t := a.Table
	kept := slices.DeleteFunc(slices.Clone(a.From), func(from int) bool { return from < 0 })
	for i, from := range a.From {
		c := &t.Columns[i]
		if from >= 0 {
			a.classifyColumn(&old.Columns[from], c)
		} else if c.AutoIncrement {
			a.needsRebuild()
			a.BlocksWrites = true
		} else if c.Generated != nil && c.Stored {
			a.needsCopy("")
		}
	}
	if s.Rebuild || !slices.IsSorted(kept) {
		a.needsRebuild()
	}
	a.classifyKeys(old)
	if len(s.Add.ForeignKeys) > 0 && checksForeignKeys {
		a.needsCopy("Adding foreign keys needs foreign_key_checks=OFF")
	} else if len(s.Add.Checks) > 0 {
		a.needsCopy("")
	} else if len(s.Add.ForeignKeys)+len(s.DropConstraints)+len(s.ChangeKeys) > 0 || s.Add.AutoIncrement > 0 {
		a.needs(InPlace)
	}
	// Columns come and go instantly only if nothing else has to be done.
	if reshaped := len(kept) != len(old.Columns) || len(kept) != len(t.Columns); reshaped && (a.Algorithm > Instant || s.Algorithm == "INPLACE" || s.Lock != "") {
		a.needsRebuild()
	}
}

func (a *Alteration) classifyColumn(old, c *ast.ColumnDef) {
	was, is := old.Type, c.Type
	alike := was.Kind == is.Kind && was.Scale == is.Scale && was.Fixed == is.Fixed && was.Long == is.Long && was.Timestamp == is.Timestamp && old.Collation == c.Collation
	switch {
	case !alike, len(is.Members) < len(was.Members) || !slices.Equal(was.Members, is.Members[:len(was.Members)]), c.AutoIncrement && !old.AutoIncrement:
		a.needsCopy("Cannot change column type INPLACE")
	case is.Size > was.Size && is.Variable() && !is.Long && was.Width() < 256 == (is.Width() < 256):
		a.needs(InPlace)
	case is.Size != was.Size:
		a.needsCopy("Cannot change column type INPLACE")
	}
	if old.NotNull != c.NotNull {
		a.needsRebuild()
	}
}

func (a *Alteration) classifyKeys(old *Table) {
	t := a.Table
	same := func(was, is *ast.Key) bool {
		return was != nil && is != nil && was.Unique == is.Unique && slices.EqualFunc(was.Parts, is.Parts, func(p, q ast.KeyPart) bool {
			return old.Column(p.Column) == a.From[t.Column(q.Column)] && p.Prefix == q.Prefix && p.Descending == q.Descending
		})
	}
	if len(old.Keys) != len(t.Keys) || slices.ContainsFunc(t.Keys, func(k ast.Key) bool { return !same(old.Key(k.Name), &k) }) {
		a.needs(InPlace)
	}
	switch was, is := old.clusteredKey(), t.clusteredKey(); {
	case was != nil && is == nil:
		a.needsCopy("Dropping a primary key is not allowed without also adding a new primary key")
	case is != nil && !same(was, is):
		a.needsRebuild()
	}
}

func (t *Table) clusteredKey() *ast.Key {
	if len(t.Keys) == 0 || t.rank(t.Keys[0]) > 1 && t.Keys[0].Name != index.Primary {
		return nil
	}
	return &t.Keys[0]
}

// obey applies the statement's ALGORITHM and LOCK clauses.
func (a *Alteration) obey(s *ast.AlterTable) error {
	unsupported := func(what, try string) error {
		if a.why != "" {
			return sqlerr.AlterUnsupportedAs.New(what, a.why, try)
		}
		return sqlerr.AlterUnsupported.New(what, try)
	}
	switch {
	case s.Algorithm == "INSTANT" && s.Lock != "":
		return sqlerr.WrongUsage.New("ALGORITHM=INSTANT", "LOCK=NONE/SHARED/EXCLUSIVE")
	case s.Algorithm == "INSTANT" && a.Algorithm > Instant:
		return unsupported("ALGORITHM=INSTANT", "ALGORITHM=COPY/INPLACE")
	case s.Algorithm == "INPLACE" && a.Algorithm == Copy:
		return unsupported("ALGORITHM=INPLACE", "ALGORITHM=COPY")
	case s.Algorithm == "COPY":
		a.needsCopy("COPY algorithm requires a lock")
	case s.Algorithm == "INPLACE" || s.Lock != "":
		a.needs(InPlace)
	}
	if a.Algorithm == Copy {
		a.Rebuild, a.BlocksWrites = true, true
	}
	if s.Lock == "NONE" && a.BlocksWrites {
		a.why = cmp.Or(a.why, "COPY algorithm requires a lock")
		return unsupported("LOCK=NONE", "LOCK=SHARED")
	}
	a.BlocksWrites = a.BlocksWrites || s.Lock == "SHARED"
	return nil
}

package deadlocklog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/scenario"
	"github.com/nextkey/nextkey/txn"
)

// Schema is the tables that a report is about.
type Schema struct {
	setup   scenario.Scenario
	options nextkey.Options
	tables  []*table
}

type table struct {
	ast.Name
	*txn.Table
	// generated maps the name of each generated column to whether it is stored.
	generated map[string]bool
}

// NewSchema loads the set-up of a script, which may be a mysqldump file. Its steps are passed over.
func NewSchema(script *scenario.Scenario, options nextkey.Options) (*Schema, error) {
	s := &Schema{setup: scenario.Scenario{Setup: script.Setup, Rows: script.Rows}, options: options}
	db, err := s.setup.Open(options)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	columns, err := db.Session("").Exec("SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, EXTRA FROM information_schema.columns")
	tables := map[ast.Name]*table{}
	for _, row := range columns.Rows {
		name := ast.Name{Database: row[0].String(), Table: row[1].String()}
		stored := db.Engine().Table(catalog.StorageName(name))
		if stored == nil {
			continue
		} else if tables[name] == nil {
			tables[name] = &table{name, stored, map[string]bool{}}
			s.tables = append(s.tables, tables[name])
		}
		if extra := row[3].String(); strings.Contains(extra, " GENERATED") {
			tables[name].generated[row[2].String()] = strings.Contains(extra, "STORED")
		}
	}
	return s, err
}

// table finds a lock's table. A dump often lacks the database's name, and a server may have folded the letter case.
func (s *Schema) table(l Lock) (found *table) {
	best := 0
	for _, t := range s.tables {
		score := 0
		for _, fits := range []bool{true, t.Name.Table == l.Table, t.Database == l.Database} {
			if fits && strings.EqualFold(t.Name.Table, l.Table) {
				score++
			}
		}
		if score > best {
			found, best = t, score
		}
	}
	return found
}

// Decode fills in the keys of a deadlock's records, and the columns and values
// of their fields. It returns a sentence for each place where the schema does not fit the report.
func (s *Schema) Decode(d *Deadlock) (misfits []string) {
	for _, l := range d.locks() {
		if misfit := s.decode(l); misfit != "" && !slices.Contains(misfits, misfit) {
			misfits = append(misfits, misfit)
		}
	}
	return misfits
}

func (s *Schema) decode(l Lock) (misfit string) {
	t := s.table(l)
	switch {
	case t == nil:
		return fmt.Sprintf("The schema has no table %s.", l.Table)
	case l.Index == "":
		return ""
	case t.Index(l.Index) == nil:
		return fmt.Sprintf("The schema has no index %s in table %s.", l.Index, l.Table)
	}
	for i := range l.Records {
		if r := &l.Records[i]; len(r.Fields) > 0 && !t.decode(t.Index(l.Index), r) {
			misfit = fmt.Sprintf("The records of %s.%s do not fit the schema, and are not decoded in full.", l.Table, l.Index)
		}
	}
	return misfit
}

// slot is what a record has at one position.
type slot struct {
	column string
	index.Type
}

func (t *table) decode(x *txn.Index, r *Record) bool {
	key, rest := t.slots(x)
	fits := r.declared == len(key)
	if x.Clustered() {
		fits = r.declared >= len(key)+2 && (len(r.Fields) < len(key)+2 || r.hasSystemFieldsAt(len(key)))
	}
	if !fits || !fill(r.Fields, key) {
		return false
	}
	var parts []string
	for i, s := range key {
		if i < len(r.Fields) {
			parts = append(parts, s.column+" = "+r.Fields[i].marked(r.Fields[i].Value))
		} else {
			parts = append(parts, s.column+" unknown")
		}
	}
	r.Key = strings.Join(parts, ", ")
	return !x.Clustered() || r.declared == len(key)+2+len(rest) && fill(r.Fields[min(len(r.Fields), len(key)+2):], rest)
}

// slots returns the fields of an index's key, and those that a row has after the writer's id and the undo pointer.
func (t *table) slots(x *txn.Index) (key, rest []slot) {
	columns := t.Schema().Columns
	for _, f := range x.Fields() {
		if f.Column < len(columns) {
			key = append(key, slot{columns[f.Column].Name, f.Type})
		} else {
			key = append(key, slot{rowID, index.Type{Kind: index.KindUint, Size: 6}})
		}
	}
	for i, c := range columns {
		inKey := slices.ContainsFunc(x.Fields(), func(f index.Field) bool { return f.Column == i && f.Prefix == 0 })
		if stored, generated := t.generated[c.Name]; !inKey && (stored || !generated) {
			rest = append(rest, slot{c.Name, c.Type})
		}
	}
	return key, rest
}

const rowID = "DB_ROW_ID"

// fill decodes all of the fields or, if one cannot be of its type, none.
func fill(fields []Field, slots []slot) bool {
	decoded := slices.Clone(fields[:min(len(fields), len(slots))])
	for i := range decoded {
		f, t := &decoded[i], &slots[i].Type
		switch f.Column = slots[i].column; {
		case f.Null:
			f.Value = "NULL"
		case t.Kind == index.KindJSON, f.Cut && f.Hex == "": // in a format of its own, or not in the record
		default:
			v, fits := storedValue(t, f.bytes(), f.Cut)
			if !fits && !isZero(t, f.bytes()) {
				return false
			} else if f.Value = parse.Literal(v); !fits {
				f.Value = "0"
			}
		}
	}
	copy(fields, decoded)
	return true
}

// isZero reports whether the bytes are the 0000-00-00 that old tables have.
func isZero(t *index.Type, b []byte) bool {
	return t.Kind.Temporal() && len(b) == t.Width() && (signed(b) == 0 || unsigned(b) == 0)
}

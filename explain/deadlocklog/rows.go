package deadlocklog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/txn"
)

// row is what the report shows of one row, by column.
type row struct {
	table   *table
	values  map[string]string
	entries map[string]string
}

// inserts returns a statement for each row that the report shows.
func (s *Schema) inserts(d Deadlock) (statements []string) {
	var order []string
	rows := map[string]row{}
	for _, l := range d.locks() {
		t := s.table(l)
		for _, r := range l.Records {
			if r.Key == "" {
				continue
			}
			id := t.identify(r)
			if _, seen := rows[id]; !seen {
				order, rows[id] = append(order, id), row{t, map[string]string{}, map[string]string{}}
			}
			rows[id].add(t.Index(l.Index), r)
		}
	}
	for _, id := range order {
		statements = append(statements, rows[id].insert())
	}
	return statements
}

// identify returns the table and the clustered key, which every record of a row has.
func (t *table) identify(r Record) string {
	id := t.Table.Name()
	key, _ := t.slots(t.Clustered())
	for _, s := range key {
		if at := slices.IndexFunc(r.Fields, func(f Field) bool { return f.Column == s.column }); at >= 0 {
			id += " " + r.Fields[at].Hex
		}
	}
	return id
}

func (r row) add(x *txn.Index, record Record) {
	for i, f := range record.Fields {
		switch {
		case f.Column == "":
		case x.Clustered():
			r.values[f.Column] = f.Value
		case x.Fields()[i].Prefix == 0:
			r.entries[f.Column] = f.Value
		case r.values[f.Column] == "":
			r.values[f.Column] = f.Value
		}
	}
}

// insert prefers secondary entries: an UPDATE changes them after the row, so they have the values from before it.
func (r row) insert() string {
	var columns, values []string
	for _, c := range r.table.Schema().Columns {
		_, generated := r.table.generated[c.Name]
		if value := cmp.Or(r.entries[c.Name], r.values[c.Name]); value != "" && !generated {
			columns, values = append(columns, c.Name), append(values, value)
		}
	}
	return "INSERT IGNORE INTO " + catalog.Quote(".", r.table.Name.Table) + " (" + catalog.Quote(", ", columns...) + ") VALUES (" + strings.Join(values, ", ") + ")"
}

// completeValues finishes the strings that the report cuts at 30 bytes, such as UUIDs, from its statements.
func (d Deadlock) completeValues() {
	var literals []string
	for _, t := range d.Transactions {
		scanner := parse.Scanner{Text: t.SQL}
		for token := scanner.Next(); token.Kind != parse.End; token = scanner.Next() {
			if token.Kind == parse.String {
				literals = append(literals, token.Text)
			}
		}
	}
	for _, l := range d.locks() {
		for _, r := range l.Records {
			for i, f := range r.Fields {
				begins := func(text string) bool { return strings.HasPrefix(text, strings.TrimSuffix(f.Value, "'")) }
				if at := slices.IndexFunc(literals, begins); f.Cut && f.Value != "" && at >= 0 {
					r.Fields[i].Value = literals[at]
				}
			}
		}
	}
}

package deadlocklog

import (
	"slices"
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/internal/sql/parse"
	"github.com/nextkey/nextkey/lockmgr"
)

// standIn returns a locking read that gets in the way of a request, or "" if none can be made.
// The waiter's statement tells where an insert was headed.
func (s *Schema) standIn(db *nextkey.DB, wanted Lock, mode lockmgr.Mode, waiter string) string {
	t := s.table(wanted)
	if t == nil || t.Index(wanted.Index) == nil {
		return ""
	}
	x := t.Index(wanted.Index)
	slots, _ := t.slots(x)
	from := catalog.Quote(".", t.Name.Table) + " FORCE INDEX (" + catalog.Quote(".", x.Name()) + ")"
	var columns, values []string
	for _, slot := range slots[:x.Declared()] {
		columns = append(columns, catalog.Quote(".", slot.column))
	}
	switch {
	case x.Name() == index.Generated:
		from, columns = catalog.Quote(".", t.Name.Table), nil
	case wanted.Kind == lockmgr.InsertIntention:
		values = newKey(db, "SELECT "+strings.Join(columns, ", ")+" FROM "+from, waiter)
	case len(wanted.Records) > 0 && wanted.Records[0].Key != "":
		for _, f := range wanted.Records[0].Fields {
			values = append(values, f.Value)
		}
	}
	if len(values) < len(columns) {
		return ""
	}
	sql, joint := "SELECT 1 FROM "+from, " WHERE "
	for i, column := range columns {
		if values[i] == "NULL" {
			sql += joint + column + " IS NULL"
		} else {
			sql += joint + column + " = " + values[i]
		}
		joint = " AND "
	}
	if mode == lockmgr.S {
		return sql + " FOR SHARE"
	}
	return sql + " FOR UPDATE"
}

// newKey returns the first key that a statement adds to those that a query lists. To look for it beforehand locks its gap.
func newKey(template *nextkey.DB, query, statement string) (values []string) {
	db, err := template.Fork()
	if err != nil {
		return nil
	}
	defer db.Close()
	session := db.Session("")
	before, _ := session.Exec(query)
	_, _ = session.Exec("SET foreign_key_checks = 0")
	_, _ = session.Exec(statement)
	after, _ := session.Exec(query)
	for i, row := range after.Rows {
		if i >= len(before.Rows) || !slices.Equal(row, before.Rows[i]) {
			for _, v := range row {
				values = append(values, parse.Literal(v))
			}
			break
		}
	}
	return values
}

package txn

import "github.com/nextkey/nextkey/index"

// ChangedBy returns the session whose uncommitted change holds a record, or nil.
// Such a change stands for an X lock, which is listed only once somebody runs into it.
func (x *Index) ChangedBy(r index.Record) *Session {
	if writer := x.implicitOwner(r); writer != nil {
		return writer.session
	}
	return nil
}

// FieldNames returns the names of the columns that the records are sorted by.
func (x *Index) FieldNames() []string {
	var names []string
	for _, f := range x.Fields() {
		if columns := x.table.schema.Columns; f.Column < len(columns) {
			names = append(names, columns[f.Column].Name)
		} else {
			names = append(names, "DB_ROW_ID")
		}
	}
	return names
}

package explore

import (
	"strings"

	"github.com/nextkey/nextkey"
	"github.com/nextkey/nextkey/internal/sql/ast"
	"github.com/nextkey/nextkey/internal/sql/catalog"
	"github.com/nextkey/nextkey/txn"
)

// tableName returns a table's name as SetRowCount takes it.
func tableName(t *txn.Table) string { return strings.Replace(t.Name(), "/", ".", 1) }

func quotedTable(l nextkey.Lock) string {
	if l.Database == "test" {
		return catalog.Quote("", l.Table)
	}
	return catalog.Quote(".", l.Database, l.Table)
}

// indexOf returns the index that a lock is in, or nil if the database has none such.
func indexOf(db *nextkey.DB, l nextkey.Lock) *txn.Index {
	if t := db.Engine().Table(catalog.StorageName(ast.Name{Database: l.Database, Table: l.Table})); t != nil {
		return t.Index(l.Index)
	}
	return nil
}

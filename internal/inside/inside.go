// Package inside lets this module's packages see the definitions and plans that package nextkey keeps from its users.
package inside

import (
	"github.com/nextkey/nextkey/internal/sql/exec"
	"github.com/nextkey/nextkey/txn"
)

// DB is a *nextkey.DB, which cannot be named here because that package imports this one.
type DB interface{ Engine() *txn.Engine }

// Server returns the server behind a database. Package nextkey sets it.
var Server func(DB) *exec.Server

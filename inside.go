package nextkey

import (
	"github.com/nextkey/nextkey/internal/inside"
	"github.com/nextkey/nextkey/internal/sql/exec"
)

func init() { inside.Server = func(db inside.DB) *exec.Server { return db.(*DB).server } }

package explain

import (
	"fmt"
	"strings"

	"github.com/nextkey/nextkey/txn"
)

var levels = []txn.Isolation{txn.ReadUncommitted, txn.ReadCommitted, txn.RepeatableRead, txn.Serializable}

// ParseIsolation reads the name of a level, such as "READ COMMITTED" or "read-committed".
func ParseIsolation(name string) (txn.Isolation, error) {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" -_", r) })
	for _, level := range levels {
		if strings.EqualFold(strings.Join(words, " "), level.String()) {
			return level, nil
		}
	}
	return 0, fmt.Errorf("no isolation level %q: choose read-uncommitted, read-committed, repeatable-read or serializable", name)
}

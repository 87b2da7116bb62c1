package expr

import (
	"unsafe"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/sqlerr"
)

// The limits of one statement, which keep a short text from running away with memory or time.
const (
	maxBytes  = 512 << 20   // of the rows that it keeps and the strings that it computes, in all
	maxRows   = 20_000_000  // that it reads or joins
	maxSearch = 100_000_000 // the length of a string times that of what is looked for in it
)

var (
	errBytes  = sqlerr.Refuse("a statement that makes more than %d MB of rows and strings", maxBytes>>20)
	errRows   = sqlerr.Refuse("a statement that reads or joins more than %d rows", maxRows)
	errSearch = sqlerr.Refuse("a search in a string of more than %d steps", maxSearch)
)

// HashEntrySize is about what an entry of a map takes, without its key.
const HashEntrySize = 64

// Spend counts memory that the statement takes, and fails if that is too much.
func (env *Env) Spend(bytes int) error {
	if env.bytes += bytes; env.bytes > maxBytes {
		env.fail(errBytes)
	}
	return env.Err
}

// Keep is Spend for rows.
func (env *Env) Keep(rows ...index.Row) error {
	bytes := 0
	for _, row := range rows {
		bytes += int(unsafe.Sizeof(row)) + len(row)*int(unsafe.Sizeof(value{}))
		for _, v := range row {
			if isString(v.Kind()) || v.Kind() == index.KindJSON {
				bytes += len(v.String())
			}
		}
	}
	return env.Spend(bytes)
}

// Visit counts a row that the statement reads or joins, and fails if they are too many.
func (env *Env) Visit() error {
	if env.rows++; env.rows > maxRows {
		env.fail(errRows)
		return env.Err
	}
	return nil
}

func (env *Env) maySearch(text, sought string) bool {
	const preparation = 1000 // what each byte of a pattern costs before the search begins
	if (len(text)+preparation)*len(sought) > maxSearch {
		env.fail(errSearch)
	}
	return env.Err == nil
}

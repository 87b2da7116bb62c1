package deadlocklog

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nextkey/nextkey/index"
	"github.com/nextkey/nextkey/internal/sql/parse"
)

// Whatever bytes a report has, they are refused or spelled on one line.
func FuzzStoredValue(f *testing.F) {
	types := []index.Type{
		index.IntType, index.DoubleType, index.Varchar(9), {Kind: index.KindFloat, Size: 4}, {Kind: index.KindUint, Size: 1, Year: true},
		{Kind: index.KindDecimal, Size: 20, Scale: 10}, {Kind: index.KindDecimal, Size: 2, Scale: 2}, {Kind: index.KindDecimal, Size: 9},
		{Kind: index.KindDate}, {Kind: index.KindDateTime, Scale: 6}, {Kind: index.KindDateTime, Timestamp: true}, {Kind: index.KindTime, Scale: 3},
		{Kind: index.KindEnum, Members: []string{"a"}}, {Kind: index.KindBit, Size: 64},
	}
	f.Add([]byte("\x80\x00\x00\x01\x00\x00\x00\x00\x00\x00"))
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, b []byte) {
		for _, fieldType := range types {
			if v, fits := storedValue(&fieldType, b[:min(len(b), fieldType.Width())], true); fits {
				require.NotContains(t, parse.Literal(v), "\n")
			}
		}
	})
}

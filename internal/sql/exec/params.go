package exec

import (
	"database/sql/driver"
	"fmt"
	"math"
	"time"

	"github.com/nextkey/nextkey/index"
)

// Params converts the arguments of a statement: each an [index.Value], or anything that database/sql takes.
func Params(args []any) ([]index.Value, error) {
	params := make([]index.Value, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case index.Value, uint64:
		default:
			var err error
			if arg, err = driver.DefaultParameterConverter.ConvertValue(arg); err != nil {
				return nil, fmt.Errorf("argument %d: %w", i+1, err)
			}
		}
		switch v := arg.(type) {
		case index.Value:
			params[i] = v
		case uint64:
			params[i] = index.Uint(v)
		case int64:
			params[i] = index.Int(v)
		case float64:
			if params[i] = index.Float(v); math.IsNaN(v) || math.IsInf(v, 0) {
				return nil, fmt.Errorf("argument %d: MySQL has no %v", i+1, v)
			}
		case bool:
			params[i] = index.Int(map[bool]int64{true: 1}[v])
		case string:
			params[i] = index.Text(v)
		case []byte:
			if v != nil {
				params[i] = index.Bytes(string(v))
			}
		case time.Time:
			params[i] = index.DateTime(v.UTC(), 6)
		}
	}
	return params, nil
}

package version

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	for name, series := range map[string]string{"": "8.4", "8.0": "8.0", "8.0.29": "8.0", "8.0.33-log": "8.0", "8.4.7": "8.4", "9.6.0": "9.6"} {
		v, err := Parse(name)
		require.NoError(t, err, name)
		assert.Equal(t, series, v.Name, name)
	}
	for name, reason := range map[string]string{
		"5.7": "record after a range", "8.0.17": "before 8.0.29", "8.0.28": "before 8.0.29", "10.11": "MariaDB", "5.5.5-MariaDB": "MariaDB",
		"9.1": "not been compared", "8": "no version number", "latest": "no version number",
	} {
		_, err := Parse(name)
		assert.ErrorContains(t, err, reason, name)
	}
}

package nextkey_test

import (
	"go/build"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rowOf returns the row of the table in docs/architecture.md that names a package, or else one of its parents with "/...".
func rowOf(t *testing.T, directory string) (row int, pattern string) {
	cells := regexp.MustCompile(`(?m)^\|[ \d]+\|(.*?)\|`).FindAllStringSubmatch(readFile(t, "docs/architecture.md"), -1)
	for name, suffix := directory, ""; ; suffix = "/..." {
		for i, cell := range cells {
			if strings.Contains(cell[1], "`"+name+suffix+"`") {
				return i, name + suffix
			}
		}
		if suffix != "" {
			slash := strings.LastIndex(name, "/")
			require.Positive(t, slash, "docs/architecture.md does not list %s", directory)
			name = name[:slash]
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(directory string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		} else if directory == "test" || entry.Name() == "testdata" || entry.Name() == ".git" {
			return fs.SkipDir
		}
		pkg, _ := build.ImportDir(directory, 0)
		for _, imported := range pkg.Imports {
			if path, ours := strings.CutPrefix(imported, "github.com/nextkey/"); ours {
				from, group := rowOf(t, strings.Replace(directory, ".", "nextkey", 1))
				to, otherGroup := rowOf(t, strings.TrimPrefix(path, "nextkey/"))
				assert.True(t, from < to || group == otherGroup, "%s imports %s", directory, path)
			}
		}
		return nil
	}))
}

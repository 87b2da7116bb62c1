// Package version names the ways in which the modelled releases of MySQL differ.
package version

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Version is a release of MySQL and how it behaves.
type Version struct {
	// Name is the series, such as "8.4", and Release the one that the model was compared with.
	Name, Release string
	// Collation is the server's default in conda-forge's build of that release.
	// It is a setting of the build: Oracle's have utf8mb4_0900_ai_ci.
	Collation string

	// ParentKeysAreUnique refuses a foreign key to anything but a whole unique key.
	ParentKeysAreUnique bool
	// HashJoinsBuildFirst has an outer hash join read its inner table even before, or without, any outer row.
	HashJoinsBuildFirst bool
	// DistrustsCutStrings makes no range of a string that is longer than its column or index prefix, in a Unicode collation.
	DistrustsCutStrings bool
	// ForeignKeysFirst is as in txn.Options.
	ForeignKeysFirst bool
	// InlineReferences makes REFERENCES in a column's definition a foreign key, where it used to be ignored.
	InlineReferences bool
	// ShowsUpgradedMetadataLocks has performance_schema give the present mode of a lock, not its first.
	ShowsUpgradedMetadataLocks bool
}

var (
	v80 = Version{Name: "8.0", Release: "8.0.33", HashJoinsBuildFirst: true, Collation: "utf8mb3_general_ci"}
	v84 = Version{Name: "8.4", Release: "8.4.2", Collation: "utf8mb3_general_ci", ParentKeysAreUnique: true, DistrustsCutStrings: true}
	v96 = Version{Name: "9.6", Release: "9.6.0", Collation: "utf8mb4_unicode_ci", ParentKeysAreUnique: true, DistrustsCutStrings: true, InlineReferences: true, ForeignKeysFirst: true, ShowsUpgradedMetadataLocks: true}
)

var numbers = regexp.MustCompile(`^(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}))?(?:-.*)?$`)

// Parse returns the version for a series or a release, or why it is not modelled. "" is 8.4.
func Parse(name string) (Version, error) {
	refuse := func(reason string) (Version, error) {
		return Version{}, fmt.Errorf("MySQL version %q is not modelled: %s; choose 8.0, 8.4 or 9.6", name, reason)
	}
	m := numbers.FindStringSubmatch(name)
	switch {
	case name == "":
		return v84, nil
	case strings.Contains(strings.ToLower(name), "maria") || m != nil && len(m[1]) > 1:
		return refuse("MariaDB has a lock system and an optimizer of its own")
	case m == nil:
		return refuse("that is no version number")
	}
	patch, err := strconv.Atoi(m[3])
	switch series := m[1] + "." + m[2]; {
	case series == "8.4":
		return v84, nil
	case series == "9.6":
		return v96, nil
	case series == "8.0" && err == nil && patch < 29:
		return refuse("before 8.0.29, a holder of a shared lock cannot pass a waiter, and before 8.0.18 ranges lock one record more")
	case series == "8.0":
		return v80, nil
	case m[1] < "8":
		return refuse("it locks the record after a range, and grants locks and finds deadlocks in another order")
	}
	return refuse("it has not been compared with the model")
}

// Package scenarios holds the documented scenarios, which nextkey web offers as lessons.
package scenarios

import "embed"

// Files are the scenarios. Each begins with a comment that says what it shows.
//
//go:embed *.sql
var Files embed.FS

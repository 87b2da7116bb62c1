package main

// headroom counts as heap but is never touched, so it takes no memory. Without it the
// garbage collector would run every few megabytes, and take a quarter of the time.
var headroom []byte //nolint:unused // it only has to stay reachable

func init() { headroom = make([]byte, 32<<20) }

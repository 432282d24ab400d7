// Package property runs property tests with the same cases every time.
package property

import (
	"flag"

	"pgregory.net/rapid"
)

// Flags are parsed later, so -rapid.seed=0 still asks for fresh cases.
func init() {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // cannot fail
	}
}

// Check is rapid.Check, seeded.
func Check(tb rapid.TB, holds func(*rapid.T)) {
	tb.Helper()
	rapid.Check(tb, holds)
}

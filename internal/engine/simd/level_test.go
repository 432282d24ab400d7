package simd

import "testing"

// atEachLevel runs test once for each set of kernels that this processor has.
func atEachLevel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for set := range eachKernelSet {
		t.Run(set, test)
	}
}

// eachKernelSet puts each supported set in use in turn, and yields its name.
func eachKernelSet(yield func(string) bool) {
	defer func(l level, m multiplier) { active, activeMultiplier = l, m }(active, activeMultiplier)
	for _, set := range supported {
		active, activeMultiplier = set.level, set.multiplier
		if !yield(set.name) {
			return
		}
	}
}

package simd

import "testing"

// atEachLevel runs test once for each family of kernels that this processor has.
func atEachLevel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	best := active
	defer func() { active = best }()
	for active = plainGo; active <= best; active++ {
		t.Run(Level(), test)
	}
}

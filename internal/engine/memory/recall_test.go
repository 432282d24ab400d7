package memory

import (
	"math/rand/v2"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// A stored code among the probes makes the search return more than the best hits.
func TestAResultDoesNotDependOnTheOtherProbes(t *testing.T) {
	f := newFixture(t, pattern.Binary, drawCodes(20, 256, coin(rand.New(rand.NewPCG(1, 1)))))
	nearTie := f.probe(mix(f.codes, 1, 0.95, 0.9))
	stored := f.probe(f.codes[5])
	stored.ID = idOf(5)
	for _, options := range []string{`{'top_k':1}`, `{'top_k':1,'max_shift':1}`} {
		alone, err := f.recaller("%s", options).Recall(t.Context(), []pattern.Probe{nearTie})
		if err != nil {
			t.Fatal(err)
		}
		together, err := f.recaller("%s", options).Recall(t.Context(), []pattern.Probe{nearTie, stored})
		if err != nil {
			t.Fatal(err)
		}
		got, want := together[0], alone[0]
		if got.Outcome != Matched || want.Outcome != Matched || got.Iterations != want.Iterations {
			t.Errorf("%s: %s after %d iterations, and alone %s after %d",
				options, got.Outcome, got.Iterations, want.Outcome, want.Iterations)
		}
	}
}

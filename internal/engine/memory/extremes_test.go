package memory

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/limits"
)

// JSON has no NaN or infinity, so a step that can be written has neither.
func TestAnyDynamicsThatAreAcceptedStayFinite(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	scaled := func() func() float64 {
		scale := []float64{1, 1, limits.Magnitude, 2 / limits.Magnitude}[rng.IntN(4)]
		return func() float64 { return scale * coin(rng)() * (1 - rng.Float64()/2) }
	}
	accepted := 0
	for round := range 2000 {
		count, length := 1+rng.IntN(12), 1+rng.IntN(20)
		f := newFixture(t, pattern.Binary, drawCodes(count, length, coin(rng)))
		if round%2 == 0 {
			f = newFixture(t, pattern.Analogue, drawCodes(count, length, scaled()))
		}
		options := fmt.Sprintf(`{'max_false_match':1,'dynamics':{'max_iterations':40,%s%s%s%s%s}}`,
			pick(`'model':'hopfield'`, `'model':'projection'`, `'model':'dense'`, `'model':'dense','beta':1e15`,
				`'model':'dense','beta':1e-300`, `'gate':0`),
			pick(``, `,'threshold':'linear'`, `,'threshold':'linear'`, `,'threshold':'soft'`,
				`,'threshold':'annealed','start_gain':1e-300`),
			pick(``, `,'gain':1e6`, `,'gain':1e-300`), pick(``, `,'self_connections':false`),
			pick(``, `,'update':'asynchronous'`))
		r, err := New(f.bank, parseOptions(t, "%s", options), &f.cache)
		if err != nil {
			continue
		}
		accepted++
		steps, result := f.trace(r, fill(length, scaled()))
		if _, err := json.Marshal(steps); err != nil || len(steps) != result.Iterations+1 {
			t.Fatalf("round %d, %s: %d steps of %d iterations: %v", round, options, len(steps), result.Iterations, err)
		}
	}
	if accepted < 500 {
		t.Errorf("only %d cases were accepted", accepted)
	}
}

func TestDenseTellsApartCodesThatAreVeryAlike(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	codes := drawCodes(50, 16, func() float64 { return 100 + rng.NormFloat64() })
	codes[1] = mix(codes[1:], 1000) // a loud code must not drown a quiet one
	f := newFixture(t, pattern.Analogue, codes)
	for i, code := range codes {
		probe := mix([][]float64{code, fill(16, rng.NormFloat64)}, 1, 0.2)
		result := f.recall(f.recaller(`{'dynamics':{'model':'dense'}}`), probe)[0]
		if match, ok := result.Match(); !ok || match.ID != idOf(i) {
			t.Errorf("code %d: %s on %q", i, result.Outcome, result.SettledOn)
		}
	}
}

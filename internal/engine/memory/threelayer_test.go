package memory

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
)

// The centre sees only correlations, so made-up hits can try every way in
// which channels come close, down to the least gap that is not a tie.
func TestTheDefaultCentreAlwaysPicksTheStrongestChannel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	f := newFixture(t, pattern.Binary, orthogonalCodes(t, 8, 8))
	for gate, rounds := range map[int]int{4: 5_000, 8: 50} {
		r, longest := f.recaller(`{'dynamics':{'gate':%d}}`, gate), 0
		if err := r.prepare(t.Context()); err != nil {
			t.Fatal(err)
		}
		m := r.model.(*threeLayer)
		for range rounds {
			hits := []search.Hit{{Fit: measure.Fit{Score: 1}}}
			for len(hits) < gate {
				gap := []float64{0, 0, tie, math.Pow(tie, rng.Float64()), rng.Float64(), 1}[rng.IntN(6)]
				hits = append(hits, search.Hit{Fit: measure.Fit{Score: min(1-tie, hits[len(hits)-1].Score-gap)}})
			}
			var result Result
			err := m.iterate(t.Context(), &result, m.drive(hits), hits, nil)
			if err != nil || result.Outcome != Matched {
				t.Fatalf("channels %v: %s after %d iterations, %v", hits, result.Outcome, result.Iterations, err)
			}
			longest = max(longest, result.Iterations)
		}
		if longest < 100 || longest > defaultMaxIterations*2/3 {
			t.Errorf("gate %d: the hardest case took %d iterations", gate, longest)
		}
	}
}

func TestThreeLayerTraceRunsFromTheProbeToTheCode(t *testing.T) {
	f := newFixture(t, pattern.Binary, orthogonalCodes(t, 6, 64))
	input := mix(f.codes, 0.7, 1, 0.9, 0.8, 0.1)
	steps, result := f.trace(f.recaller(`{'dynamics':{}}`), input)
	first, last := steps[0], steps[len(steps)-1]
	if result.Outcome != Matched || result.Iterations != len(steps)-1 || result.Iterations < 3 {
		t.Fatalf("got %+v in %d steps", result, len(steps))
	}
	if !slices.Equal(first.State.Values, input) || !slices.Equal(numbers(t, last.State, 64), f.codes[1]) ||
		result.State.Hex != last.State.Hex {
		t.Errorf("ran from %v to %v, and ended as %v", first.State, last.State, result.State)
	}
	for i, want := range []Overlap{{idOf(1), 1}, {idOf(2), 0.9}, {idOf(3), 0.8}, {idOf(0), 0.7}} {
		got := first.Overlaps[i]
		if len(first.Overlaps) != 4 || got.ID != want.ID || math.Abs(got.Overlap-want.Overlap) > 1e-9 {
			t.Errorf("the gate passes %v", first.Overlaps)
		}
	}
	gains := []float64{*steps[1].Gain, *steps[2].Gain, *steps[3].Gain}
	if !slices.Equal(gains, []float64{4, 2.75, 2.125}) {
		t.Errorf("the gains are %v", gains)
	}
	if plain := f.recall(f.recaller(`{}`), input)[0]; plain.Iterations != result.Iterations || plain.State != nil {
		t.Errorf("without a trace or dynamics: %+v", plain)
	}
}

func TestTheCentreObeysItsDynamics(t *testing.T) {
	f := newFixture(t, pattern.Binary, orthogonalCodes(t, 12, 64))
	for _, c := range []struct {
		dynamics string
		weights  []float64
		want     Outcome
	}{
		{`'threshold':'hard'`, []float64{1, 0.9, 0.8}, Spurious},
		{`'threshold':'hard','gate':2`, []float64{1, 0.9, 0.8}, Matched},
		{`'threshold':'linear'`, []float64{1, 0.9, 0.8}, Spurious},
		{`'threshold':'soft','gain':0.5`, []float64{1, 0.9, 0.8}, Spurious},
		{`'max_iterations':2`, []float64{1, 0.9, 0.8}, MaxIterations},
		{`'update':'asynchronous'`, []float64{1, 0.3, 0.2}, Matched},
		{`'self_connections':false`, []float64{1, 0.9, 0.8}, Matched},
		{`'gate':1`, []float64{1, 0.9, 0.8}, Matched},
		{`'gate':4`, []float64{0.5, -1}, Matched},
		{`'gate':0`, []float64{0.5, -1}, Inverted},
		{`'gate':0`, []float64{1, 0.9, 0.8}, Matched},
	} {
		result := f.recall(f.recaller(`{'max_false_match':1,'dynamics':{%s}}`, c.dynamics),
			mix(f.codes, c.weights...))[0]
		if result.Outcome != c.want || c.want == Inverted && result.SettledOn != idOf(1) {
			t.Errorf("%s on %v: got %+v, want %s", c.dynamics, c.weights, result, c.want)
		}
	}
}

func TestTheLastBankGivesAnAnalogueCodeBackExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	f := newFixture(t, pattern.Analogue, drawCodes(30, 100, rng.NormFloat64))
	for _, dynamics := range []string{``, `'gate':0`, `'gate':12`, `'model':'dense'`} {
		result := f.recall(f.recaller(`{'dynamics':{%s}}`, dynamics), mix(f.codes, 3, 1, 1))[0]
		if result.Outcome != Matched || !floatsClose(result.State.Values, f.codes[0]) {
			t.Errorf("%s: got %s and %v", dynamics, result.Outcome, result.State)
		}
	}
}

func floatsClose(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 1e-12 })
}

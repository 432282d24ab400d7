package memory

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// probeSorts turn a pattern into each sort of probe.
var probeSorts = map[string]func(rng *rand.Rand, value float64) float64{
	"plain":   func(_ *rand.Rand, value float64) float64 { return value },
	"partial": func(rng *rand.Rand, value float64) float64 { return []float64{value, value, unknown}[rng.IntN(3)] },
	"weighted": func(rng *rand.Rand, value float64) float64 {
		return value * rng.ExpFloat64()
	},
	"lopsided": func(rng *rand.Rand, value float64) float64 { return value * math.Exp(3*rng.NormFloat64()) },
}

func forEachSortOfProbe(t *testing.T, count, length int, test func(t *testing.T, f *fixture, magnitudes []float64)) {
	for _, kind := range []pattern.Kind{pattern.Binary, pattern.Analogue} {
		for name, sort := range probeSorts {
			t.Run(string(kind)+" "+name, func(t *testing.T) {
				rng := rand.New(rand.NewPCG(uint64(count), uint64(length)))
				draw := coin(rng)
				if kind == pattern.Analogue {
					draw = rng.NormFloat64
				}
				f := newFixture(t, kind, drawCodes(count, length, draw))
				magnitudes := slices.Clone(f.codes[0])
				for position := 1; position < length; position++ {
					magnitudes[position] = sort(rng, magnitudes[position])
				}
				test(t, f, magnitudes)
			})
		}
	}
}

// With few positions every pattern of signs can be tried, so the true chance is known.
func TestNoMoreSignsPassALimitThanItAllows(t *testing.T) {
	const length = 11
	for _, count := range []int{1, 5} {
		forEachSortOfProbe(t, count, length, func(t *testing.T, f *fixture, magnitudes []float64) {
			probes := make([][]float64, 1<<length)
			for signs := range probes {
				probes[signs] = slices.Clone(magnitudes)
				for position := range length {
					probes[signs][position] *= float64(signs>>position&1*2 - 1)
				}
			}
			results := f.recall(f.recaller(`{'max_false_match':1}`), probes...)
			chances := make([]float64, len(results))
			for i, result := range results {
				chances[i] = result.FalseMatchProbability
			}
			slices.Sort(chances)
			for i, chance := range chances {
				if share := float64(i+1) / (1 << length); chance < share {
					t.Fatalf("%v of the probes have a chance of at most %v", share, chance)
				}
			}
			if chances[0] > 0.9 {
				t.Errorf("the best of all probes has a chance of %v", chances[0])
			}
		})
	}
}

func TestRandomProbesAreAcceptedNoMoreOftenThanTheRuleAllows(t *testing.T) {
	for _, size := range [][2]int{{40, 96}, {300, 64}} {
		testRandomProbes(t, size[0], size[1])
	}
}

func testRandomProbes(t *testing.T, count, length int) {
	const trials = 1500
	forEachSortOfProbe(t, count, length, func(t *testing.T, f *fixture, magnitudes []float64) {
		rng, probes := rand.New(rand.NewPCG(5, 5)), make([][]float64, trials)
		for i := range probes {
			probes[i] = floats.MulTo(make([]float64, len(magnitudes)), magnitudes, fill(len(magnitudes), coin(rng)))
		}
		results := f.recall(f.recaller(`{'max_false_match':0.3}`), probes...)
		for _, limit := range []float64{0.01, 0.1, 0.3} {
			accepted := 0.0
			for _, result := range results {
				if _, ok := result.Match(); ok && result.FalseMatchProbability <= limit {
					accepted++
				}
			}
			if allowed := limit * trials; accepted > allowed+3*math.Sqrt(allowed) {
				t.Errorf("%v of %d random probes pass %v", accepted, trials, limit)
			}
		}
	})
}

func TestAnalogueProbesAreJudgedTogetherAsTheyAreAlone(t *testing.T) {
	const count, probes = 3000, 90
	rng := rand.New(rand.NewPCG(10, 10))
	for _, length := range []int{24, 96} {
		f := newFixture(t, pattern.Analogue, drawCodes(count, length, rng.NormFloat64))
		batch := make([]pattern.Probe, probes)
		for i := range batch {
			values := mix([][]float64{f.codes[i], fill(length, rng.NormFloat64)}, 1, 4*float64(i)/probes)
			if i%3 == 0 {
				values[1] = unknown
			}
			batch[i] = f.probe(values)
			if i%5 == 0 { // so that it has codes of its own
				batch[i].ID = f.bank.IDs()[count-1-i]
			}
		}
		together, err := f.recaller(`{}`).Recall(t.Context(), batch)
		if err != nil || together[1].Outcome != Matched || together[probes-1].Outcome != NoMatch {
			t.Fatalf("length %d: the batch does not run from a match to none: %v", length, err)
		}
		for i, probe := range batch {
			alone, err := f.recaller(`{}`).Recall(t.Context(), []pattern.Probe{probe})
			if err != nil || !reflect.DeepEqual(alone[0], together[i]) {
				t.Errorf("length %d, probe %d: alone %+v, together %+v: %v", length, i, alone, together[i], err)
			}
		}
	}
}

func TestNoisyAnalogueCopiesPassTheDefaultRule(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for _, c := range []struct {
		count, length int
		noise         float64
	}{{4, 16, 0.05}, {100, 32, 0.2}, {500, 64, 0.6}, {2000, 256, 1.5}, {5000, 32, 0.15}} {
		f := newFixture(t, pattern.Analogue, drawCodes(c.count, c.length, rng.NormFloat64))
		for i := range 20 {
			probe := mix([][]float64{f.codes[i%c.count], fill(c.length, rng.NormFloat64)}, 1, c.noise)
			if result := f.recall(f.recaller(`{}`), probe)[0]; result.Outcome != Matched {
				t.Errorf("%+v: %s at a correlation of %v", c, result.Outcome, result.Candidates[0].Correlation)
			}
		}
	}
}

func TestFalseMatchProbabilityAtTheEndsOfFloat64(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for _, length := range []int{2, 40, 65_536} {
		for _, kind := range []pattern.Kind{pattern.Binary, pattern.Analogue} {
			f := newFixture(t, kind, drawCodes(1, length, coin(rng)))
			weights := fill(length, func() float64 { return 0.5 + rng.Float64() })
			usual := f.recall(f.recaller(`{'max_false_match':1}`),
				floats.MulTo(slices.Clone(weights), weights, f.codes[0]))[0]
			for _, scale := range []float64{1e-300, 1e300} {
				probe := mix([][]float64{floats.MulTo(slices.Clone(weights), weights, f.codes[0])}, scale)
				got := f.recall(f.recaller(`{'max_false_match':1}`), probe)[0].FalseMatchProbability
				if !(got > 0 && math.Abs(got/usual.FalseMatchProbability-1) < 1e-6) {
					t.Errorf("%s, length %d, scale %v: got %v, want %v",
						kind, length, scale, got, usual.FalseMatchProbability)
				}
			}
		}
	}
}

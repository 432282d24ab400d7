package memory

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

func TestTheSoftThresholdIsTanhToRounding(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	inputs := fill(200_000, func() float64 { return coin(rng)() * math.Exp(8*rng.Float64()-5) })
	inputs = append(inputs, 0, 1e-300, 10, 1e300)
	got := make([]float64, len(inputs))
	softThreshold(got, inputs, 2)
	for i, input := range inputs {
		if want := math.Tanh(2 * input); math.Abs(got[i]-want) > 1e-15*math.Abs(want) || math.Abs(got[i]) > 1 {
			t.Fatalf("tanh(%v): got %v, want %v", 2*input, got[i], want)
		}
	}
}

func TestTheGainFollowsItsSchedule(t *testing.T) {
	f := newFixture(t, pattern.Binary, orthogonalCodes(t, 4, 16))
	for dynamics, want := range map[string][]float64{
		`'soft'`:                      {1.3, 1.3, 1.3},
		`'annealed'`:                  {2, 1.65, 1.475},
		`'annealed','gain':3`:         {3, 3, 3},
		`'annealed','start_gain':1.2`: {1.2, 1.2, 1.2},
		`'annealed','start_gain':18,'gain':2,'anneal_rate':0.25`: {18, 14, 11},
	} {
		steps, _ := f.trace(f.recaller(`{'dynamics':{'model':'hopfield','threshold':%s}}`, dynamics), f.codes[0])
		got := []float64{*steps[1].Gain, *steps[2].Gain, *steps[3].Gain}
		if !floatsClose(got, want) || *steps[0].Gain != want[0] {
			t.Errorf("%s: gains %v, want %v", dynamics, got, want)
		}
	}
}

func TestAnnealingShakesASpuriousStateLoose(t *testing.T) {
	f := newFixture(t, pattern.Binary, orthogonalCodes(t, 8, 252))
	input := mix(f.codes, 0.8, 1, 0.9)
	var got []Outcome
	for _, threshold := range []Threshold{Hard, Soft, Annealed} {
		got = append(got,
			f.recall(f.recaller(`{'dynamics':{'model':'hopfield','threshold':'%s'}}`, threshold), input)[0].Outcome)
	}
	if want := []Outcome{Spurious, Matched, Matched}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

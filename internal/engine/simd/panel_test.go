package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestScorePanels(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for length := 1; length < 60; length++ {
			// Small whole numbers make every float exact.
			small := func() (terms [PanelTerms]float32) {
				for j := range terms {
					terms[j] = float32(rng.IntN(7) - 3)
				}
				return terms
			}
			p, extreme := NewPanels(1+rng.IntN(200), length), length%3 == 0
			probe := PanelProbe{Weights: make([]int8, 4*p.quads), Start: rng.Int32N(2000) - 1000, Factors: small()}
			for i := range length {
				if probe.Weights[i] = int8(rng.IntN(2*MaxPanelWeight+1) - MaxPanelWeight); extreme {
					probe.Weights[i] = MaxPanelWeight * int8(length%2*2-1)
				}
			}
			want := make([]float32, p.Len())
			for i := range want {
				levels, terms, dot := make([]uint8, len(probe.Weights)), small(), probe.Start
				for at, weight := range probe.Weights {
					if levels[at] = uint8(rng.Uint32()); extreme {
						levels[at] = math.MaxUint8
					}
					dot += int32(weight) * int32(levels[at])
				}
				p.Set(i, levels, terms)
				terms[0] *= float32(dot)
				for j, term := range terms {
					want[i] += term * probe.Factors[j]
				}
			}
			checkScores(t, &p, &probe, want)
		}
	})
}

func checkScores(t *testing.T, p *Panels, probe *PanelProbe, want []float32) {
	t.Helper()
	n, floor := len(want), want[0]
	scores, reached := make([]float32, n+2), make([]uint64, n/PanelCodes+2)
	const guard = 12345
	scores[0], scores[n+1], reached[0], reached[len(reached)-1] = guard, guard, guard, guard
	ScorePanels(scores[1:n+1], reached[1:len(reached)-1], p, probe, floor)
	for i, score := range want {
		if got := reached[1+i/64]>>(i%64)&1 == 1; scores[1+i] != score || got != (score >= floor) {
			t.Fatalf("code %d: got %v, which reaches %v: %v; want %v", i, scores[1+i], floor, got, score)
		}
	}
	if scores[0] != guard || scores[n+1] != guard || reached[0] != guard || reached[len(reached)-1] != guard {
		t.Fatal("a guard was overwritten")
	}
}

package simd

import (
	"math"
	"math/rand/v2"
	"slices"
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

// checkScores scores a probe, its negative and the probe again, in one call.
func checkScores(t *testing.T, p *Panels, probe *PanelProbe, want []float32) {
	t.Helper()
	const guard = 12345
	negative := PanelProbe{Start: -probe.Start, Factors: probe.Factors}
	for _, weight := range probe.Weights {
		negative.Weights = append(negative.Weights, -weight)
	}
	for j := 1; j < PanelTerms; j++ {
		negative.Factors[j] *= -1
	}
	n, signs := len(want), []float32{1, -1, 1}
	var scorings []Scoring
	for i, probe := range []*PanelProbe{probe, &negative, probe} {
		scores, reached := slices.Repeat([]float32{guard}, n+1), slices.Repeat([]uint64{guard}, n/PanelCodes+1)
		scorings = append(scorings, Scoring{probe, signs[i] * want[i], scores[:n], reached[:n/PanelCodes]})
	}
	ScorePanels(p, scorings...)
	for which, s := range scorings {
		for i, score := range want {
			score *= signs[which]
			if got := s.Reached[i/64]>>(i%64)&1 == 1; s.Scores[i] != score || got != (score >= s.Floor) {
				t.Fatalf("probe %d, code %d: got %v, which reaches %v: %v; want %v", which, i, s.Scores[i], s.Floor, got, score)
			}
		}
		if s.Scores[:n+1][n] != guard || s.Reached[:n/PanelCodes+1][n/PanelCodes] != guard {
			t.Fatal("a guard was overwritten")
		}
	}
}

package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// smallTerms returns small whole numbers, which make every float exact.
func smallTerms(rng *rand.Rand) (terms [PanelTerms]float32) {
	for j := range terms {
		terms[j] = float32(rng.IntN(7) - 3)
	}
	return terms
}

// randomProbe has weights all at the limit, of one sign, in a third of cases.
func randomProbe(rng *rand.Rand, length int) *PanelProbe {
	probe := PanelProbe{Weights: make([]int8, (length+3)&^3), Start: rng.Int32N(2000) - 1000, Factors: smallTerms(rng)}
	limit, kind := PanelWeightLimit(), rng.IntN(6)
	for i := range length {
		probe.Weights[i] = int8(rng.IntN(2*limit+1) - limit)
		if kind < 2 {
			probe.Weights[i] = int8(limit * (2*kind - 1))
		}
	}
	return &probe
}

type panelCode struct {
	levels []uint8
	terms  [PanelTerms]float32
}

// randomCode has levels all at one end of their range in half of cases.
func randomCode(rng *rand.Rand, length int) panelCode {
	c, kind := panelCode{make([]uint8, (length+3)&^3), smallTerms(rng)}, rng.IntN(4)
	for i := range c.levels {
		c.levels[i] = uint8(rng.Uint32())
		if kind < 2 {
			c.levels[i] = uint8(kind * math.MaxUint8)
		}
	}
	return c
}

func (c panelCode) score(probe *PanelProbe) (score float32) {
	dot := probe.Start
	for i, weight := range probe.Weights {
		dot += int32(weight) * int32(c.levels[i])
	}
	c.terms[0] *= float32(dot)
	for j, term := range c.terms {
		score += term * probe.Factors[j]
	}
	return score
}

func TestScorePanels(t *testing.T) {
	const guard = 12345
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for length := 1; length < 57; length++ {
			p := NewPanels(1+rng.IntN(200), length)
			n, words := p.Len(), p.Len()/PanelCodes
			codes := make([]panelCode, n)
			for i := range codes {
				codes[i] = randomCode(rng, length)
				p.Set(i, codes[i].levels, codes[i].terms)
			}
			scorings := make([]Scoring, length%(3*PanelProbes-1))
			for i := range scorings {
				probe := randomProbe(rng, length)
				scores, reached := slices.Repeat([]float32{guard}, n+1), slices.Repeat([]uint64{guard}, words+1)
				scorings[i] = Scoring{probe, codes[rng.IntN(n)].score(probe), scores[:n], reached[:words]}
			}
			ScorePanels(&p, scorings...)
			for _, s := range scorings {
				checkScoring(t, s, codes)
				if s.Scores[:n+1][n] != guard || s.Reached[:words+1][words] != guard {
					t.Fatal("a guard was overwritten")
				}
			}
		}
	})
}

func checkScoring(t *testing.T, s Scoring, codes []panelCode) {
	t.Helper()
	for i, code := range codes {
		want, reached := code.score(s.Probe), s.Reached[i/64]>>(i%64)&1 == 1
		if reached != (want >= s.Floor) || reached && s.Scores[i] != want {
			t.Fatalf("code %d: got %v, which reaches %v: %v; want %v", i, s.Scores[i], s.Floor, reached, want)
		}
	}
}

// BenchmarkScorePanels scores blocks of half a megabyte: one that stays in the cache, or too many to.
func BenchmarkScorePanels(b *testing.B) {
	for _, length := range []int{384, 1536} {
		for _, count := range []int{1, 600} {
			blocks := make([]Panels, count)
			for i := range blocks {
				blocks[i] = NewPanels(480<<10/length, length)
				clear(blocks[i].levels) // so that each page is one of its own
				clear(blocks[i].terms)
			}
			for set := range eachKernelSet {
				for _, probes := range []int{1, 2, 6, 32, 128} {
					name := fmt.Sprintf("%s/length=%d/blocks=%d/probes=%d", set, length, count, probes)
					b.Run(name, func(b *testing.B) {
						benchmarkBlocks(b, blocks, length, probes)
					})
				}
			}
		}
	}
}

func benchmarkBlocks(b *testing.B, blocks []Panels, length, probes int) {
	rng, n := rand.New(rand.NewPCG(1, 1)), blocks[0].Len()
	scorings := make([]Scoring, probes)
	for i := range scorings {
		scorings[i] = Scoring{randomProbe(rng, length), 1, make([]float32, n), make([]uint64, n/PanelCodes)}
	}
	for i := 0; b.Loop(); i++ {
		ScorePanels(&blocks[i%len(blocks)], scorings...)
	}
	b.ReportMetric(float64(b.N*probes*n*length)/float64(b.Elapsed()), "products/ns")
}

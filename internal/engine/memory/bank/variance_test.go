package bank

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

func varianceByDefinition(probe pattern.Probe, c Code) float64 {
	var products, probeSquares, codeSquares float64
	for t, v := range c.Values {
		if p := probe.At(t); probe.IsKnown(t) {
			products += p * p * v * v
			probeSquares += p * p
			codeSquares += v * v
		}
	}
	return products / (probeSquares * codeSquares)
}

func TestVariancesAreRoundedAlikeOnEveryProcessor(t *testing.T) {
	if greatest := slices.Max(newOverlap([]float64{0.6, 0, -0.8}).Weights); greatest != simd.MaxDenseWeight {
		t.Errorf("the greatest weight is %d, and all processors take %d", greatest, simd.MaxDenseWeight)
	}
}

func TestVariancesAreCloseUpperBounds(t *testing.T) {
	rng := seeded(1)
	for _, length := range []int{1, 5, 255} {
		shape := analogueShape(length)
		codes := draw(uniformSource(rng, shape), 1500)
		m := newModel(t, shape, codes[:1490])
		m.upsert(t, codes[1490:])
		m.delete(t, []string{"c7", "c1495"})
		// The first probes read each code, and the later ones their squares.
		probes, first := probesLike(rng, shape, codes[0]), map[int][]float64{}
		for i, probe := range slices.Repeat(probes, 3) {
			floor := 1.2 / float64(length)
			found := sweepAt(t, Variances, m.Snapshot(), probe, 0, floor)
			got := found[0]
			above := slices.DeleteFunc(slices.Clone(got), func(variance float64) bool { return variance < floor })
			if !slices.Equal(found[1], above) {
				t.Errorf("length %d: a floor leaves %d bounds, want %d", length, len(found[1]), len(above))
			}
			var want []float64
			for _, c := range m.codes {
				want = append(want, varianceByDefinition(probe, c))
			}
			slices.Sort(got)
			if i < len(probes) {
				first[i] = got
			} else if !slices.Equal(got, first[i%len(probes)]) {
				t.Errorf("length %d: a probe's bounds have changed since it was first sent", length)
			}
			slices.Sort(want)
			if !slices.EqualFunc(got, want, func(bound, variance float64) bool { return bound >= variance }) {
				t.Fatalf("length %d: the %d bounds do not cover the %d variances", length, len(got), len(want))
			}
			if excess := floats.Sum(got) / floats.Sum(want); excess > 1.3 {
				t.Errorf("length %d: the bounds are %.2f times the variances", length, excess)
			}
		}
	}
}

package bank

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// crowdedCodes returns crowds of several sizes, and strays round each. A stray is a step away
// from any earlier code, so some are connected through one member alone, and some not at all.
func crowdedCodes(rng *rand.Rand, shape pattern.Shape) []Code {
	step := func(from Code, size float64) Code {
		c := Code{Bits: slices.Clone(from.Bits), Values: slices.Clone(from.Values)}
		for t := range shape.Length {
			if shape.Kind == pattern.Analogue {
				c.Values[t] += math.Sqrt(size) * 2 * rng.NormFloat64()
			} else if rng.Float64() < size {
				c.Bits[t/64] ^= 1 << (63 - t%64)
			}
		}
		return c
	}
	origin := Code{Bits: pattern.NewBits(shape.Length)}
	if shape.Kind == pattern.Analogue {
		origin = Code{Values: make([]float64, shape.Length)}
	}
	var codes []Code
	for _, size := range []int{200, 120, 30} {
		centre, first := step(origin, 0.5), len(codes)
		for range size {
			codes = append(codes, step(centre, 0.04))
		}
		for range size / 2 {
			codes = append(codes, step(codes[first+rng.IntN(len(codes)-first)], 0.06+0.1*rng.Float64()))
		}
	}
	for i, number := range rng.Perm(len(codes)) {
		codes[i].ID = fmt.Sprint("c", number)
	}
	return codes
}

func TestCrowdsAreSetAsideAndLeaveTheClustersAsTheyAre(t *testing.T) {
	for seed := range 12 {
		shape, q := binaryShape(200), Query{MaxDistance: new(16 + seed)}
		if seed%3 == 0 {
			shape, q = analogueShape(40), Query{MinCorrelation: new(0.92 - 0.003*float64(seed))}
		}
		codes := crowdedCodes(seeded(seed), shape)
		m := newModel(t, shape, codes[:len(codes)-60])
		m.upsert(t, codes[len(codes)-65:])
		m.delete(t, []string{"c3", "c17"})
		s := m.Snapshot()

		p, err := newPairing(t.Context(), s, q, ignoreProgress)
		if err == nil {
			p.sets = newForest(s.positions())
			err = p.setCrowdsAside(t.Context())
		}
		if err != nil || p.distinct.count > s.count-leastCrowd {
			t.Errorf("%v, %s: %d of %d codes are left: %v", shape, q.describe(), p.distinct.count, s.count, err)
		}
		want := clustersByFlooding(pairsByBruteForce(shape, slices.Collect(s.All()), q))
		if got, err := s.Clusters(t.Context(), q, ignoreProgress); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%v, %s: got %d clusters, want %d: %v", shape, q.describe(), len(got), len(want), err)
		}
	}
}

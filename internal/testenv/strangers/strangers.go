// Package strangers makes the sets on which the default verdict is measured:
// codes to store, copies of them that should match, and strangers that should not.
package strangers

import (
	"math"
	"math/rand/v2"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Set holds patterns as numbers, in which NaN is unknown.
type Set struct {
	Kind                      pattern.Kind
	Stored, Copies, Strangers [][]float64
	// Groups and CopyGroups have the group of each stored code and each copy, if there are groups.
	Groups, CopyGroups []int
}

// Edit changes a value of a pattern.
type Edit func(rng *rand.Rand, value float64) float64

// Flip negates a share of the values.
func Flip(share float64) Edit {
	return func(rng *rand.Rand, value float64) float64 {
		if rng.Float64() < share {
			return -value
		}
		return value
	}
}

// Hide makes a share of the values unknown.
func Hide(share float64) Edit {
	return func(rng *rand.Rand, value float64) float64 {
		if rng.Float64() < share {
			return math.NaN()
		}
		return value
	}
}

// Gaussian adds normal noise.
func Gaussian(deviation float64) Edit {
	return func(rng *rand.Rand, value float64) float64 { return value + deviation*rng.NormFloat64() }
}

// Edited returns count patterns: each of the originals in turn, edited.
func Edited(rng *rand.Rand, originals [][]float64, count int, edit Edit) [][]float64 {
	patterns := make([][]float64, count)
	for i := range patterns {
		original := originals[i%len(originals)]
		patterns[i] = make([]float64, len(original))
		for t, value := range original {
			patterns[i][t] = edit(rng, value)
		}
	}
	return patterns
}

// WithProbes returns the set with its copies and its strangers edited alike.
func (s Set) WithProbes(rng *rand.Rand, edit Edit) Set {
	s.Copies = Edited(rng, s.Copies, len(s.Copies), edit)
	s.Strangers = Edited(rng, s.Strangers, len(s.Strangers), edit)
	return s
}

// First returns the set with only its first codes, and their copies.
func (s Set) First(codes int) Set {
	s.Stored = s.Stored[:codes]
	s.Copies = s.Copies[:codes]
	return s
}

const (
	copies    = 400
	strangers = 1_000
)

func drawn(rng *rand.Rand, count, length int, draw Edit) [][]float64 {
	return Edited(rng, [][]float64{make([]float64, length)}, count, draw)
}

// Repeated has codes of fair bits, each repeated a number of times, and copies with
// a share flipped. With one repeat they are plain random codes.
func Repeated(rng *rand.Rand, codes, bits, repeats int, flipped float64) Set {
	fairSign := func(rng *rand.Rand, _ float64) float64 { return float64(2*rng.IntN(2) - 1) }
	all := drawn(rng, codes+strangers, bits, fairSign)
	for i, short := range all {
		all[i] = make([]float64, bits*repeats)
		for t := range all[i] {
			all[i][t] = short[t/repeats]
		}
	}
	return Set{
		Kind:      pattern.Binary,
		Stored:    all[:codes],
		Copies:    Edited(rng, all[:codes], copies, Flip(flipped)),
		Strangers: all[codes:],
	}
}

// Clustered has vectors round some centres, as the embeddings of texts on a few
// topics are. Its strangers are new members of the same clusters.
func Clustered(rng *rand.Rand, codes, clusters int) Set {
	const (
		length = 128
		spread = 0.9 // of a cluster's members round its centre
		edit   = 0.3 // the deviation of a copy from its original
	)
	all := Edited(rng, drawn(rng, clusters, length, Gaussian(1)), codes+strangers, Gaussian(spread))
	return Set{
		Kind:      pattern.Analogue,
		Stored:    all[:codes],
		Copies:    Edited(rng, all[:codes], copies, Gaussian(edit)),
		Strangers: all[codes:],
	}
}

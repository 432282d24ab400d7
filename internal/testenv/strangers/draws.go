package strangers

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Draws returns sets of each size, so many times over. They store codes picked
// at random, each with its copy. If s has no strangers, the other codes serve.
func (s Set) Draws(rng *rand.Rand, times int, sizes ...int) []Set {
	var sets []Set
	for _, size := range slices.Repeat(sizes, times) {
		order := rng.Perm(min(len(s.Stored), len(s.Copies)))
		others := s.Strangers
		if others == nil {
			others = picked(s.Stored, order[size:])
		}
		some := rng.Perm(len(others))[:min(len(others), max(100, strangers/times))]
		sets = append(sets, Set{
			Kind:      s.Kind,
			Stored:    picked(s.Stored, order[:size]),
			Copies:    picked(s.Copies, order[:min(size, copies)]),
			Strangers: picked(others, some),
		})
	}
	return sets
}

func picked(patterns [][]float64, indices []int) [][]float64 {
	some := make([][]float64, len(indices))
	for i, index := range indices {
		some[i] = patterns[index]
	}
	return some
}

// Beside returns the set with more codes stored, of which it has no copies.
func (s Set) Beside(codes [][]float64) Set {
	s.Stored = slices.Concat(s.Stored, codes)
	return s
}

// Biased has codes of independent bits of which a share are set, and copies with a share flipped.
func Biased(rng *rand.Rand, codes, bits int, set, flipped float64) Set {
	all := Edited(rng, [][]float64{slices.Repeat([]float64{-1}, bits)}, codes+strangers, Flip(set))
	return Set{
		Kind:      pattern.Binary,
		Stored:    all[:codes],
		Copies:    Edited(rng, all[:codes], copies, Flip(flipped)),
		Strangers: all[codes:],
	}
}

// People has some embeddings of each of so many people, which are groups. Those
// of one person have a cosine of 0.55. Its copies are new pictures of each.
func People(rng *rand.Rand, people, pictures int) Set {
	const length, cosine = 512, 0.55
	picture := Gaussian(math.Sqrt(1/cosine - 1))
	faces := drawn(rng, people, length, Gaussian(1))
	set := Set{
		Kind:      pattern.Analogue,
		Stored:    Edited(rng, faces, people*pictures, picture),
		Copies:    Edited(rng, faces, people, picture),
		Strangers: drawn(rng, strangers, length, Gaussian(1)),
	}
	for i := range set.Stored {
		set.Groups = append(set.Groups, i%people)
	}
	set.CopyGroups = set.Groups[:people]
	return set
}

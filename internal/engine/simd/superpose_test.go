package simd

import (
	"math/rand/v2"
	"testing"
)

// weightedWords returns slices at an odd offset, with more data on both sides
// that a stray read would add to the sums.
func weightedWords[T any](rng *rand.Rand, count int, weight func() T) ([]uint64, []T) {
	offset := 1 + count%3
	words, weights := make([]uint64, offset+count+2), make([]T, offset+count+2)
	for i := range words {
		words[i], weights[i] = rng.Uint64(), weight()
	}
	return words[offset:][:count], weights[offset:][:count]
}

func TestSuperpose(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	atEachLevel(t, func(t *testing.T) {
		for count := range 70 {
			words, weights := weightedWords(rng, count, rng.NormFloat64)
			var got, want [66]float64
			got[0], got[1], got[65], want[0], want[65] = 7, 7, 7, 7, 7
			for i, word := range words {
				for position := range 64 {
					want[1+position] += weights[i] * float64(int(word>>(63-position)&1)*2-1)
				}
			}
			Superpose((*[64]float64)(got[1:]), words, weights)
			if got != want {
				t.Fatalf("%d words: got %v, want %v", count, got, want)
			}
		}
	})
}

func TestVote(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	atEachLevel(t, func(t *testing.T) {
		for count := range 200 {
			// Small weights make sums that equal a level, and large ones need all 16 bits.
			scale := []int16{1, 1 << 8}[count%2]
			weight := func() int16 { return scale * int16(rng.IntN(7)-3) }
			words, weights := weightedWords(rng, count, weight)
			levels := [2]int16{weight(), weight()}
			var want [2]uint64
			for bit := range 64 {
				var sum int16
				for i, word := range words {
					sum += weights[i] * int16(word>>bit&1)
				}
				for i, level := range levels {
					if sum > level {
						want[i] |= 1 << bit
					}
				}
			}
			if low, high := Vote(words, weights, levels[0], levels[1]); [2]uint64{low, high} != want {
				t.Fatalf("%d words: got %x and %x, want %x", count, low, high, want)
			}
		}
	})
}

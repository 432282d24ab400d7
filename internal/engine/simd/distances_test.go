package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDistances(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		random := func(n int) []uint64 {
			words := make([]uint64, n+1)
			for i := range words {
				words[i] = rng.Uint64()
			}
			return words[1:] // off the alignment of an allocation
		}
		const guard = -7
		for trial := range 40 {
			codes, words := DistanceCodes*(trial%5), 1+trial%7
			strips, code, mask := random(codes*words), random(words), random(words)
			got, want := slices.Repeat([]int32{guard}, codes+2), make([]int32, codes+2)
			want[0], want[codes+1] = guard, guard
			for i := range codes {
				for bit := range 64 * words {
					want[1+i] += int32((strips[bit/64*codes+i] ^ code[bit/64]) & mask[bit/64] >> (bit % 64) & 1)
				}
			}
			Distances(got[1:codes+1], strips, code, mask)
			if !slices.Equal(got, want) {
				t.Fatalf("%d codes of %d words: got %v, want %v", codes, words, got, want)
			}
		}
	})
}

package simd

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSift(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		entries := make([]uint32, 1000+SiftStep)
		for i := range entries {
			entries[i] = rng.Uint32()
		}
		for trial := range 200 {
			runs, tested := make([]Run, trial%40), ^uint32(0)<<rng.IntN(32)
			var got, want []uint32
			for i := range runs {
				start := rng.Uint32N(1001)
				r := Run{
					Start:   start,
					End:     min(1000, start+rng.Uint32N(1<<rng.IntN(10))),
					Pattern: rng.Uint32(),
					Errors:  rng.Uint32N(20),
				}
				for at := r.Start; at < r.End; at++ {
					if bits.OnesCount32((entries[at]^r.Pattern)&tested) <= int(r.Errors) {
						want = append(want, at)
					}
				}
				runs[i] = r
			}
			for _, s := range Sift(nil, entries, runs, tested) {
				for ; s.Passed != 0; s.Passed &= s.Passed - 1 {
					got = append(got, s.First+uint32(bits.TrailingZeros32(s.Passed)))
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("trial %d: got %v, want %v", trial, got, want)
			}
		}
	})
}

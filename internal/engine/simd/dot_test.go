package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDot(t *testing.T) {
	// Small integers sum exactly in any order, and NaN guards show a stray read.
	rng := rand.New(rand.NewPCG(1, 1))
	guarded := func(offset, n int) []float32 {
		all := make([]float32, offset+n+DotBlock)
		for i := range all {
			all[i] = float32(math.NaN())
		}
		for i := range n {
			all[offset+i] = float32(rng.IntN(201) - 100)
		}
		return all[offset : offset+n]
	}
	atEachLevel(t, func(t *testing.T) {
		for n := range 4*DotBlock + 2 {
			a, b := guarded(n%7, n), guarded(n%5, n)
			var want float32
			for i := range a {
				want += a[i] * b[i]
			}
			if got := Dot(a, b); got != want {
				t.Fatalf("length %d: got %v, want %v", n, got, want)
			}
		}
	})
}

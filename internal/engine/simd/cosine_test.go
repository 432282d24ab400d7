package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Small integers sum exactly in any order, and NaN guards show a stray read.
func TestCosineSums(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	atEachLevel(t, func(t *testing.T) {
		for n := range 4*cosineBlock + 2 {
			offset := n % 7
			row := make([]float32, offset+n+cosineBlock)
			probe := make([]float64, len(row))
			for i := range row {
				row[i], probe[i] = float32(math.NaN()), math.NaN()
			}
			row, probe = row[offset:][:n], probe[offset:][:n]
			var wantDot, wantSquares float64
			for i := range n {
				value, weight := float64(rng.IntN(2_000_001)-1_000_000), float64(rng.IntN(201)-100)
				row[i], probe[i] = float32(value), weight
				wantDot += value * weight
				wantSquares += value * value
			}
			if dot, squares := CosineSums(row, probe, row); dot != wantDot || squares != wantSquares {
				t.Fatalf("length %d: got %v and %v, want %v and %v", n, dot, squares, wantDot, wantSquares)
			}
		}
	})
}

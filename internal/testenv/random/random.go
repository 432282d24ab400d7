// Package random draws patterns for tests.
package random

import (
	"math/rand/v2"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Bits draws a binary pattern whose bits are as often set as clear.
func Bits(rng *rand.Rand, length int) pattern.Bits {
	b := pattern.NewBits(length)
	for w := range b {
		b[w] = rng.Uint64()
	}
	b[len(b)-1] &^= 1<<(63-(length-1)%64) - 1
	return b
}

// Gaussian draws the values of an analogue pattern.
func Gaussian(rng *rand.Rand, length int, mean, deviation float64) []float64 {
	values := make([]float64, length)
	for t := range values {
		values[t] = mean + deviation*rng.NormFloat64()
	}
	return values
}

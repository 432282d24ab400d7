package bank

import (
	"math/rand/v2"
	"strconv"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

func randomBits(rng *rand.Rand, length int) pattern.Bits {
	b := pattern.NewBits(length)
	for w := range b {
		b[w] = rng.Uint64()
	}
	b[len(b)-1] &^= 1<<(63-(length-1)%64) - 1
	return b
}

func gaussian(rng *rand.Rand, length int, mean, deviation float64) []float64 {
	values := make([]float64, length)
	for t := range values {
		values[t] = mean + deviation*rng.NormFloat64()
	}
	return values
}

// source draws the patterns of a network.
type source func() Code

func uniformSource(rng *rand.Rand, shape pattern.Shape) source {
	if shape.Kind == pattern.Analogue {
		return func() Code { return Code{Values: gaussian(rng, shape.Length, 0, 1)} }
	}
	return func() Code { return Code{Bits: randomBits(rng, shape.Length)} }
}

func draw(next source, count int) []Code {
	codes := make([]Code, count)
	for i := range codes {
		codes[i] = next()
		codes[i].ID = "c" + strconv.Itoa(i)
	}
	return codes
}

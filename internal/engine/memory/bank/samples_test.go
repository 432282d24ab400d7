package bank

import (
	"math/rand/v2"
	"strconv"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/random"
)

// source draws the patterns of a network.
type source func() Code

func uniformSource(rng *rand.Rand, shape pattern.Shape) source {
	if shape.Kind == pattern.Analogue {
		return func() Code { return Code{Values: random.Gaussian(rng, shape.Length, 0, 1)} }
	}
	return func() Code { return Code{Bits: random.Bits(rng, shape.Length)} }
}

func draw(next source, count int) []Code {
	codes := make([]Code, count)
	for i := range codes {
		codes[i] = next()
		codes[i].ID = "c" + strconv.Itoa(i)
	}
	return codes
}

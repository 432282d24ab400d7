package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/random"
)

func flipped(rng *rand.Rand, code pattern.Bits, length, flips int) pattern.Bits {
	b := slices.Clone(code)
	for flips = min(flips, length); flips > 0; {
		if t := rng.IntN(length); b.Get(t) == code.Get(t) {
			b.Flip(t)
			flips--
		}
	}
	return b
}

// source draws the patterns of a network.
type source func() bank.Code

func uniformSource(rng *rand.Rand, shape pattern.Shape) source {
	if shape.Kind == pattern.Analogue {
		return func() bank.Code { return bank.Code{Values: random.Gaussian(rng, shape.Length, 0, 1)} }
	}
	return func() bank.Code { return bank.Code{Bits: random.Bits(rng, shape.Length)} }
}

// skewedSource draws mostly clear bits, or values that share a large mean.
func skewedSource(rng *rand.Rand, shape pattern.Shape) source {
	if shape.Kind == pattern.Analogue {
		return func() bank.Code { return bank.Code{Values: random.Gaussian(rng, shape.Length, 100, 5)} }
	}
	return func() bank.Code {
		b := random.Bits(rng, shape.Length)
		for w := range b {
			b[w] &= rng.Uint64() & rng.Uint64()
		}
		return bank.Code{Bits: b}
	}
}

// sparseSource draws codes as molecules' fingerprints are: each has a few bits of its own,
// and many of some fragments that others have too.
func sparseSource(rng *rand.Rand, length int) source {
	return func() bank.Code {
		b := pattern.NewBits(length)
		for range rng.IntN(length / 8) {
			b.Set(int(float64(length) * math.Pow(rng.Float64(), 4)))
		}
		return bank.Code{Bits: b}
	}
}

// narrowed draws a source's values as float32 holds them, as embeddings are.
func narrowed(next source) source {
	return func() bank.Code {
		c := next()
		for t, v := range c.Values {
			c.Values[t] = float64(float32(v))
		}
		return c
	}
}

// clusteredSource draws copies and near-copies of a few centres.
func clusteredSource(rng *rand.Rand, shape pattern.Shape, clusters int) source {
	centres := draw(uniformSource(rng, shape), clusters)
	return func() bank.Code { return nearTo(rng, shape, centres[rng.IntN(clusters)], 0.02*float64(rng.IntN(4))) }
}

// extremeSource draws analogue codes of any magnitude, some with all magnitudes at once.
func extremeSource(rng *rand.Rand, length int) source {
	return func() bank.Code {
		values, mixed := random.Gaussian(rng, length, 0, 1), rng.IntN(2) == 0
		scales := []float64{1e-318, 1e-300, 1e-160, 1, 1e160, 1e300, 1e307}
		scale := scales[rng.IntN(len(scales))]
		for t := range values {
			values[t] *= scale
			if mixed {
				scale = scales[rng.IntN(len(scales))]
			}
		}
		return bank.Code{Values: values}
	}
}

// nearTo flips a share of a code's bits, or scales each of its values by about that much.
func nearTo(rng *rand.Rand, shape pattern.Shape, c bank.Code, noise float64) bank.Code {
	if shape.Kind == pattern.Binary {
		return bank.Code{Bits: flipped(rng, c.Bits, shape.Length, int(noise*float64(shape.Length)))}
	}
	values := random.Gaussian(rng, shape.Length, 1, noise)
	for t, v := range c.Values {
		values[t] *= v
	}
	return bank.Code{Values: values}
}

func draw(next source, count int) []bank.Code {
	codes := make([]bank.Code, count)
	for i := range codes {
		codes[i] = next()
		codes[i].ID = "c" + strconv.Itoa(i)
	}
	return codes
}

func exactProbe(c bank.Code) pattern.Probe { return pattern.Probe{Signs: c.Bits, Values: c.Values} }

// weighted gives a probe's bits the confidences that weight draws.
func weighted(p pattern.Probe, length int, weight func() float64) pattern.Probe {
	p.Values = make([]float64, length)
	for t := range p.Values {
		p.Values[t] = p.Signs.Sign(t) * math.Abs(weight())
	}
	return p
}

// erased forgets about half of a probe's positions, but not its largest.
func erased(rng *rand.Rand, p pattern.Probe, length int) pattern.Probe {
	known, largest := random.Bits(rng, length), 0
	for t := range length {
		if math.Abs(p.At(t)) > math.Abs(p.At(largest)) {
			largest = t
		}
	}
	known.Set(largest)
	partial := pattern.Probe{Signs: slices.Clone(p.Signs), Known: known, Values: slices.Clone(p.Values)}
	for w := range partial.Signs {
		partial.Signs[w] &= known[w]
	}
	for t := range partial.Values {
		if !known.Get(t) {
			partial.Values[t] = 0
		}
	}
	return partial
}

// probesLike returns a probe of every sort, made from a code.
func probesLike(rng *rand.Rand, shape pattern.Shape, c bank.Code) []pattern.Probe {
	n := shape.Length
	noisy := exactProbe(nearTo(rng, shape, c, 0.2))
	probes := []pattern.Probe{exactProbe(c), noisy, erased(rng, noisy, n), exactProbe(uniformSource(rng, shape)())}
	if shape.Kind == pattern.Analogue || !measure.For(shape).Weighted {
		return probes
	}
	soft := weighted(noisy, n, rng.NormFloat64)
	return append(probes, soft, erased(rng, soft, n),
		weighted(noisy, n, func() float64 { return 0.1 * float64(1+rng.IntN(3)) }),
		weighted(noisy, n, func() float64 { return math.Exp(8 * rng.NormFloat64()) }))
}

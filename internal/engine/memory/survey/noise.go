package survey

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/pattern"
	"github.com/engram/engram/internal/limits"
)

// Noise names a way of damaging a code, and gives a level its meaning.
type Noise string

// The kinds of noise.
const (
	Flip     Noise = "flip"     // the level is the share of positions that change sign
	Erase    Noise = "erase"    // the share that become unknown
	Gaussian Noise = "gaussian" // the standard deviation, in units of the code's RMS
)

// highestLevel returns 0 for a noise that does not exist.
func (n Noise) highestLevel() float64 {
	return map[Noise]float64{Flip: 1, Erase: 1, Gaussian: limits.SimulationNoise}[n]
}

func (n Noise) usualLevels() []float64 {
	switch n {
	case Erase:
		return []float64{0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95}
	case Gaussian:
		return []float64{0, 0.5, 1, 1.5, 2, 3, 4, 6}
	default:
		return []float64{0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45}
	}
}

// damage returns a noisy copy of a code, unless nothing at all is left of it.
func (n Noise) damage(code pattern.Probe, length int, level float64, rng *rand.Rand) (probe pattern.Probe, ok bool) {
	probe = pattern.Probe{Signs: slices.Clone(code.Signs), Values: slices.Clone(code.Values)}
	count := int(math.Round(level * float64(length)))
	switch {
	case n == Gaussian:
		probe.Values = withGaussian(code, length, level, rng)
	case n == Flip:
		flip(&probe, choose(rng, length, count))
	case count == length:
		return probe, false
	case count > 0:
		erase(&probe, length, choose(rng, length, count))
	}
	if probe.Values == nil {
		return probe, true
	}
	probe.Signs = signsOf(probe.Values)
	return probe, slices.ContainsFunc(probe.Values, func(value float64) bool { return value != 0 })
}

// choose returns count positions. With the same stream, a greater count only adds to them.
func choose(rng *rand.Rand, length, count int) []int32 {
	positions := make([]int32, length)
	for t := range positions {
		positions[t] = int32(t)
	}
	for i := range count {
		j := i + rng.IntN(length-i)
		positions[i], positions[j] = positions[j], positions[i]
	}
	return positions[:count]
}

func flip(probe *pattern.Probe, positions []int32) {
	for _, t := range positions {
		if probe.Signs.Flip(int(t)); probe.Values != nil {
			probe.Values[t] = -probe.Values[t]
		}
	}
}

func erase(probe *pattern.Probe, length int, positions []int32) {
	probe.Known = pattern.NewBits(length)
	for t := range length {
		probe.Known.Set(t)
	}
	for _, t := range positions {
		if probe.Known.Flip(int(t)); probe.Values != nil {
			probe.Values[t] = 0
		}
	}
	for w, known := range probe.Known {
		probe.Signs[w] &= known
	}
}

// withGaussian returns the code at an RMS of 1, which changes no correlation, plus noise.
func withGaussian(code pattern.Probe, length int, deviation float64, rng *rand.Rand) []float64 {
	scale := 1.0
	if code.Values != nil {
		code.Values, scale = unit(code.Values), math.Sqrt(float64(length))
	}
	values := make([]float64, length)
	for t := range values {
		values[t] = scale*code.At(t) + deviation*rng.NormFloat64()
	}
	return values
}

package survey

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/limits"
)

// Noise names a way of damaging a code, and gives a level its meaning.
type Noise string

// The kinds of noise.
const (
	Flip     Noise = "flip"     // the level is each position's chance of changing sign
	Erase    Noise = "erase"    // the level is each position's chance of becoming unknown
	Gaussian Noise = "gaussian" // the level is the standard deviation, in units of the code's RMS
)

// highestLevel returns the most noise that may be asked for, or 0 for a noise that does not exist.
func (n Noise) highestLevel() float64 {
	switch n {
	case Flip, Erase:
		return 1
	case Gaussian:
		return limits.SimulationNoise
	}
	return 0
}

func (n Noise) defaultLevels() []float64 {
	switch n {
	case Erase:
		return []float64{0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95}
	case Gaussian:
		return []float64{0, 0.5, 1, 1.5, 2, 3, 4, 6}
	default:
		return []float64{0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45}
	}
}

// damage returns a noisy copy of a code. It reports false if nothing of the code is left.
func (n Noise) damage(code pattern.Probe, length int, level float64, rng *rand.Rand) (probe pattern.Probe, ok bool) {
	probe = pattern.Probe{Signs: slices.Clone(code.Signs), Values: slices.Clone(code.Values)}
	switch n {
	case Flip:
		flip(&probe, length, level, rng)
	case Erase:
		erase(&probe, length, level, rng)
	case Gaussian:
		probe.Values = withGaussian(code, length, level, rng)
	}
	if probe.Values == nil {
		return probe, probe.KnownCount(length) > 0
	}
	probe.Signs = signsOf(probe.Values)
	return probe, slices.ContainsFunc(probe.Values, func(value float64) bool { return value != 0 })
}

func flip(probe *pattern.Probe, length int, chance float64, rng *rand.Rand) {
	for t := range length {
		if rng.Float64() >= chance {
			continue
		}
		probe.Signs.Flip(t)
		if probe.Values != nil {
			probe.Values[t] = -probe.Values[t]
		}
	}
}

func erase(probe *pattern.Probe, length int, chance float64, rng *rand.Rand) {
	known := pattern.NewBits(length)
	for t := range length {
		if rng.Float64() >= chance {
			known.Set(t)
		} else if probe.Values != nil {
			probe.Values[t] = 0
		}
	}
	for w := range known {
		probe.Signs[w] &= known[w]
	}
	if known.Weight() < length {
		probe.Known = known
	}
}

// withGaussian returns the code at an RMS of 1, which changes no correlation, plus noise.
func withGaussian(code pattern.Probe, length int, deviation float64, rng *rand.Rand) []float64 {
	scale := 1.0
	if code.Values != nil {
		code.Values = unit(code.Values)
		scale = math.Sqrt(float64(length))
	}
	values := make([]float64, length)
	for t := range values {
		values[t] = scale*code.At(t) + deviation*rng.NormFloat64()
	}
	return values
}

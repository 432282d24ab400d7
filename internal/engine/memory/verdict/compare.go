package verdict

import "math"

// Comparison is how a probe lies against its best code and that code's rivals,
// which are the sampled codes that are not near copies of it.
//
// Let the probe correlate by r with the best code, and by s with a rival that
// correlates by g with the best. For a noisy copy of the best code, s is about
// r·g however heavy the noise. A stranger resembles the best code's neighbours
// nearly as much as the best, so s is nearer r. The probe's lean to the rival,
//
//	(s − r·g) / (r − r·g)
//
// runs from 0 for the first case to 1 for a tie.
type Comparison struct {
	// Z is the Fisher transform of r, in which correlations are about normal.
	Z float64
	// Margin is the logarithm of 1 less the greatest lean.
	Margin float64
	// Noise is the logarithm of the share of the leans' squares that independent noise explains.
	Noise  float64
	Rivals float64
}

const (
	// leastMargin keeps a tie from counting for infinitely much.
	leastMargin = 0.03
	// leastCorrelation stands in for that of a pattern which is like no code.
	leastCorrelation = 1e-3
)

// compare takes a probe, its correlation with the best code, and the rivals'
// correlations with each of those. A code has so many positions.
func compare(probe *point, correlation float64, withProbe, withBest []float32, length float64) Comparison {
	r := min(max(correlation, leastCorrelation), 1)
	greatest, squares, ofNoise := sumLeans(float32(r), float32(probe.grain), withProbe, withBest)
	c := Comparison{
		Z:      fisherZ(r, probe.grain),
		Margin: math.Log(max(1-float64(greatest), leastMargin)),
		Rivals: float64(len(withProbe)),
	}
	// The trials know every position, so a partial probe's noise is brought to what it would be over all.
	noise := (1 - r*r + probe.grain) * float64(ofNoise)
	if unexplained := float64(squares) - noise/probe.positions; unexplained > 0 {
		c.Noise = -math.Log1p(unexplained * length / max(noise, rounding))
	}
	return c
}

// sumLeans returns the greatest lean, the sum of their squares, and what that sum
// would be for noise that gave each correlation a variance of 1.
func sumLeans(r, grain float32, withProbe, withBest []float32) (greatest, squares, ofNoise float32) {
	withBest = withBest[:len(withProbe)]
	for i, s := range withProbe {
		g := withBest[i]
		// The grain makes the lean 1 to a rival that the probe cannot tell from the best code.
		scale := 1 / (r*(1-g) + grain)
		lean := 1 - (r-s)*scale
		if lean > greatest {
			greatest = lean
		}
		squares += lean * lean
		ofNoise += (1 - g*g) * scale * scale
	}
	return greatest, squares, ofNoise
}

func fisherZ(r, grain float64) float64 { return math.Log((1+r)/(1-r+grain)) / 2 }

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

// rivalry adds up a probe's leans.
type rivalry struct {
	r, grain float32
	rivals   int
	// greatest and squares are of the leans. ofNoise is what squares would be
	// for noise that gave each correlation a variance of 1.
	greatest, squares, ofNoise float32
}

func newRivalry(probe *point, correlation float64) rivalry {
	return rivalry{r: float32(max(correlation, leastCorrelation)), grain: float32(probe.grain)}
}

// with adds a rival. The grain makes the lean 1 to one that the probe cannot tell from the best code.
func (v rivalry) with(s, g float32) rivalry {
	scale := 1 / (v.r*(1-g) + v.grain)
	lean := 1 - (v.r-s)*scale
	if lean > v.greatest {
		v.greatest = lean
	}
	v.squares += lean * lean
	v.ofNoise += (1 - g*g) * scale * scale
	v.rivals++
	return v
}

// comparison is that of a probe which knows so many of a code's positions. The
// trials know all, so the noise is brought to what it would be over all.
func (v rivalry) comparison(positions, length float64) Comparison {
	r, grain := min(1, float64(v.r)), float64(v.grain)
	c := Comparison{
		Z:      fisherZ(r, grain),
		Margin: math.Log(max(1-float64(v.greatest), leastMargin)),
		Rivals: float64(v.rivals),
	}
	noise := (1 - r*r + grain) * float64(v.ofNoise)
	if unexplained := float64(v.squares) - noise/positions; unexplained > 0 {
		c.Noise = -math.Log1p(unexplained * length / max(noise, rounding))
	}
	return c
}

func fisherZ(r, grain float64) float64 { return math.Log((1+r)/(1-r+grain)) / 2 }

package phones

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

const (
	cepstra    = 16
	peakFloor  = 1.6e-4 // of the loudest frame's power, added to every band
	frameFloor = 0.01   // of a frame's own power, likewise
	fadeRange  = 35     // decibels below the peak at which a frame stops counting towards averages
)

// cepstrum is the cosine transform of the eighth root of a frame's power. A
// root heeds the valleys, which noise fills, less than a logarithm would.
type cepstrum [cepstra]float32

var cosines = func() (basis [features.Bands]cepstrum) {
	for b := range basis {
		for k := range basis[b] {
			basis[b][k] = float32(math.Sqrt(float64(min(k+1, 2))/features.Bands) * math.Cos(math.Pi*float64(k)*(float64(b)+0.5)/features.Bands))
		}
	}
	return basis
}()

func meanPower(f *features.Frame, layout features.Layout) float32 {
	return layout.Power(f) / features.Bands
}

// cepstrumOf transforms a frame that has some mean power, in a sound whose loudest has peak.
func cepstrumOf(f *features.Frame, layout features.Layout, power, peak float32) (c cepstrum) {
	var roots features.Frame
	copy(roots[:layout.Bands()], f[:])
	floor := peakFloor*peak + frameFloor*power
	for b := range roots {
		roots[b] = eighthRoot(roots[b] + floor)
	}
	// Even cosines are symmetric about the middle band and odd ones antisymmetric.
	for b := range features.Bands / 2 {
		mirror, basis := roots[features.Bands-1-b], &cosines[b]
		even, odd := roots[b]+mirror, roots[b]-mirror
		for k := 0; k < cepstra; k += 2 {
			c[k] += even * basis[k]
			c[k+1] += odd * basis[k+1]
		}
	}
	return c
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func eighthRoot(x float32) float32 { return sqrt(sqrt(sqrt(x))) }

func decibels(power, peak float32) float32 { return float32(10 * math.Log10(float64(power/peak))) }

// setting is what a stretch of sound has in common, and so owes largely to the
// voice, the microphone and the gain.
type setting struct {
	peak          float32
	weight        float32
	sums, squares cepstrum
}

// add counts a frame, the more the louder it is.
func (s *setting) add(c *cepstrum, power float32) {
	weight := sqrt(min(max(1+decibels(power, s.peak)/fadeRange, 0.03), 1))
	s.weight += weight
	for k, x := range c {
		s.sums[k] += weight * x
		s.squares[k] += weight * x * x
	}
}

// forget keeps a share of what has been counted.
func (s *setting) forget(kept float32) {
	s.weight *= kept
	for k := range s.sums {
		s.sums[k] *= kept
		s.squares[k] *= kept
	}
}

// norm takes a setting out of cepstra.
type norm struct {
	gain         float32
	mean, spread cepstrum // spread is the standard deviation, after the gain
}

func (s *setting) norm() norm {
	n := norm{gain: 4.5 / eighthRoot(s.peak)} // the perceptron's inputs then have about unit size
	for k := range n.mean {
		n.mean[k] = s.sums[k] / s.weight
		n.spread[k] = sqrt(max(0, s.squares[k]/s.weight-n.mean[k]*n.mean[k])*n.gain*n.gain + 1e-3)
	}
	return n
}

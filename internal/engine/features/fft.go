package features

import (
	"math"
	"math/bits"
)

// The transform is our own because it is most of the cost of a frame, and one
// of a fixed size in single precision is several times as fast as gonum's.
const (
	fftSize = 512
	bins    = fftSize / 2
)

var hamming = func() (w [Window]float32) {
	for i := range w {
		w[i] = float32(0.54 - 0.46*math.Cos(2*math.Pi*float64(i)/(Window-1)))
	}
	return w
}()

// cosines and sines hold exp(−2πik/fftSize).
var cosines, sines = func() (c, s [bins]float32) {
	for k := range bins {
		sin, cos := math.Sincos(-2 * math.Pi * float64(k) / fftSize)
		c[k], s[k] = float32(cos), float32(sin)
	}
	return c, s
}()

// powerSpectrum packs the windowed samples in pairs into a complex transform
// of half the size, and unpicks the result.
func powerSpectrum(dst *[bins]float32, samples *[Window]float32) {
	var re, im [bins]float32
	for i := range Window / 2 {
		j := bits.Reverse8(uint8(i))
		re[j], im[j] = samples[2*i]*hamming[2*i], samples[2*i+1]*hamming[2*i+1]
	}
	for half := 1; half < bins; half *= 2 {
		for k := range half {
			c, s := cosines[k*(bins/half)], sines[k*(bins/half)]
			for i := k; i < bins; i += 2 * half {
				a, b := uint8(i), uint8(i+half)
				x, y := re[b]*c-im[b]*s, re[b]*s+im[b]*c
				re[a], im[a], re[b], im[b] = re[a]+x, im[a]+y, re[a]-x, im[a]-y
			}
		}
	}
	for k := range dst {
		m := uint8(bins - k)
		oddRe, oddIm := im[k]+im[m], re[m]-re[k]
		x := re[k] + re[m] + oddRe*cosines[k] - oddIm*sines[k]
		y := im[k] - im[m] + oddRe*sines[k] + oddIm*cosines[k]
		dst[k] = (x*x + y*y) / 4
	}
}

package features

import (
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/simd"
)

// The transform is our own because it is most of the cost of a frame, and one
// of a fixed size on vector kernels is many times as fast as gonum's.
//
// The two halves of a padded window are folded into the real and imaginary
// parts of one run, which is turned by a quarter of a cycle. Its transform is
// the window's at the frequencies k + ½, and needs no further step to separate them.
const (
	bins    = simd.SpectrumSize
	fftSize = 2 * bins
	stages  = 8
)

// hamming is the Hamming window, followed by zeros for the padding.
var hamming = func() (w [fftSize]float32) {
	for i := range Window {
		w[i] = float32(0.54 - 0.46*math.Cos(2*math.Pi*float64(i)/(Window-1)))
	}
	return w
}()

var (
	quarterTurn = rotations(func(i int) float64 { return float64(i) / (4 * bins) })
	twiddles    = func() (t [stages]simd.Spectrum) {
		for stage := range t {
			t[stage] = rotations(func(i int) float64 { return float64(i>>stage<<stage) / bins })
		}
		return t
	}()
)

func rotations(cycles func(i int) float64) (s simd.Spectrum) {
	for i := range bins {
		sin, cos := math.Sincos(-2 * math.Pi * cycles(i))
		s.Re[i] = float32(cos)
		s.Im[i] = float32(sin)
	}
	return s
}

// placeOf returns where powerSpectrum puts the frequency (bin + ½)·Rate/fftSize.
func placeOf(bin int) uint8 {
	if bin%2 == 1 {
		bin = fftSize - 1 - bin
	}
	return bits.Reverse8(uint8(bin / 2))
}

func powerSpectrum(dst *[bins]float32, samples *[fftSize]float32) {
	var a, b simd.Spectrum
	simd.Fold(&a, samples, &hamming, &quarterTurn)
	for stage := 0; stage < stages; stage += 2 {
		simd.Butterflies(&b, &a, &twiddles[stage])
		simd.Butterflies(&a, &b, &twiddles[stage+1])
	}
	simd.Power(dst, &a)
}

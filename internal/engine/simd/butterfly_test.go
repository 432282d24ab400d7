package simd

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"
)

func randomSpectrum(random *rand.Rand) *Spectrum {
	return &Spectrum{
		Re: [SpectrumSize]float32(normals(random, SpectrumSize)),
		Im: [SpectrumSize]float32(normals(random, SpectrumSize)),
	}
}

func (s *Spectrum) at(i int) complex128 { return complex128(complex(s.Re[i], s.Im[i])) }

func TestFoldAndPowerAreComplexArithmetic(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 5))
		samples := [2 * SpectrumSize]float32(normals(random, 2*SpectrumSize))
		window := [2 * SpectrumSize]float32(normals(random, 2*SpectrumSize))
		twiddles := randomSpectrum(random)
		var folded Spectrum
		var powers [SpectrumSize]float32
		Fold(&folded, &samples, &window, twiddles)
		Power(&powers, &folded)
		for i := range SpectrumSize {
			x, y := samples[i]*window[i], samples[i+SpectrumSize]*window[i+SpectrumSize]
			want := complex128(complex(x, -y)) * twiddles.at(i)
			size := cmplx.Abs(want)
			if cmplx.Abs(folded.at(i)-want) > 1e-6*size || math.Abs(float64(powers[i])-size*size) > 1e-5*size*size {
				t.Fatalf("element %d is %v with the power %v, want %v", i, folded.at(i), powers[i], want)
			}
		}
	})
}

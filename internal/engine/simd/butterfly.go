package simd

// SpectrumSize is the length of a Spectrum.
const SpectrumSize = 256

// Spectrum is a run of complex numbers.
type Spectrum struct{ Re, Im [SpectrumSize]float32 }

// Butterflies does one stage of a Fourier transform in Pease's form, in which
// every stage moves the numbers alike. With a and b the halves of src, which
// must not be dst, dst[2i] = a[i] + b[i] and dst[2i+1] = (a[i] − b[i])·twiddles[i].
func Butterflies(dst, src, twiddles *Spectrum) { butterflies(dst, src, twiddles) }

func butterfliesGo(dst, src, twiddles *Spectrum) {
	const half = SpectrumSize / 2
	for i := range half {
		re, im := src.Re[i]-src.Re[i+half], src.Im[i]-src.Im[i+half]
		dst.Re[2*i], dst.Im[2*i] = src.Re[i]+src.Re[i+half], src.Im[i]+src.Im[i+half]
		dst.Re[2*i+1], dst.Im[2*i+1] = re*twiddles.Re[i]-im*twiddles.Im[i], im*twiddles.Re[i]+re*twiddles.Im[i]
	}
}

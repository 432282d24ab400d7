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

// Fold starts the transform of real samples. With x and y the halves of the samples,
// each times its half of the window, dst[i] = (x[i] − y[i]·√−1)·twiddles[i].
func Fold(dst *Spectrum, samples, window *[2 * SpectrumSize]float32, twiddles *Spectrum) {
	fold(dst, samples, window, twiddles)
}

func foldGo(dst *Spectrum, samples, window *[2 * SpectrumSize]float32, twiddles *Spectrum) {
	for i := range SpectrumSize {
		x, y := samples[i]*window[i], samples[i+SpectrumSize]*window[i+SpectrumSize]
		dst.Re[i] = x*twiddles.Re[i] + y*twiddles.Im[i]
		dst.Im[i] = x*twiddles.Im[i] - y*twiddles.Re[i]
	}
}

// Power sets dst[i] to the squared magnitude of src[i].
func Power(dst *[SpectrumSize]float32, src *Spectrum) { power(dst, src) }

func powerGo(dst *[SpectrumSize]float32, src *Spectrum) {
	for i := range dst {
		dst[i] = src.Re[i]*src.Re[i] + src.Im[i]*src.Im[i]
	}
}

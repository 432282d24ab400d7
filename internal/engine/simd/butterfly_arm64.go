//go:build !purego

package simd

func butterflies(dst, src, twiddles *Spectrum) {
	if active == plainGo {
		butterfliesGo(dst, src, twiddles)
		return
	}
	butterfliesNEON(&dst.Re[0], &src.Re[0], &twiddles.Re[0])
}

func fold(dst *Spectrum, samples, window *[2 * SpectrumSize]float32, twiddles *Spectrum) {
	foldGo(dst, samples, window, twiddles)
}

func power(dst *[SpectrumSize]float32, src *Spectrum) { powerGo(dst, src) }

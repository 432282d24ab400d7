//go:build !purego

package simd

func butterflies(dst, src, twiddles *Spectrum) {
	if active == plainGo {
		butterfliesGo(dst, src, twiddles)
		return
	}
	butterfliesAVX2(&dst.Re[0], &src.Re[0], &twiddles.Re[0])
}

func fold(dst *Spectrum, samples, window *[2 * SpectrumSize]float32, twiddles *Spectrum) {
	if active == plainGo {
		foldGo(dst, samples, window, twiddles)
		return
	}
	foldAVX2(&dst.Re[0], &samples[0], &window[0], &twiddles.Re[0])
}

func power(dst *[SpectrumSize]float32, src *Spectrum) {
	if active == plainGo {
		powerGo(dst, src)
		return
	}
	powerAVX2(&dst[0], &src.Re[0])
}

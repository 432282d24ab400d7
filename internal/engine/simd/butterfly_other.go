//go:build !(amd64 || arm64) || purego

package simd

func butterflies(dst, src, twiddles *Spectrum) { butterfliesGo(dst, src, twiddles) }

func fold(dst *Spectrum, samples, window *[2 * SpectrumSize]float32, twiddles *Spectrum) {
	foldGo(dst, samples, window, twiddles)
}

func power(dst *[SpectrumSize]float32, src *Spectrum) { powerGo(dst, src) }

//go:build !purego

package simd

func butterflies(dst, src, twiddles *Spectrum) {
	if active == plainGo {
		butterfliesGo(dst, src, twiddles)
		return
	}
	butterfliesNEON(&dst.Re[0], &src.Re[0], &twiddles.Re[0])
}

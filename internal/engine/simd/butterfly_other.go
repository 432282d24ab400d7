//go:build !(amd64 || arm64) || purego

package simd

func butterflies(dst, src, twiddles *Spectrum) { butterfliesGo(dst, src, twiddles) }

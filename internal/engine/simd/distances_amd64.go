//go:build !purego

package simd

func distances(dst []int32, strips, code, mask []uint64) {
	if active < avx512 {
		distancesGo(dst, strips, code, mask)
		return
	}
	distancesAVX512(&dst[0], &strips[0], &code[0], &mask[0], len(dst), len(code))
}

//go:build !purego

package simd

import "math"

// maxDistanceWords keeps the kernel's counts, which gain up to 16 a word, within 16 bits.
const maxDistanceWords = math.MaxUint16 / 16

func distances(dst []int32, strips, code, mask []uint64) {
	if active == plainGo || len(code) > maxDistanceWords {
		distancesGo(dst, strips, code, mask)
		return
	}
	distancesNEON(&dst[0], &strips[0], &code[0], &mask[0], len(dst), len(code))
}

package simd

import "math/bits"

// DistanceCodes is the unit of codes that Distances works in.
const DistanceCodes = 32

// Distances sets dst[i] to the number of the mask's bits in which code i differs
// from code. Word w of code i is strips[w*len(dst)+i], and len(dst) is a
// multiple of DistanceCodes.
func Distances(dst []int32, strips, code, mask []uint64) {
	if len(dst)%DistanceCodes != 0 || len(code) == 0 || len(mask) != len(code) || len(strips) != len(dst)*len(code) {
		panic("simd: Distances of unequal lengths")
	}
	if len(dst) > 0 {
		distances(dst, strips, code, mask)
	}
}

func distancesGo(dst []int32, strips, code, mask []uint64) {
	clear(dst)
	for w, word := range code {
		counted := mask[w]
		for i, other := range strips[w*len(dst):][:len(dst)] {
			dst[i] += int32(bits.OnesCount64((word ^ other) & counted))
		}
	}
}

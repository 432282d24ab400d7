//go:build !purego

package simd

func addPlanes(sum, src *Planes, list []uint32, flip uint64) {
	switch active {
	case avx512:
		addPlanesAVX512(&sum.words[0], sum.count, &src.words[0], src.count-1, 8*src.width, list, flip)
	case avx2:
		addPlanesAVX2(&sum.words[0], sum.count, &src.words[0], src.count-1, 8*src.width, list, flip)
	default:
		addPlanesGo(sum, src, list, flip)
	}
}

func exceeding(dst, among []uint64, numbers *Planes, limit, flip uint64) bool {
	switch active {
	case avx512:
		return exceedingAVX512(&dst[0], &among[0], &numbers.words[0], numbers.count, 8*numbers.width, limit, flip)
	case avx2:
		return exceedingAVX2(&dst[0], &among[0], &numbers.words[0], numbers.count, 8*numbers.width, limit, flip)
	}
	return exceedingGo(dst, among, numbers, limit, flip)
}

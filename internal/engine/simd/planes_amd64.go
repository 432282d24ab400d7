//go:build !purego

package simd

func addPlanes(sum, src, next *Planes, list []uint32, flip uint64) {
	if active == plainGo {
		addPlanesGo(sum, src, list, flip)
		return
	}
	// The hardware does not follow so many planes, so prefetch the next column.
	ahead, streaming := &src.words[min(columnWords, len(src.words)-1)], next != nil && next.width == src.width
	if streaming {
		ahead = &next.words[0]
	}
	// A scan that waits for memory is a third faster with the narrower loads.
	if active == avx512 && !streaming {
		addPlanesAVX512(&sum.words[0], sum.count, &src.words[0], src.count-1, 8*src.width, list, flip, ahead)
	} else {
		addPlanesAVX2(&sum.words[0], sum.count, &src.words[0], src.count-1, 8*src.width, list, flip, ahead)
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

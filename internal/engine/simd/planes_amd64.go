//go:build !purego

package simd

type planesKernel func(sum *uint64, depth int, src *uint64, last, width int, list []uint32, flip uint64, ahead *uint64)

var (
	cachedKernels    = [...]planesKernel{avx2: addPlanesAVX2, avx512: addPlanesAVX512}
	streamingKernels = [...]planesKernel{avx2: streamPlanesAVX2, avx512: streamPlanesAVX512}
)

func addPlanes(sum, src, next *Planes, list []uint32, flip uint64) {
	if active == plainGo {
		addPlanesGo(sum, src, list, flip)
		return
	}
	kernel, ahead := cachedKernels[active], src
	if next != nil && next.width == src.width {
		kernel, ahead = streamingKernels[active], next
	}
	kernel(&sum.words[0], sum.count, &src.words[0], src.count-1, 8*src.width, list, flip, &ahead.words[0])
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

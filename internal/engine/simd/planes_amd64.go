//go:build !purego

package simd

import "unsafe"

func addPlanes(sum, src *Planes, list []uint32, flip uint64) {
	kernel := addPlanesAVX2
	switch active {
	case plainGo:
		addPlanesGo(sum, src, list, flip)
		return
	case avx512:
		kernel = addPlanesAVX512
	}
	kernel(&sum.words[0], sum.count, 8*sum.stride, &src.words[0], src.count-1, 8*src.stride, 8*src.width, list, flip)
}

func exceeding(dst, among []uint64, numbers *Planes, limit, flip uint64) bool {
	kernel := exceedingAVX2
	switch active {
	case plainGo:
		return exceedingGo(dst, among, numbers, limit, flip)
	case avx512:
		kernel = exceedingAVX512
	}
	return kernel(&dst[0], &among[0], &numbers.words[0], numbers.count, 8*numbers.stride, 8*numbers.width, limit, flip)
}

func loadTile(dst, src *Planes) {
	switch active {
	case plainGo:
		loadTileGo(dst, src)
	case avx512:
		loadTileAVX512(&dst.words[0], &src.words[0], src.count, 8*src.stride)
	default:
		loadTileAVX2(&dst.words[0], &src.words[0], src.count, 8*src.stride)
	}
}

// screen is screenGo. Meanwhile each tally prefetches an even share of the planes ahead.
func screen(s *Screen, tallies []tally, first int, ahead *Planes) int {
	kernel := screenAVX2
	switch active {
	case plainGo:
		return screenGo(s, tallies, first)
	case avx512:
		kernel = screenAVX512
	}
	share := (ahead.count + len(tallies) - 1) / len(tallies)
	return kernel(&s.tile.words[0], s.depth, (*byte)(unsafe.Pointer(&tallies[0])), first, len(tallies),
		&ahead.words[0], ahead.count, 8*ahead.stride, share)
}

//go:build !purego

package simd

import "unsafe"

func addPlanes(sum, src *Planes, list []uint32, flip uint64) {
	if active == plainGo {
		addPlanesGo(sum, src, list, flip)
		return
	}
	addPlanesNEON(&sum.words[0], sum.count, 8*sum.stride, &src.words[0], src.count-1, 8*src.stride, 8*src.width,
		&list[0], len(list), flip)
}

func exceeding(dst, among []uint64, numbers *Planes, limit, flip uint64) bool {
	if active == plainGo {
		return exceedingGo(dst, among, numbers, limit, flip)
	}
	return exceedingNEON(&dst[0], &among[0], &numbers.words[0], numbers.count, 8*numbers.stride, 8*numbers.width,
		limit, flip) != 0
}

func loadTile(dst, src *Planes) {
	if active == plainGo {
		loadTileGo(dst, src)
		return
	}
	loadTileNEON(&dst.words[0], &src.words[0], src.count, 8*src.stride)
}

// screen is screenGo. Meanwhile each tally prefetches an even share of the planes ahead.
func screen(s *Screen, tallies []tally, first int, ahead *Planes) int {
	if active == plainGo {
		return screenGo(s, tallies, first)
	}
	share := (ahead.count + len(tallies) - 1) / len(tallies)
	return screenNEON(&s.tile.words[0], s.depth, (*byte)(unsafe.Pointer(&tallies[0])), first, len(tallies),
		&ahead.words[0], ahead.count, 8*ahead.stride, share)
}

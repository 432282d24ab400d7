//go:build !(amd64 || arm64) || purego

package simd

func addPlanes(sum, src *Planes, list []uint32, flip uint64) { addPlanesGo(sum, src, list, flip) }

func exceeding(dst, among []uint64, numbers *Planes, limit, flip uint64) bool {
	return exceedingGo(dst, among, numbers, limit, flip)
}

func loadTile(dst, src *Planes) { loadTileGo(dst, src) }

func screen(s *Screen, tallies []tally, first int, _ *Planes) int { return screenGo(s, tallies, first) }

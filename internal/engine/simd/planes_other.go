//go:build !amd64 || purego

package simd

func addPlanes(sum, src, _ *Planes, list []uint32, flip uint64) { addPlanesGo(sum, src, list, flip) }

func exceeding(dst, among []uint64, numbers *Planes, limit, flip uint64) bool {
	return exceedingGo(dst, among, numbers, limit, flip)
}

//go:build !purego

package simd

func sift(dst []Sifted, entries []uint32, runs []Run, tested uint32) int {
	if active == plainGo {
		return siftGo(dst, entries, runs, tested)
	}
	return siftNEON(&dst[0].First, &entries[0], &runs[0].Start, len(runs), tested)
}

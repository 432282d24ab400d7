//go:build !(amd64 || arm64) || purego

package simd

func sift(dst []Sifted, entries []uint32, runs []Run, tested uint32) int {
	return siftGo(dst, entries, runs, tested)
}

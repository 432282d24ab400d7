//go:build !purego

package simd

// cosineKernel returns the sums of the first done values.
func cosineKernel(row []float32, probe []float64, next []float32) (dot, squares float64, done int) {
	blocks := len(row) / cosineBlock
	switch {
	case blocks == 0 || active == plainGo:
	case active == avx512:
		dot, squares = cosineSumsAVX512(&row[0], &probe[0], &next[0], blocks)
		done = blocks * cosineBlock
	default:
		dot, squares = cosineSumsAVX2(&row[0], &probe[0], &next[0], blocks)
		done = blocks * cosineBlock
	}
	return dot, squares, done
}

//go:build !purego

package simd

// dotKernel returns the dot product of the first done elements.
func dotKernel(a, b []float32) (sum float32, done int) {
	blocks := len(a) / DotBlock
	switch {
	case blocks == 0 || active == plainGo:
		return 0, 0
	case active == avx512:
		return dotAVX512(&a[0], &b[0], blocks), blocks * DotBlock
	}
	return dotAVX2(&a[0], &b[0], blocks), blocks * DotBlock
}

//go:build !purego

package simd

// dotKernel returns the dot product of the first done elements.
func dotKernel(a, b []float32) (sum float32, done int) {
	blocks := len(a) / DotBlock
	if blocks == 0 || active == plainGo {
		return 0, 0
	}
	return dotNEON(&a[0], &b[0], blocks), blocks * DotBlock
}

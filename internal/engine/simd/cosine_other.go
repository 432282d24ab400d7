//go:build !amd64 || purego

package simd

func cosineKernel(_ []float32, _ []float64, _ []float32) (dot, squares float64, done int) {
	return 0, 0, 0
}

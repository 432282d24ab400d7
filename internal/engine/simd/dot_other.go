//go:build !(amd64 || arm64) || purego

package simd

func dotKernel(_, _ []float32) (sum float32, done int) { return 0, 0 }

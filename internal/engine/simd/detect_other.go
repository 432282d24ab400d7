//go:build !amd64 || purego

package simd

func detect() []kernelSet { return nil }

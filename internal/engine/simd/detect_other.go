//go:build !(amd64 || arm64) || purego

package simd

func detect() []kernelSet { return nil }

//go:build !(amd64 || arm64) || purego

package simd

func distances(dst []int32, strips, code, mask []uint64) { distancesGo(dst, strips, code, mask) }

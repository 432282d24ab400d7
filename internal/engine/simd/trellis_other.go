//go:build !(amd64 || arm64) || purego

package simd

func (t Trellis) advance(fits []float32, moves *Moves) { t.advanceGo(fits, moves) }

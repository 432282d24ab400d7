//go:build !(amd64 || arm64) || purego

package simd

func (m *Mixer) mix(dst, src Rows, width int) { m.mixGo(dst, src, width) }

//go:build !purego

package simd

func (m *Mixer) mix(dst, src Rows, width int) {
	limit := len(src.Data) - width // the last place at which a tap may start
	if active == plainGo || len(m.taps) == 0 || limit < 0 {
		m.mixGo(dst, src, width)
		return
	}
	var inside bool
	if active == avx512 {
		inside = mixAVX512(&dst.Data[0], dst.Stride, &src.Data[0], src.Stride, limit,
			&m.taps[0].Row, &m.ends[0], m.Len(), width/Lanes)
	} else {
		inside = mixAVX2(&dst.Data[0], dst.Stride, &src.Data[0], src.Stride, limit,
			&m.taps[0].Row, &m.ends[0], m.Len(), width/Lanes)
	}
	if !inside {
		panic("simd: a tap lies outside the source")
	}
}

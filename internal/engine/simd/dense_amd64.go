//go:build !purego

package simd

import "unsafe"

// The kernels read a Quantised by these offsets, which this line holds the compiler to.
var _ = [1]struct{}{}[unsafe.Sizeof(Quantised{})-32+unsafe.Offsetof(Quantised{}.Low)-24]

func denseTile(dst Rows, src *[TileInputs]Quantised, panel []int8, terms *denseTerms) {
	inputs := (*byte)(unsafe.Pointer(src))
	quads := len(panel) / (4 * TileOutputs)
	switch activeMultiplier {
	case vnni512:
		denseAVX512(&dst.Data[0], dst.Stride, inputs, &panel[0], quads, &terms.scale[0])
	case vnni256:
		denseAVXVNNI(&dst.Data[0], dst.Stride, inputs, &panel[0], quads, &terms.scale[0])
	case pairs256:
		denseAVX2(&dst.Data[0], dst.Stride, inputs, &panel[0], quads, &terms.scale[0])
	default:
		denseTileGo(dst, src, panel, terms)
	}
}

func extremes(src []float32) (low, high float32) {
	if active == plainGo {
		return extremesGo(src)
	}
	return extremesAVX2(&src[0], len(src))
}

func toLevels(dst []uint8, src []float32, low, scale float32) {
	if active == plainGo {
		toLevelsGo(dst, src, low, scale)
		return
	}
	toLevelsAVX2(&dst[0], &src[0], len(src), low, scale, 0.5)
}

func mulAdd(dst, a, b []float32) {
	if active == plainGo {
		mulAddGo(dst, a, b)
		return
	}
	mulAddAVX2(&dst[0], &a[0], &b[0], len(dst))
}

//go:build !purego

package simd

import "unsafe"

func denseTile(dst Rows, src *[TileInputs]Quantised, panel []int8, terms *denseTerms) {
	inputs := (*byte)(unsafe.Pointer(src))
	quads := len(panel) / (4 * TileOutputs)
	switch activeMultiplier {
	case dotProd:
		denseDotProd(&dst.Data[0], dst.Stride, inputs, &panel[0], quads, &terms.scale[0])
	case widening:
		denseNEON(&dst.Data[0], dst.Stride, inputs, &panel[0], quads, &terms.scale[0])
	default:
		denseTileGo(dst, src, panel, terms)
	}
}

func extremes(src []float32) (low, high float32) {
	if active == plainGo {
		return extremesGo(src)
	}
	return extremesNEON(&src[0], len(src))
}

func toLevels(dst []uint8, src []float32, low, scale float32) {
	if active == plainGo {
		toLevelsGo(dst, src, low, scale)
		return
	}
	toLevelsNEON(&dst[0], &src[0], len(src), low, scale)
}

func mulAdd(dst, a, b []float32) {
	if active == plainGo {
		mulAddGo(dst, a, b)
		return
	}
	mulAddNEON(&dst[0], &a[0], &b[0], len(dst))
}

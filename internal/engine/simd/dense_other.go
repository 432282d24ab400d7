//go:build !(amd64 || arm64) || purego

package simd

func denseTile(dst Rows, src *[TileInputs]Quantised, panel []int8, terms *denseTerms) {
	denseTileGo(dst, src, panel, terms)
}

func extremes(src []float32) (low, high float32) { return extremesGo(src) }

func toLevels(dst []uint8, src []float32, low, scale float32) { toLevelsGo(dst, src, low, scale) }

func mulAdd(dst, a, b []float32) { mulAddGo(dst, a, b) }

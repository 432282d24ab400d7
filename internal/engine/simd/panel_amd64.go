//go:build !purego

package simd

import "unsafe"

// The kernels read a Scoring and its probe by these offsets, which these lines hold the compiler to.
var (
	_ = [1]struct{}{}[unsafe.Sizeof(Scoring{})-64]
	_ = [1]struct{}{}[unsafe.Offsetof(Scoring{}.Floor)-8]
	_ = [1]struct{}{}[unsafe.Offsetof(Scoring{}.Scores)-16]
	_ = [1]struct{}{}[unsafe.Offsetof(PanelProbe{}.Start)-24]
	_ = [1]struct{}{}[unsafe.Offsetof(PanelProbe{}.Factors)-28]
)

const levelFlip = 0

// panelKernels lists each multiplier's kernels, for one probe, for two and so on.
var panelKernels = [...][]panelKernel{
	pairs256: {scorePanelAVX2x1, scorePanelAVX2x2, scorePanelAVX2x3, scorePanelAVX2x4},
	vnni256: {
		scorePanelAVXVNNIx1, scorePanelAVXVNNIx2, scorePanelAVXVNNIx3,
		scorePanelAVXVNNIx4, scorePanelAVXVNNIx5, scorePanelAVXVNNIx6,
	},
	vnni512: {
		scorePanelAVX512x1, scorePanelAVX512x2, scorePanelAVX512x3,
		scorePanelAVX512x4, scorePanelAVX512x5, scorePanelAVX512x6,
	},
}

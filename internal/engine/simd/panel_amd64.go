//go:build !purego

package simd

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

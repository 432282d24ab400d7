//go:build !purego

package simd

// levelFlip makes the stored levels signed, as the weights are: NEON multiplies only like with like.
const levelFlip = 0x80

// panelKernels lists each multiplier's kernels, for one probe, for two and so on.
var panelKernels = [...][]panelKernel{
	widening: {scorePanelNEONx1, scorePanelNEONx2, scorePanelNEONx3, scorePanelNEONx4},
	dotProd:  {scorePanelDotProdx1, scorePanelDotProdx2, scorePanelDotProdx3, scorePanelDotProdx4},
}

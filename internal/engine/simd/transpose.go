package simd

// Transpose swaps bit j of word i with bit i of word j, by swapping the
// off-diagonal quarters of ever smaller squares.
func Transpose(square *[64]uint64) {
	swapQuarters(square, 32, 0x00000000ffffffff)
	swapQuarters(square, 16, 0x0000ffff0000ffff)
	swapQuarters(square, 8, 0x00ff00ff00ff00ff)
	swapQuarters(square, 4, 0x0f0f0f0f0f0f0f0f)
	swapQuarters(square, 2, 0x3333333333333333)
	swapQuarters(square, 1, 0x5555555555555555)
}

func swapQuarters(square *[64]uint64, side uint, low uint64) {
	for i := uint(0); i < 64; i = (i + side + 1) &^ side {
		a, b := &square[i], &square[(i+side)&63]
		differ := (*a>>side ^ *b) & low
		*a ^= differ << side
		*b ^= differ
	}
}

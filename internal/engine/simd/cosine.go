package simd

// cosineBlock is the unit that CosineSums's kernels work in.
const cosineBlock = 32

// CosineSums returns Σ row[t]·probe[t] and Σ row[t]², worked out in float64. The order
// of the additions depends on the level and the length alone. Meanwhile it may bring
// next into the cache, which is the row that the caller will want soon, or else row.
func CosineSums(row []float32, probe []float64, next []float32) (dot, squares float64) {
	if len(probe) != len(row) || len(next) != len(row) {
		panic("simd: CosineSums of unequal lengths")
	}
	dot, squares, done := cosineKernel(row, probe, next)
	moreDot, moreSquares := cosineSumsGo(row[done:], probe[done:])
	return dot + moreDot, squares + moreSquares
}

func cosineSumsGo(row []float32, probe []float64) (dot, squares float64) {
	var oddDot, oddSquares float64 // Independent sums overlap in the pipeline.
	for ; len(row) >= 2 && len(probe) >= 2; row, probe = row[2:], probe[2:] {
		even, odd := float64(row[0]), float64(row[1])
		dot += even * probe[0]
		squares += even * even
		oddDot += odd * probe[1]
		oddSquares += odd * odd
	}
	for t, value := range row {
		dot += float64(value) * probe[t]
		squares += float64(value) * float64(value)
	}
	return dot + oddDot, squares + oddSquares
}

//go:build !amd64 || purego

package simd

func superpose(dst *[64]float64, words []uint64, weights []float64) {
	superposeGo(dst, words, weights)
}

func vote(words []uint64, weights []int16, low, high int16) (overLow, overHigh uint64) {
	return voteGo(words, weights, low, high)
}

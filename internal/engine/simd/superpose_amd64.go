//go:build !purego

package simd

func superpose(dst *[64]float64, words []uint64, weights []float64) {
	switch {
	case len(words) == 0 || active == plainGo:
		superposeGo(dst, words, weights)
	case active == avx512:
		superposeAVX512(dst, &words[0], &weights[0], len(words), byteSigns)
	default:
		superposeAVX2(dst, &words[0], &weights[0], len(words), byteSigns)
	}
}

func vote(words []uint64, weights []int16, low, high int16) (overLow, overHigh uint64) {
	switch {
	case len(words) == 0 || active == plainGo:
		return voteGo(words, weights, low, high)
	case active == avx512:
		return voteAVX512(&words[0], &weights[0], len(words), low, high)
	}
	return voteAVX2(&words[0], &weights[0], len(words), low, high)
}

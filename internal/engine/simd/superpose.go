package simd

import "math/bits"

// byteSigns spells each byte as ±1, most significant bit first.
var byteSigns = func() *[256][8]float64 {
	signs := new([256][8]float64) // on the heap, where each row fills one cache line
	for b := range signs {
		for t := range signs[b] {
			signs[b][t] = float64(b>>(7-t)&1*2 - 1)
		}
	}
	return signs
}()

// Superpose sets dst[t] to the sum of weights[i] where bit 63−t of words[i] is
// set, and of −weights[i] where it is clear. Every level adds in the order of
// i, so all give the same result to the last bit.
func Superpose(dst *[64]float64, words []uint64, weights []float64) {
	if len(words) != len(weights) {
		panic("simd: Superpose of unequal lengths")
	}
	superpose(dst, words, weights)
}

func superposeGo(dst *[64]float64, words []uint64, weights []float64) {
	weights = weights[:len(words)]
	for t := 0; t < 64; t += 8 {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64 // kept in registers
		for i, word := range words {
			w, signs := weights[i], &byteSigns[byte(word>>((56-t)&63))]
			s0, s1, s2, s3 = s0+w*signs[0], s1+w*signs[1], s2+w*signs[2], s3+w*signs[3]
			s4, s5, s6, s7 = s4+w*signs[4], s5+w*signs[5], s6+w*signs[6], s7+w*signs[7]
		}
		*(*[8]float64)(dst[t:]) = [8]float64{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}

// Vote adds up, for each of the 64 bits, the weights of the words that have it
// set. It returns the bits whose sums exceed low, and those that exceed high.
// Sums wrap round, so the caller sees to it that they fit.
func Vote(words []uint64, weights []int16, low, high int16) (overLow, overHigh uint64) {
	if len(words) != len(weights) {
		panic("simd: Vote of unequal lengths")
	}
	return vote(words, weights, low, high)
}

func voteGo(words []uint64, weights []int16, low, high int16) (overLow, overHigh uint64) {
	var sums [64]int16
	for i, word := range words {
		for ; word != 0; word &= word - 1 {
			sums[bits.TrailingZeros64(word)&63] += weights[i]
		}
	}
	for bit, sum := range sums {
		if sum > low {
			overLow |= 1 << bit
		}
		if sum > high {
			overHigh |= 1 << bit
		}
	}
	return overLow, overHigh
}

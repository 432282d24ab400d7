package bank

import (
	"crypto/subtle"
	"iter"
	"math/bits"
)

// mask is a set of positions: bit i%64 of word i/64 stands for position i.
type mask []uint64

func newMask(positions int) mask { return make(mask, ceilDiv(positions, 64)) }

func (m mask) has(i int) bool { return m[i>>6]>>(i&63)&1 != 0 }
func (m mask) add(i int)      { m[i>>6] |= 1 << (i & 63) }
func (m mask) remove(i int)   { m[i>>6] &^= 1 << (i & 63) }

// addFirst adds the positions below n to an empty mask.
func (m mask) addFirst(n int) {
	for i := range n / 64 {
		m[i] = ^uint64(0)
	}
	if n%64 != 0 {
		m[n/64] = 1<<(n%64) - 1
	}
}

func (m mask) count() int {
	n := 0
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

func (m mask) empty() bool {
	for _, word := range m {
		if word != 0 {
			return false
		}
	}
	return true
}

// all yields the positions in ascending order.
func (m mask) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (m mask) intersect(other mask) {
	for i, word := range other[:len(m)] {
		m[i] &= word
	}
}

func (m mask) unite(other mask) {
	for i, word := range other[:len(m)] {
		m[i] |= word
	}
}

func (m mask) addEach(positions []uint32) {
	for _, position := range positions {
		m.add(int(position))
	}
}

// restrict keeps the positions among some that m has, or if negated that it
// lacks, and counts them.
func (m mask) restrict(among mask, negated bool) int {
	flip := -uint64(bit(negated))
	n := 0
	for i, word := range among[:len(m)] {
		word &= m[i] ^ flip
		m[i] = word
		n += bits.OnesCount64(word)
	}
	return n
}

func (m mask) flipAll(other mask) { subtle.XORBytes(bytesOf(m), bytesOf(m), bytesOf(other)) }

func (m mask) flipEach(positions []uint32) {
	for _, position := range positions {
		m[position>>6] ^= 1 << (position & 63)
	}
}

// bit returns 1 for true, without a branch.
func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

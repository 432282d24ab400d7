// Package pattern holds the vectors that memory networks store and are probed
// with, and the ways in which people spell them.
//
// A set bit is +1 and a clear bit is −1. Position 0 is the most significant
// bit of word 0, as in hex and numpy.packbits. Bits past a pattern's length
// are always clear.
package pattern

import "math/bits"

// Bits is a packed bipolar vector. It does not know its own length.
type Bits []uint64

// Words returns the size of the Bits that hold length positions.
func Words(length int) int { return (length + 63) / 64 }

// NewBits returns length positions, all −1.
func NewBits(length int) Bits { return make(Bits, Words(length)) }

// Get reports whether position t is +1.
func (b Bits) Get(t int) bool { return b[t>>6]&mask(t) != 0 }

// Set makes position t +1.
func (b Bits) Set(t int) { b[t>>6] |= mask(t) }

// Flip negates position t.
func (b Bits) Flip(t int) { b[t>>6] ^= mask(t) }

// Sign returns position t as +1 or −1.
func (b Bits) Sign(t int) float64 {
	return float64(int(b[t>>6]>>(63-t&63)&1)*2 - 1)
}

// Weight counts the positions that are +1.
func (b Bits) Weight() int {
	weight := 0
	for _, word := range b {
		weight += bits.OnesCount64(word)
	}
	return weight
}

// Distance counts the positions in which b and other differ.
func (b Bits) Distance(other Bits) int {
	distance := 0
	for i, word := range b {
		distance += bits.OnesCount64(word ^ other[i])
	}
	return distance
}

func mask(t int) uint64 { return 1 << (63 - t&63) }

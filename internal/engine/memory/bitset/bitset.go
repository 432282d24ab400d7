// Package bitset holds sets of codes, by their positions in a segment or a block.
package bitset

import (
	"crypto/subtle"
	"iter"
	"math/bits"
	"unsafe"

	"github.com/engram/engram/internal/engine/memory/flat"
)

// Set is a set of positions: bit i%64 of word i/64 stands for position i.
type Set []uint64

// New returns an empty set with room for so many positions.
func New(positions int) Set { return make(Set, flat.CeilDiv(positions, 64)) }

// Has reports whether i is in the set.
func (s Set) Has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Add puts i into the set.
func (s Set) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Remove takes i out of the set.
func (s Set) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// AddFirst adds the positions below n to an empty set.
func (s Set) AddFirst(n int) {
	for i := range n / 64 {
		s[i] = ^uint64(0)
	}
	if n%64 != 0 {
		s[n/64] = 1<<(n%64) - 1
	}
}

// AddEach adds some positions.
func (s Set) AddEach(positions []uint32) {
	for _, position := range positions {
		s.Add(int(position))
	}
}

// Len returns the number of positions in the set.
func (s Set) Len() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// Empty reports whether the set has no position.
func (s Set) Empty() bool {
	for _, word := range s {
		if word != 0 {
			return false
		}
	}
	return true
}

// All yields the positions in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Unite adds the positions of other.
func (s Set) Unite(other Set) {
	for i, word := range other[:len(s)] {
		s[i] |= word
	}
}

// Restrict keeps the positions among some that s has, or if negated that it
// lacks, and counts them.
func (s Set) Restrict(among Set, negated bool) int {
	flip := -uint64(flat.Bit(negated))
	n := 0
	for i, word := range among[:len(s)] {
		word &= s[i] ^ flip
		s[i] = word
		n += bits.OnesCount64(word)
	}
	return n
}

// FlipAll flips the positions of other.
func (s Set) FlipAll(other Set) { subtle.XORBytes(s.bytes(), s.bytes(), other.bytes()) }

// FlipEach flips some positions.
func (s Set) FlipEach(positions []uint32) {
	for _, position := range positions {
		s[position>>6] ^= 1 << (position & 63)
	}
}

func (s Set) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), 8*len(s))
}

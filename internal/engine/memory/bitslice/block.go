// Package bitslice stores binary codes sliced into planes, and does arithmetic
// on all the codes of a block at once.
//
// A plane is one position of every code. Carry-save adders sum the planes that a
// probe names, with a bit for each code in every register, and the totals are
// compared with a limit in the same form. So a code is never looked at singly
// until it has passed.
package bitslice

import (
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// Block is some binary codes, sliced: plane t holds position t of each.
type Block struct {
	// bits has a plane for each position and then an empty one, which pads a
	// list of planes to whole groups.
	bits simd.Planes
	// zeros holds how many clear bits each code has.
	zeros  simd.Planes
	length int
}

func zerosDepth(length int) int { return bits.Len(uint(length)) }

// BlockBytes returns the memory that NewBlock takes.
func BlockBytes(length, codes int) int64 {
	return simd.PlanesBytes(length+1+zerosDepth(length), flat.CeilDiv(codes, simd.ColumnCodes))
}

// NewBlock returns room for so many codes, in whole columns.
func NewBlock(length, codes int) Block {
	all := simd.NewPlanes(length+1+zerosDepth(length), flat.CeilDiv(codes, simd.ColumnCodes))
	return Block{bits: all.Slice(0, length+1), zeros: all.Slice(length+1, all.Len()), length: length}
}

// Columns returns the block's width, in units of simd.ColumnCodes.
func (b *Block) Columns() int { return b.bits.Columns() }

// Crop returns the columns in [from, to), sharing b's memory.
func (b *Block) Crop(from, to int) Block {
	return Block{bits: b.bits.Crop(from, to), zeros: b.zeros.Crop(from, to), length: b.length}
}

// Trim gives back the room for any codes after so many.
func (b *Block) Trim(codes int) {
	if columns := flat.CeilDiv(codes, simd.ColumnCodes); columns < b.Columns() {
		used := b.Crop(0, columns)
		*b = NewBlock(b.length, codes)
		b.bits.Set(used.bits)
		b.zeros.Set(used.zeros)
	}
}

// SetRows stores up to 64 codes in one word of each plane.
func (b *Block) SetRows(rows []uint64, group int) {
	words := pattern.Words(b.length)
	codes := len(rows) / words
	var square, zeros [64]uint64
	for w := range words {
		for i := range codes {
			square[i] = rows[i*words+w]
			zeros[i] += uint64(bits.OnesCount64(square[i]))
		}
		clear(square[codes:])
		simd.Transpose(&square)
		for t := 64 * w; t < min(b.length, 64*w+64); t++ {
			*b.bits.Word(t, group) = square[63-t&63]
		}
	}
	for i := range codes {
		zeros[i] = uint64(b.length) - zeros[i]
	}
	simd.Transpose(&zeros)
	for level := range b.zeros.Len() {
		*b.zeros.Word(level, group) = zeros[level]
	}
}

// Rows sets dst to the 64 codes in one word of the planes.
func (b *Block) Rows(dst []uint64, group int) {
	words := pattern.Words(b.length)
	for w := range words {
		var square [64]uint64
		for t := 64 * w; t < min(b.length, 64*w+64); t++ {
			square[63-t&63] = *b.bits.Word(t, group)
		}
		simd.Transpose(&square)
		for i, word := range &square {
			dst[i*words+w] = word
		}
	}
}

// Row sets dst to code i. It may cost a cache miss for every position.
func (b *Block) Row(dst pattern.Bits, i int) {
	for w := range dst {
		dst[w] = bits.Reverse64(b.bits.Number(64*w, min(b.length, 64*w+64), i))
	}
}

// Weight returns how many set bits code i has.
func (b *Block) Weight(i int) int { return b.length - int(b.zeros.Number(0, b.zeros.Len(), i)) }

package bank

import (
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// planes is a block of binary codes, sliced: plane t holds position t of each.
type planes struct {
	// bits has a plane for each position and then an empty one, which pads a
	// list of planes to whole groups.
	bits simd.Planes
	// zeros holds how many clear bits each code has.
	zeros  simd.Planes
	length int
}

func zerosDepth(length int) int { return bits.Len(uint(length)) }

func planesBytes(length, codes int) int64 {
	return simd.PlanesBytes(length+1+zerosDepth(length), ceilDiv(codes, simd.ColumnCodes))
}

func newPlanes(length, codes int) planes {
	all := simd.NewPlanes(length+1+zerosDepth(length), ceilDiv(codes, simd.ColumnCodes))
	return planes{bits: all.Slice(0, length+1), zeros: all.Slice(length+1, all.Len()), length: length}
}

// crop returns the columns in [from, to), sharing p's memory.
func (p planes) crop(from, to int) planes {
	return planes{bits: p.bits.Crop(from, to), zeros: p.zeros.Crop(from, to), length: p.length}
}

// trim gives back the room for any codes after so many.
func (p *planes) trim(codes int) {
	if columns := ceilDiv(codes, simd.ColumnCodes); columns < p.bits.Columns() {
		used := p.crop(0, columns)
		*p = newPlanes(p.length, codes)
		p.bits.Set(used.bits)
		p.zeros.Set(used.zeros)
	}
}

// setRows stores up to 64 codes in one word of each plane.
func (p *planes) setRows(rows []uint64, group int) {
	words := pattern.Words(p.length)
	codes := len(rows) / words
	var square, zeros [64]uint64
	for w := range words {
		for i := range codes {
			square[i] = rows[i*words+w]
			zeros[i] += uint64(bits.OnesCount64(square[i]))
		}
		clear(square[codes:])
		simd.Transpose(&square)
		for t := 64 * w; t < min(p.length, 64*w+64); t++ {
			*p.bits.Word(t, group) = square[63-t&63]
		}
	}
	for i := range codes {
		zeros[i] = uint64(p.length) - zeros[i]
	}
	simd.Transpose(&zeros)
	for level := range p.zeros.Len() {
		*p.zeros.Word(level, group) = zeros[level]
	}
}

// rows sets dst to the 64 codes in one word of the planes.
func (p *planes) rows(dst []uint64, group int) {
	words := pattern.Words(p.length)
	for w := range words {
		var square [64]uint64
		for t := 64 * w; t < min(p.length, 64*w+64); t++ {
			square[63-t&63] = *p.bits.Word(t, group)
		}
		simd.Transpose(&square)
		for i, word := range &square {
			dst[i*words+w] = word
		}
	}
}

// row sets dst to code i.
func (p *planes) row(dst pattern.Bits, i int) {
	for w := range dst {
		dst[w] = bits.Reverse64(p.bits.Number(64*w, min(p.length, 64*w+64), i))
	}
}

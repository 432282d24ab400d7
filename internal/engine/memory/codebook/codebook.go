// Package codebook makes sets of mutually orthogonal binary codes.
//
// The codes are rows of a Hadamard matrix. Walsh rows would do for
// orthogonality, but the product of three of them is another, and section 6 of
// the paper shows that such products cause spurious states. So the matrix is
// Paley's wherever one exists, and otherwise a Kronecker product whose larger
// factor is as large as can be.
package codebook

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Check says why there is no codebook of this size, if there is none.
func Check(length, count int) error {
	switch {
	case length < 1 || length > limits.Length:
		return fault.Invalidf("length: must be from 1 to %d, not %d", limits.Length, length)
	case !constructible(length):
		return fault.Invalidf("length: no Sylvester, Paley or Kronecker construction gives orthogonal codes of "+
			"%d bits; the nearest that work are %d and %d", length, nearest(length, -1), nearest(length, +1))
	case count < 1 || count > length:
		return fault.Invalidf("count: must be from 1 to %d, the most orthogonal codes that this length has, not %d",
			length, count)
	case count*length > limits.CodebookBits:
		return fault.New(fault.TooLarge, "count: times length is past the limit of %d bits", limits.CodebookBits)
	}
	return nil
}

// LengthFrom returns the shortest length, at least this long, that has a codebook.
func LengthFrom(length int) int { return nearest(length, +1) }

// New returns count orthogonal codes. They are always the same, and a greater
// count only adds to them.
func New(ctx context.Context, length, count int) ([]pattern.Bits, error) {
	if err := Check(length, count); err != nil {
		return nil, err
	}
	matrix := newHadamard(length)
	codes := make([]pattern.Bits, count)
	err := parallel.Do(ctx, count, func(_, i int) {
		row := make([]int8, length)
		matrix(row, i)
		codes[i] = pattern.NewBits(length)
		for t, sign := range row {
			if sign > 0 {
				codes[i].Set(t)
			}
		}
	})
	return codes, err
}

// nearest returns the first length that has a codebook, going from this one in steps of +1 or −1.
func nearest(length, step int) int {
	for !constructible(length) {
		length += step
	}
	return length
}

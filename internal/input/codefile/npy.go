package codefile

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/npy"
	"github.com/engram/engram/internal/limits"
)

// ReadArray reads a numpy array: a pattern a row, or one dimension of integer hashes.
// Ids are row numbers. It may take memory that ctx grants.
func ReadArray(ctx context.Context, r io.Reader, into *Target) error {
	a, err := npy.NewReader(ctx, r)
	switch {
	case err != nil:
		return err
	case a.Rows == 0:
		return errNoCodes
	case a.Rows > limits.Codes:
		return fault.New(fault.TooLarge, "a network holds at most %d codes", limits.Codes)
	}
	take, err := rowTaker(a, into)
	if err != nil {
		return err
	}
	for row := 0; ; row++ {
		if err := a.Next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := take(into.rowID(row)); err != nil {
			return fault.At(err, "row %d", row)
		}
	}
}

// rowTaker tells from an array's type and width what its rows are. It returns a
// function that passes the current row to the target.
func rowTaker(a *npy.Reader, into *Target) (func(id string) error, error) {
	shape := into.shape
	binary := shape.Kind == pattern.Binary
	integers := a.Kind == 'u' || a.Kind == 'i'
	packedBytes := (shape.Length + 7) / 8
	isPacked := binary && a.ItemBytes == 1 && a.Columns == packedBytes
	switch {
	case a.Flat && (!binary || !integers || 8*a.ItemBytes < shape.Length):
		return nil, errFlat
	case a.Columns == shape.Length:
		return numbersTaker(a, into), nil
	case isPacked && a.Kind == 'u':
		bits := pattern.NewBits(shape.Length)
		return func(id string) error {
			if err := pattern.Unpack(bits, shape.Length, a.Bytes()); err != nil {
				return err
			}
			return into.takeBits(id, bits, nil)
		}, nil
	case isPacked && a.Kind == 'i':
		return nil, fault.Invalidf("the array's bytes are signed, and libraries differ in what that means; " +
			"send the uint8 that numpy.packbits makes")
	case binary && integers && a.Columns == 1:
		return hashTaker(a, into), nil
	case binary:
		return nil, fault.Invalidf(
			"the array has %d columns, but the network takes %d, or %d of uint8 as numpy.packbits makes them",
			a.Columns, shape.Length, packedBytes)
	}
	return nil, fault.Invalidf("the array has %d columns, but the network's length is %d", a.Columns, shape.Length)
}

var errFlat = fault.Invalidf("the array has one dimension, and does not hold integer hashes of the network's length; " +
	"if it is one pattern, reshape(1, -1) makes a row of it")

func hashTaker(a *npy.Reader, into *Target) func(id string) error {
	length := into.shape.Length
	bits := pattern.NewBits(length)
	// One code's bits or bytes, saved as wide integers, would pass for as many tiny hashes.
	greatest := 0.0
	switch {
	case !a.Flat:
	case a.Rows == length:
		greatest = 1
	case a.Rows == (length+7)/8 && length > 8:
		greatest = math.MaxUint8
	}
	item := make([]float64, 1)
	tiny := 0
	return func(id string) error {
		if a.Floats(item); greatest > 0 && math.Abs(item[0]) <= greatest {
			tiny++
		}
		if tiny == a.Rows {
			return errFlat
		}
		if err := pattern.ParseInteger(bits, length, a.Decimal()); err != nil {
			return err
		}
		return into.takeBits(id, bits, nil)
	}
}

func numbersTaker(a *npy.Reader, into *Target) func(id string) error {
	values := make([]float64, a.Columns)
	isBad := func(v float64) bool { return math.IsInf(v, 0) || math.IsNaN(v) && !into.allowsUnknown }
	return func(id string) error {
		a.Floats(values)
		if peak := pattern.Peak(values); math.IsNaN(peak) || math.IsInf(peak, 0) {
			if column := slices.IndexFunc(values, isBad); column >= 0 {
				return fault.Invalidf("has a value that is not a finite number: %v in column %d", values[column], column)
			}
		}
		return into.takeSpelling(id, pattern.Spelling{Values: values}, nil)
	}
}

package codefile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"strconv"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// ReadArray reads a two-dimensional numpy array, a code a row. Ids are row
// numbers from firstID. An array in Fortran's order is held whole, in memory
// that ctx grants.
func ReadArray(ctx context.Context, r io.Reader, firstID int, shape pattern.Shape, sink Sink) error {
	source := bufio.NewReaderSize(r, 64<<10)
	a, err := readArrayHeader(source)
	if err != nil {
		return err
	}
	if a.rows == 0 {
		return errNoCodes
	}
	decode, err := a.decoderFor(shape)
	if err != nil {
		return err
	}
	next, err := a.rowReader(ctx, source)
	if err != nil {
		return err
	}
	for i := range a.rows {
		row, err := next(i)
		if err != nil {
			return err
		}
		code, err := decode(row)
		if err == nil {
			code.ID = strconv.Itoa(firstID + i)
			err = sink(code)
		}
		if err != nil {
			return fault.At(err, "row %d", i)
		}
	}
	if _, err := source.ReadByte(); !errors.Is(err, io.EOF) {
		return cmp.Or(err, fault.Invalidf("the file goes on after its %d rows; it may hold only one array", a.rows))
	}
	return nil
}

// rowReader returns a function that gives the bytes of each row in turn. They are
// valid until its next call.
func (a array) rowReader(ctx context.Context, source io.Reader) (func(i int) ([]byte, error), error) {
	row := make([]byte, a.columns*a.itemBytes)
	if !a.fortranOrder {
		return func(int) ([]byte, error) { return row, readFull(source, row) }, nil
	}
	columns := make([][]byte, a.columns)
	for t := range columns {
		if err := ram.Reserve(ctx, int64(a.rows)*int64(a.itemBytes)); err != nil {
			return nil, err
		}
		columns[t] = make([]byte, a.rows*a.itemBytes)
		if err := readFull(source, columns[t]); err != nil {
			return nil, err
		}
	}
	return func(i int) ([]byte, error) {
		for t, column := range columns {
			copy(row[t*a.itemBytes:], column[i*a.itemBytes:][:a.itemBytes])
		}
		return row, nil
	}, nil
}

// rowDecoder turns a row's bytes into a code, which is good until the next.
type rowDecoder func(row []byte) (bank.Code, error)

// decoderFor tells from the array's type and width what its rows are.
func (a array) decoderFor(shape pattern.Shape) (rowDecoder, error) {
	signs := pattern.NewBits(shape.Length)
	binary := shape.Kind == pattern.Binary
	packedBytes := (shape.Length + 7) / 8
	switch {
	case a.columns == shape.Length:
		return a.numbersDecoder(shape), nil
	case binary && a.kind == 'u' && a.itemBytes == 1 && a.columns == packedBytes:
		return func(row []byte) (bank.Code, error) {
			return bank.Code{Bits: signs}, pattern.Unpack(signs, shape.Length, row)
		}, nil
	case binary && a.kind == 'i' && a.itemBytes == 1 && a.columns == packedBytes:
		return nil, fault.Invalidf("the array's bytes are signed, and libraries differ in what that means; " +
			"send the uint8 that numpy.packbits makes")
	case binary && (a.kind == 'u' || a.kind == 'i') && a.columns == 1:
		return func(row []byte) (bank.Code, error) {
			return bank.Code{Bits: signs}, pattern.ParseInteger(signs, shape.Length, a.decimal(row))
		}, nil
	case binary:
		return nil, fault.Invalidf(
			"the array has %d columns, but the network takes %d, or %d of uint8 as numpy.packbits makes them",
			a.columns, shape.Length, packedBytes)
	}
	return nil, fault.Invalidf("the array has %d columns, but the network's length is %d", a.columns, shape.Length)
}

func (a array) numbersDecoder(shape pattern.Shape) rowDecoder {
	values := make([]float64, shape.Length)
	return func(row []byte) (code bank.Code, err error) {
		a.numbers(values, row)
		if peak := pattern.Peak(values); math.IsNaN(peak) || math.IsInf(peak, 0) {
			return code, fault.Invalidf("has a value that is not a finite number")
		}
		if shape.Kind == pattern.Analogue {
			return bank.Code{Values: values}, nil
		}
		code.Bits, _, err = pattern.Spelling{Values: values}.Code(shape)
		return code, err
	}
}

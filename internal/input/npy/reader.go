// Package npy reads the arrays that numpy.save writes, a row at a time.
package npy

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// Reader reads an array of one or two dimensions. The header's sizes are the sender's
// word, so check them before the first call to Next.
type Reader struct {
	Header
	source  *bufio.Reader
	memory  *ram.Part
	read    int      // rows
	row     []byte   // the current one
	columns [][]byte // all of an array in Fortran's order
}

// NewReader reads an array's header. An array in Fortran's order is held whole, in memory that ctx grants.
func NewReader(ctx context.Context, r io.Reader) (*Reader, error) {
	source := bufio.NewReaderSize(r, 64<<10)
	header, err := readHeader(source)
	if err != nil {
		return nil, err
	}
	if header.fortranOrder {
		err = ram.From(ctx).Check(min(int64(header.Rows)*int64(header.Columns), 1<<50) * int64(header.ItemBytes))
	}
	return &Reader{Header: header, source: source, memory: ram.NewPart(ctx)}, err
}

// Next moves to the next row. After the last it returns io.EOF, unless the file goes on.
func (r *Reader) Next() error {
	if r.read == r.Rows {
		if _, err := r.source.ReadByte(); err != nil {
			return err
		}
		return fault.Invalidf("the file goes on after its %d rows; it may hold only one array", r.Rows)
	}
	if r.row == nil {
		r.row = make([]byte, r.Columns*r.ItemBytes)
	}
	r.read++
	if !r.fortranOrder {
		return readFull(r.source, r.row)
	}
	if err := r.readColumns(); err != nil {
		return err
	}
	for t, column := range r.columns {
		copy(r.row[t*r.ItemBytes:], column[(r.read-1)*r.ItemBytes:][:r.ItemBytes])
	}
	return nil
}

func (r *Reader) readColumns() error {
	size := r.Rows * r.ItemBytes
	for len(r.columns) < r.Columns {
		if err := r.memory.Resize(int64(size) * int64(len(r.columns)+1)); err != nil {
			return err
		}
		column := make([]byte, size)
		if err := readFull(r.source, column); err != nil {
			return err
		}
		r.columns = append(r.columns, column)
	}
	return nil
}

// Bytes returns the current row as the file has it. It is good until the next.
func (r *Reader) Bytes() []byte { return r.row }

var errCutShort = fault.Invalidf("the file is cut short")

func readFull(r io.Reader, dst []byte) error {
	_, err := io.ReadFull(r, dst)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

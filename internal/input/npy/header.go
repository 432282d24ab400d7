package npy

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/engram/engram/internal/fault"
)

const (
	// Magic starts every .npy file.
	Magic = "\x93NUMPY"
	// maxHeader is numpy's own limit. That of a plain array has 118 bytes.
	maxHeader = 10_000
)

// Header is what a .npy file says of its array.
type Header struct {
	Rows, Columns int
	Flat          bool // it has one dimension, which is read as one column
	Kind          byte // b, i, u or f, for booleans, signed and unsigned integers, and floats
	ItemBytes     int

	order        binary.ByteOrder
	fortranOrder bool
}

// The header is a Python dictionary with these three entries.
var (
	arrayType  = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)(b1|[iu][1248]|f[248])['"]`)
	arrayOrder = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	arrayShape = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
)

func readHeader(r io.Reader) (Header, error) {
	start := make([]byte, len(Magic)+2)
	err := readFull(r, start)
	switch {
	case err != nil && !errors.Is(err, errCutShort):
		return Header{}, err
	case strings.HasPrefix(string(start), "PK"):
		return Header{}, fault.Invalidf("the file is an archive, as numpy.savez makes; write one array with numpy.save")
	case !strings.HasPrefix(string(start), Magic):
		return Header{}, fault.Invalidf("the body is not a .npy file; write it with numpy.save")
	}
	var size [4]byte
	sizeBytes := len(size)
	if version := start[len(Magic)]; version == 1 {
		sizeBytes = 2
	}
	if err := readFull(r, size[:sizeBytes]); err != nil {
		return Header{}, err
	}
	length := binary.LittleEndian.Uint32(size[:])
	if length > maxHeader {
		return Header{}, fault.Invalidf("the array's header is longer than %d bytes", maxHeader)
	}
	header := make([]byte, length)
	if err := readFull(r, header); err != nil {
		return Header{}, err
	}
	return parseHeader(string(header))
}

func parseHeader(header string) (Header, error) {
	kind := arrayType.FindStringSubmatch(header)
	order := arrayOrder.FindStringSubmatch(header)
	shape := arrayShape.FindStringSubmatch(header)
	if order == nil || shape == nil {
		return Header{}, fault.Invalidf("the array's header is damaged")
	}
	if kind == nil {
		return Header{}, fault.Invalidf(
			"the array must hold plain floats, integers or booleans; numpy.stack makes one of a list of vectors")
	}
	a := Header{
		Kind:         kind[2][0],
		ItemBytes:    int(kind[2][1] - '0'),
		order:        binary.LittleEndian,
		fortranOrder: order[1] == "True",
	}
	if kind[1] == ">" {
		a.order = binary.BigEndian
	}
	sizes := strings.FieldsFunc(shape[1], func(c rune) bool { return c < '0' || c > '9' })
	if len(sizes) == 1 {
		a.Flat = true
		sizes = append(sizes, "1")
	}
	if len(sizes) != 2 {
		return Header{}, fault.Invalidf("the array's shape is (%s), but it must have one or two dimensions: "+
			"reshape(len(a), -1) makes a row of each item", shape[1])
	}
	rows, rowsErr := strconv.ParseInt(sizes[0], 10, 32)
	columns, columnsErr := strconv.ParseInt(sizes[1], 10, 32)
	if rowsErr != nil || columnsErr != nil {
		return Header{}, fault.New(fault.TooLarge, "an array has at most %d rows or columns", math.MaxInt32)
	}
	a.Rows = int(rows)
	a.Columns = int(columns)
	return a, nil
}

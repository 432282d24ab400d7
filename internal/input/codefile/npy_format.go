package codefile

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

const (
	arrayMagic = "\x93NUMPY"
	// maxArrayHeader is numpy's own limit. That of a plain array has 118 bytes.
	maxArrayHeader = 10_000
)

// array is what the header of a .npy file says.
type array struct {
	rows, columns int
	kind          byte // b, i, u or f
	itemBytes     int
	order         binary.ByteOrder
	fortranOrder  bool
}

// The header is a Python dictionary with these three entries.
var (
	arrayType  = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)(b1|[iu][1248]|f[248])['"]`)
	arrayOrder = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	arrayShape = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)
)

func readArrayHeader(r io.Reader) (array, error) {
	start := make([]byte, len(arrayMagic)+2)
	err := readFull(r, start)
	switch {
	case err != nil && !errors.Is(err, errCutShort):
		return array{}, err
	case strings.HasPrefix(string(start), "PK"):
		return array{}, fault.Invalidf("the file is an archive, as numpy.savez makes; write one array with numpy.save")
	case !strings.HasPrefix(string(start), arrayMagic):
		return array{}, fault.Invalidf("the body is not a .npy file; write it with numpy.save")
	}
	var size [4]byte
	sizeBytes := len(size)
	if version := start[len(arrayMagic)]; version == 1 {
		sizeBytes = 2
	}
	if err := readFull(r, size[:sizeBytes]); err != nil {
		return array{}, err
	}
	length := binary.LittleEndian.Uint32(size[:])
	if length > maxArrayHeader {
		return array{}, fault.Invalidf("the array's header is longer than %d bytes", maxArrayHeader)
	}
	header := make([]byte, length)
	if err := readFull(r, header); err != nil {
		return array{}, err
	}
	return parseArrayHeader(string(header))
}

func parseArrayHeader(header string) (array, error) {
	kind := arrayType.FindStringSubmatch(header)
	order := arrayOrder.FindStringSubmatch(header)
	shape := arrayShape.FindStringSubmatch(header)
	if order == nil || shape == nil {
		return array{}, fault.Invalidf("the array's header is damaged")
	}
	if kind == nil {
		return array{}, fault.Invalidf(
			"the array must hold plain floats, integers or booleans; numpy.stack makes one of a list of vectors")
	}
	a := array{
		kind:         kind[2][0],
		itemBytes:    int(kind[2][1] - '0'),
		order:        binary.LittleEndian,
		fortranOrder: order[1] == "True",
	}
	if kind[1] == ">" {
		a.order = binary.BigEndian
	}
	sizes := strings.FieldsFunc(shape[1], func(c rune) bool { return c < '0' || c > '9' })
	if len(sizes) != 2 {
		return array{}, fault.Invalidf("the array's shape is (%s), but it must have two dimensions and a code a row: "+
			"reshape(len(a), -1) makes a row of each item, and reshape(1, -1) one of the whole", shape[1])
	}
	// A size that overflows is read as the greatest number, and so is refused too.
	a.rows, _ = strconv.Atoi(sizes[0])
	a.columns, _ = strconv.Atoi(sizes[1])
	if a.rows > limits.Codes {
		return array{}, fault.New(fault.TooLarge, "a network holds at most %d codes", limits.Codes)
	}
	return a, nil
}

var errCutShort = fault.Invalidf("the file is cut short")

func readFull(r io.Reader, dst []byte) error {
	_, err := io.ReadFull(r, dst)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

// numbers sets dst to a row's items. Booleans are ±1, as bits are.
func (a array) numbers(dst []float64, row []byte) {
	if a.kind == 'f' && a.itemBytes == 4 && a.order == binary.LittleEndian { // nearly every big file
		for t := range dst {
			dst[t] = float64(math.Float32frombits(binary.LittleEndian.Uint32(row[4*t:]))) + 0
		}
		return
	}
	for t := range dst {
		dst[t] = a.number(a.item(row[t*a.itemBytes:])) + 0 // adding 0 turns −0 into 0
	}
}

func (a array) item(data []byte) uint64 {
	switch a.itemBytes {
	case 1:
		return uint64(data[0])
	case 2:
		return uint64(a.order.Uint16(data))
	case 4:
		return uint64(a.order.Uint32(data))
	}
	return a.order.Uint64(data)
}

func (a array) signed(item uint64) int64 {
	spare := 64 - 8*a.itemBytes
	return int64(item<<spare) >> spare
}

func (a array) decimal(data []byte) string {
	if a.kind == 'i' {
		return strconv.FormatInt(a.signed(a.item(data)), 10)
	}
	return strconv.FormatUint(a.item(data), 10)
}

func (a array) number(item uint64) float64 {
	switch {
	case a.kind == 'b':
		return 2*float64(min(item, 1)) - 1
	case a.kind == 'u':
		return float64(item)
	case a.kind == 'i':
		return float64(a.signed(item))
	case a.itemBytes == 2:
		return halfFloat(item)
	case a.itemBytes == 4:
		return float64(math.Float32frombits(uint32(item)))
	}
	return math.Float64frombits(item)
}

// halfFloat reads IEEE 754's 16-bit format.
func halfFloat(item uint64) float64 {
	sign := 1 - 2*float64(item>>15)
	exponent := int(item >> 10 & 31)
	fraction := float64(item & 1023)
	switch exponent {
	case 0:
		return sign * math.Ldexp(fraction, -24)
	case 31:
		return math.NaN() // or an infinity, which no code may hold either
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}

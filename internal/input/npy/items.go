package npy

import (
	"encoding/binary"
	"math"
	"strconv"
)

// Floats sets dst to the current row's items, which may be NaN or infinite. Booleans are ±1, as bits are.
func (r *Reader) Floats(dst []float64) {
	row := r.row
	if r.Kind == 'f' && r.ItemBytes == 4 && r.order == binary.LittleEndian { // nearly every big file
		for t := range dst {
			dst[t] = float64(math.Float32frombits(binary.LittleEndian.Uint32(row[4*t:]))) + 0
		}
		return
	}
	for t := range dst {
		dst[t] = r.number(r.item(row[t*r.ItemBytes:])) + 0 // adding 0 turns −0 into 0
	}
}

func (r *Reader) item(data []byte) uint64 {
	switch r.ItemBytes {
	case 1:
		return uint64(data[0])
	case 2:
		return uint64(r.order.Uint16(data))
	case 4:
		return uint64(r.order.Uint32(data))
	}
	return r.order.Uint64(data)
}

func (r *Reader) signed(item uint64) int64 {
	spare := 64 - 8*r.ItemBytes
	return int64(item<<spare) >> spare
}

// Decimal returns the digits of the current row's first item, in an array of integers.
func (r *Reader) Decimal() string {
	if r.Kind == 'i' {
		return strconv.FormatInt(r.signed(r.item(r.row)), 10)
	}
	return strconv.FormatUint(r.item(r.row), 10)
}

func (r *Reader) number(item uint64) float64 {
	switch {
	case r.Kind == 'b':
		return 2*float64(min(item, 1)) - 1
	case r.Kind == 'u':
		return float64(item)
	case r.Kind == 'i':
		return float64(r.signed(item))
	case r.ItemBytes == 2:
		return halfFloat(item)
	case r.ItemBytes == 4:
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
		if fraction == 0 {
			return math.Inf(int(sign))
		}
		return math.NaN()
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}

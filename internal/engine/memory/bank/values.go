package bank

import (
	"math"

	"github.com/engram/engram/internal/engine/memory/flat"
)

// valueRows holds analogue patterns. One whose values all fit in 32 bits, as an
// embedding's do, takes half the room, and is still read back exactly.
type valueRows struct {
	length int
	narrow []float32
	wide   []float64
	slots  []int32 // a narrow row's number, or the complement of a wide row's
}

func newValueRows(length int, room extent) valueRows {
	return valueRows{
		length: length,
		narrow: make([]float32, 0, (room.codes-room.wideCodes)*length),
		wide:   make([]float64, 0, room.wideCodes*length),
		slots:  make([]int32, 0, room.codes),
	}
}

// FitFloat32 reports whether all the values survive a change to float32. It goes
// by their bits where it can, since on amd64 each conversion waits for the last.
func FitFloat32(values []float64) bool {
	const (
		spareBits       = 1<<(52-23) - 1 // of the fraction
		leastExponent   = 1023 - 126
		normalExponents = 254
	)
	for _, value := range values {
		bits := math.Float64bits(value)
		if bits&spareBits != 0 {
			return false
		}
		if bits<<1>>53-leastExponent >= normalExponents && float64(float32(value)) != value {
			return false
		}
	}
	return true
}

// widen converts four values at a time, so that on amd64 they do not wait for each other.
func widen(dst []float64, src []float32) {
	for ; len(src) >= 4 && len(dst) >= 4; dst, src = dst[4:], src[4:] {
		a, b, c, d := float64(src[0]), float64(src[1]), float64(src[2]), float64(src[3])
		dst[0], dst[1], dst[2], dst[3] = a, b, c, d
	}
	for t, value := range src {
		dst[t] = float64(value)
	}
}

func (r *valueRows) append(values []float64) {
	if !FitFloat32(values) {
		r.slots = append(r.slots, ^int32(r.wideCodes()))
		r.wide = append(r.wide, values...)
		return
	}
	start := len(r.narrow)
	r.slots = append(r.slots, int32(start/r.length))
	r.narrow = append(r.narrow, make([]float32, len(values))...)
	row := r.narrow[start:][:len(values)]
	for t, value := range values {
		row[t] = float32(value)
	}
}

func (r *valueRows) isWide(i int) bool { return len(r.wide) > 0 && r.slots[i] < 0 }

func (r *valueRows) wideCodes() int { return len(r.wide) / max(1, r.length) }

func (r *valueRows) row(i int) Row {
	slot := int(r.slots[i])
	if slot < 0 {
		return Row{Wide: flat.Row(r.wide, r.length, ^slot)}
	}
	return Row{Narrow: flat.Row(r.narrow, r.length, slot)}
}

// at returns the values of row i. A narrow row is widened into *buffer, or into new memory if that is nil.
func (r *valueRows) at(i int, buffer *[]float64) []float64 {
	if buffer == nil {
		buffer = new([]float64)
	}
	row := r.row(i)
	return row.Values(buffer)
}

func (r *valueRows) trim() {
	r.narrow = trim(r.narrow)
	r.wide = trim(r.wide)
	r.slots = trim(r.slots)
}

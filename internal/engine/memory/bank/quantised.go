package bank

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// A code's levels run from −maxLevel to maxLevel, and are stored plus levelBias.
const (
	maxLevel  = 127
	levelBias = 128
)

// These of a quantised code's terms bound its rounding: the norms of the error and of the levels.
const (
	lostTerm = 2
	normTerm = 3
)

// quantised is a segment's analogue codes at unit length, in a byte a position.
//
// Real codes often crowd round one direction, the axis. A code's part along it
// is kept apart, so that the bytes are spent on what tells codes from each other.
type quantised struct {
	axis []float64 // of unit length, or all 0
	// blocks have the levels of each code's part across the axis. Their terms are
	// the step, the part along the axis, and the norms of the error and the levels.
	blocks     []simd.Panels
	peakedness histogram
}

// histogram groups positive numbers, eight groups to an octave.
type histogram []group

type group struct {
	greatest float64
	codes    int
}

func (h *histogram) add(x float64) {
	const shift = 52 - 3 // leaves the exponent and three bits
	for i, g := range *h {
		if math.Float64bits(g.greatest)>>shift == math.Float64bits(x)>>shift {
			(*h)[i] = group{max(g.greatest, x), g.codes + 1}
			return
		}
	}
	*h = append(*h, group{x, 1})
}

func panelsBytes(length, codes int) int64 {
	return int64(ceilDiv(codes, simd.PanelCodes)) * simd.PanelCodes * int64(padToQuads(length)+4*simd.PanelTerms)
}

func padToQuads(length int) int { return ceilDiv(length, 4) * 4 }

func quantise(values *valueRows, l layout) quantised {
	var q quantised
	codes := len(values.slots)
	unit, levels := make([]float64, values.length), make([]uint8, padToQuads(values.length))
	if l.packed {
		q.axis = meanDirection(values, unit)
		q.blocks = newBlocks(codes, values.length, l)
	}
	for position := range codes {
		normalise(unit, values.at(position, &unit))
		q.peakedness.add(fourthPowers(unit))
		if l.packed {
			block, i := l.locate(position)
			r := roundAcross(levels, unit, q.axis, maxLevel, levelBias)
			terms := [...]float32{float32(r.step), float32(r.along), float32(r.lost), float32(r.norm + r.lost)}
			q.blocks[block].Set(i, levels, terms)
		}
	}
	return q
}

func newBlocks(codes, length int, l layout) []simd.Panels {
	var blocks []simd.Panels
	for ; codes > 0; codes -= l.blockCodes {
		blocks = append(blocks, simd.NewPanels(min(l.blockCodes, codes), length))
	}
	return blocks
}

// squaresOf returns a block's values squared and rounded down, with their step,
// or nil if the budget has no room. They bound a code's norm over some positions.
func (s *segment) squaresOf(block int, budget Budget) *simd.Panels {
	bytes := panelsBytes(s.shape.Length, s.count)
	blocks := s.squares.get(s, budget, bytes, func() (*[]simd.Panels, int64) {
		blocks := newBlocks(s.count, s.shape.Length, s.layout)
		squarer := newSquarer(s.shape.Length)
		for position := range s.count {
			block, i := s.locate(position)
			squarer.set(&blocks[block], i, s, position)
		}
		return &blocks, bytes
	})
	if blocks == nil {
		return nil
	}
	return &(*blocks)[block]
}

// meanDirection needs only a sample: any axis gives exact results.
func meanDirection(values *valueRows, unit []float64) []float64 {
	const samples = 256
	axis, codes := make([]float64, len(unit)), len(values.slots)
	for i := 0; i < codes; i += ceilDiv(codes, samples) {
		normalise(unit, values.at(i, &unit))
		floats.Add(axis, unit)
	}
	normalise(axis, axis)
	return axis
}

// normalise sets dst to values at unit length, unless they are all 0.
func normalise(dst, values []float64) {
	scaleInto(dst, values)
	if squares := floats.Dot(dst, dst); squares > 0 {
		floats.Scale(1/math.Sqrt(squares), dst)
	}
}

func fourthPowers(values []float64) float64 {
	var total float64
	for _, v := range values {
		total += (v * v) * (v * v)
	}
	return total
}

// squarer rounds the squares of codes at unit length down to levels.
type squarer struct {
	unit   []float64
	levels []uint8
}

func newSquarer(length int) *squarer {
	return &squarer{unit: make([]float64, length), levels: make([]uint8, padToQuads(length))}
}

// set makes code i of dst the squares of a segment's code.
func (q *squarer) set(dst *simd.Panels, i int, s *segment, position int) {
	normalise(q.unit, s.values.at(position, &q.unit))
	peak := pattern.Peak(q.unit)
	perStep := math.MaxUint8 / (peak * peak)
	for t, v := range q.unit {
		q.levels[t] = uint8(int(v * v * perStep))
	}
	dst.Set(i, q.levels, [...]float32{float32(1 / perStep), 0, 0, 0})
}

// rounding describes a unit vector as along·axis + step·levels + an error.
type rounding struct {
	along, step float64
	norm        float64 // of the part across the axis
	lost        float64 // the norm of the error
}

// roundAcross rounds the part of unit across the axis to levels of magnitude
// at most most, and stores them plus bias. It overwrites unit.
func roundAcross[Level uint8 | int8](levels []Level, unit, axis []float64, most, bias int) rounding {
	const negligible = 1e-12
	r := rounding{along: floats.Dot(unit, axis)}
	floats.AddScaled(unit, -r.along, axis)
	r.norm = math.Sqrt(floats.Dot(unit, unit))
	r.step = max(pattern.Peak(unit), negligible) / float64(most)
	perStep, half := 1/r.step, float64(most)+0.5
	for t, v := range unit {
		level := int(v*perStep+half) - most
		levels[t] = Level(level + bias)
		unit[t] = v - float64(level)*r.step
	}
	r.lost = math.Sqrt(floats.Dot(unit, unit))
	return r
}

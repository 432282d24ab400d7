// Package quantise keeps unit vectors in a byte a position, and bounds their
// dot products with a probe. A scan of the bytes reads a quarter of the memory,
// and leaves only a few candidates to be scored exactly.
package quantise

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/flat"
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

// Source sets dst to the i-th of some vectors, at unit length.
type Source func(dst []float64, i int)

// Codes is some unit vectors, rounded.
//
// Real codes often crowd round one direction, the axis. A code's part along it
// is kept apart, so that the bytes are spent on what tells codes from each other.
type Codes struct {
	axis []float64 // of unit length, or all 0
	// blocks have the levels of each code's part across the axis. Their terms are
	// the step, the part along the axis, and the norms of the error and the levels.
	blocks []simd.Panels
}

// Bytes returns the memory that so many codes take.
func Bytes(length, codes int) int64 {
	padded := flat.CeilDiv(codes, simd.PanelCodes) * simd.PanelCodes
	return int64(padded) * int64(padToQuads(length)+4*simd.PanelTerms)
}

func padToQuads(length int) int { return flat.CeilDiv(length, 4) * 4 }

// New rounds so many vectors, in blocks of blockCodes.
func New(length, codes, blockCodes int, source Source) *Codes {
	c := &Codes{axis: densestDirection(length, codes, source), blocks: newBlocks(length, codes, blockCodes)}
	unit := make([]float64, length)
	levels := make([]uint8, padToQuads(length))
	for i := range codes {
		source(unit, i)
		r := roundAcross(levels, unit, c.axis, maxLevel, levelBias)
		terms := [...]float32{float32(r.step), float32(r.along), float32(r.lost), float32(r.norm + r.lost)}
		c.blocks[i/blockCodes].Set(i%blockCodes, levels, terms)
	}
	return c
}

func newBlocks(length, codes, blockCodes int) []simd.Panels {
	var blocks []simd.Panels
	for ; codes > 0; codes -= blockCodes {
		blocks = append(blocks, simd.NewPanels(min(blockCodes, codes), length))
	}
	return blocks
}

// densestDirection starts from the mean of a sample, and climbs to where the
// sample is densest (mean shift). Any axis gives exact results, but one that
// runs through a heap of near copies lets the bytes tell them apart.
func densestDirection(length, codes int, source Source) []float64 {
	const samples, climbs = 128, 2
	axis := make([]float64, length)
	unit := make([]float64, length)
	for climb := range 1 + climbs {
		next := make([]float64, length)
		for i := 0; i < codes; i += flat.CeilDiv(codes, samples) {
			source(unit, i)
			weight := 1.0
			if climb > 0 {
				weight = math.Pow(max(0, floats.Dot(unit, axis)), 4)
			}
			floats.AddScaled(next, weight, unit)
		}
		pattern.Normalise(axis, next)
	}
	return axis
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

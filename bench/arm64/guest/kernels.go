package main

import (
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

// kernels are single calls. Most take the same path whatever the data, and are given zeros.
var kernels = []work{
	{"AddPlanes, 128 planes of 4,096 codes", func() func() {
		sum, src := simd.NewPlanes(9, 8), simd.NewPlanes(256, 8)
		list := everyOtherPlane()
		return func() { simd.AddPlanes(sum, src, list, false) }
	}},
	{"Exceeding, 9 planes of 4,096 codes", func() func() {
		numbers, among := simd.NewPlanes(9, 8), make([]uint64, 8*simd.ColumnWords)
		return func() { simd.Exceeding(among, among, numbers, simd.Bound{Limit: 100}) }
	}},
	{"Screen, 4,096 × 256, 12 probes", func() func() {
		var s simd.Screen
		s.Reset(256, 10, slices.Repeat([][]uint32{everyOtherPlane()}, 12))
		src, start := simd.NewPlanes(256, 8), simd.NewPlanes(9, 8)
		return func() { s.Run(src, start, func(int, int, simd.Planes) {}) }
	}},
	{"ScorePanels, 256 × 384, 1 probe", func() func() { return scorePanels(1) }},
	{"ScorePanels, 256 × 384, 12 probes", func() func() { return scorePanels(12) }},
	{"Dense, 256 × 256, 4 inputs", dense},
	{"Quantise, 256", func() func() {
		dst, src := simd.Quantised{Levels: make([]uint8, 256)}, floats(256)
		return func() { simd.Quantise(&dst, src, 0) }
	}},
	{"MulAdd, 256", func() func() {
		dst, a := floats(256), floats(256)
		return func() { simd.MulAdd(dst, a, a) }
	}},
	{"Dot, 256", func() func() {
		a := floats(256)
		return func() { simd.Dot(a, a) }
	}},
	{"Mix, 8 rows of 32 taps, 96 wide", mix},
	{"Butterflies, 256", func() func() {
		dst, src := new(simd.Spectrum), new(simd.Spectrum)
		return func() { simd.Butterflies(dst, src, src) }
	}},
	{"Advance, 64 cells", func() func() {
		const cells = simd.MaxMove + 64
		t, fits := simd.Trellis{Scores: floats(cells), Tags: make([]int32, cells)}, floats(cells)
		return func() { t.Advance(fits, &simd.Moves{}) }
	}},
	{"Distances, 1,024 × 256", func() func() {
		dst, strips, code := make([]int32, 1024), make([]uint64, 4*1024), make([]uint64, 4)
		return func() { simd.Distances(dst, strips, code, code) }
	}},
	{"Sift, 64 runs of 32", sift},
}

func floats(n int) []float32 {
	rng, values := seeded(), make([]float32, n)
	for i := range values {
		values[i] = rng.Float32()
	}
	return values
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

func everyOtherPlane() (list []uint32) {
	for i := range uint32(128) {
		list = append(list, 2*i)
	}
	return list
}

func scorePanels(probes int) func() {
	panels := simd.NewPanels(256, 384)
	scorings := make([]simd.Scoring, probes)
	for i := range scorings {
		probe := simd.PanelProbe{Weights: make([]int8, 384)}
		scorings[i] = simd.Scoring{Probe: &probe, Floor: 1, Scores: make([]float32, 256), Reached: make([]uint64, 4)}
	}
	return func() { simd.ScorePanels(&panels, scorings...) }
}

func dense() func() {
	layer, dst, src := simd.NewDense(256, 256), simd.NewRows(4, 256), make([]simd.Quantised, 4)
	for i := range src {
		src[i].Levels = make([]uint8, 256)
	}
	return func() { layer.AddTo(dst, src) }
}

func mix() func() {
	var m simd.Mixer
	for range 8 {
		m.AddRow(floats(32))
	}
	dst, src := simd.NewRows(8, 96), simd.NewRows(32, 96)
	return func() { m.Mix(dst, src, 96) }
}

// sift lets no entry pass, as few do in a search.
func sift() func() {
	dst, entries, runs := make([]simd.Sifted, 256), make([]uint32, 64*32+simd.SiftStep), make([]simd.Run, 64)
	for i := range uint32(64) {
		runs[i] = simd.Run{Start: 32 * i, End: 32 * (i + 1), Pattern: 0xff, Errors: 2}
	}
	return func() { simd.Sift(dst, entries, runs, 0xffff) }
}

package encoder

import (
	"math"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/simd"
)

// batchSteps is the most steps that go through the layers together, sharing one reading of the weights.
const batchSteps = 64

// noFloor makes simd.Quantise keep negative values.
const noFloor = -math.MaxFloat32

// workspace holds the activations of one batch.
type workspace struct {
	residual, expanded simd.Rows
	levels             [batchSteps][hidden]uint8
	quantised          [batchSteps]simd.Quantised
}

var workspaces = sync.Pool{New: func() any {
	return &workspace{residual: simd.NewRows(batchSteps, width), expanded: simd.NewRows(batchSteps, hidden)}
}}

// quantise makes values the next layer's input for step t.
func (w *workspace) quantise(t int, values []float32, floor float32) {
	w.quantised[t].Levels = w.levels[t][:len(values)]
	simd.Quantise(&w.quantised[t], values, floor)
}

// normalise is quantise after RMS normalisation: values are first divided by the root
// mean square of others.
func (w *workspace) normalise(t int, values, others []float32) {
	const epsilon = 1e-5
	w.quantise(t, values, noFloor)
	scale := float32(1 / math.Sqrt(float64(simd.Dot(others, others))/width+epsilon))
	w.quantised[t].Low *= scale
	w.quantised[t].Step *= scale
}

// apply sets the first rows of dst to a layer's outputs for the quantised inputs.
func (w *workspace) apply(layer *simd.Dense, dst simd.Rows, steps int) {
	clear(dst.Data[:simd.TiledRows(steps)*dst.Stride])
	layer.AddTo(dst, w.quantised[:steps])
}

// delayLine holds a block's latest inputs, as a ring.
type delayLine struct {
	rows   [][width]float32
	newest int
}

func (d *delayLine) push(row []float32) {
	d.newest = (d.newest + 1) % len(d.rows)
	d.rows[d.newest] = [width]float32(row)
}

func (d *delayLine) ago(steps int) []float32 {
	i := d.newest - steps
	if i < 0 {
		i += len(d.rows)
	}
	return d.rows[i][:]
}

// history is all that the network remembers of a stream.
type history [len(blockShapes)]delayLine

func newHistory() (h history) {
	for i, shape := range blockShapes {
		h[i].rows = make([][width]float32, (taps-1)*shape.dilation+1)
	}
	return h
}

func (h history) clone() history {
	for i := range h {
		h[i].rows = slices.Clone(h[i].rows)
	}
	return h
}

// forward runs the network on a number of steps, whose stem inputs w has quantised.
// Row t of the result, which lies in w, has the outputs for step t.
func (n *network) forward(w *workspace, h *history, steps int) simd.Rows {
	w.apply(&n.stem, w.residual, steps)
	for i := range n.blocks {
		b := &n.blocks[i]
		shape := blockShapes[i]
		line := &h[i]
		for t := range steps {
			line.push(w.residual.Row(t))
			copy(w.residual.Row(t), line.ago(shape.delay))
			var filtered [width]float32
			for k := range taps {
				simd.MulAdd(filtered[:], b.taps.Row(k), line.ago(k*shape.dilation))
			}
			w.normalise(t, filtered[:], filtered[:])
		}
		w.apply(&b.expand, w.expanded, steps)
		for t := range steps {
			w.quantise(t, w.expanded.Row(t), 0)
		}
		b.contract.AddTo(w.residual, w.quantised[:steps])
	}
	for t := range steps {
		var evened [width]float32
		simd.MulAdd(evened[:], n.headGains, w.residual.Row(t))
		w.normalise(t, evened[:], w.residual.Row(t))
	}
	w.apply(&n.head, w.expanded, steps)
	return w.expanded
}

package aligner

import (
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

// unreached is the score of a cell that no path has entered.
const unreached = -1e30

// warp is dynamic time warping of one template, a frame at a time. Scanning a
// stream, averaging examples and judging a word are all made of it.
type warp struct {
	*template
	simd.Trellis
	tile   simd.Rows // the fits of the frames last prepared
	reward float32   // as in Tuning. It is 0 for a path that must take every frame, which would earn it either way.
}

func newWarp(t *template) warp {
	return warp{template: t, Trellis: newTrellis(t.cells()), tile: t.newTile()}
}

// newTrellis returns one that has no paths.
func newTrellis(cells int) simd.Trellis {
	return simd.Trellis{Scores: slices.Repeat([]float32{unreached}, cells), Tags: make([]int32, cells)}
}

func (t *template) newTile() simd.Rows { return simd.NewRows(simd.TileInputs, t.fits.Outputs()) }

// fit sets a tile to the fits of every state to a few frames, at most simd.TileInputs.
func (t *template) fit(tile simd.Rows, frames []Frame) {
	var inputs [simd.TileInputs]simd.Quantised
	for i := range frames {
		inputs[i] = frames[i].Views[t.view].vector
	}
	clear(tile.Data)
	t.fits.AddTo(tile, inputs[:len(frames)])
}

// prepare fits the template to the next few frames.
func (w *warp) prepare(frames []Frame) { w.fit(w.tile, frames) }

// enter lets a path with a score and a tag start at the next frame, and at later ones.
func (w *warp) enter(score float32, tag int) {
	w.Scores[firstCell-1] = score
	w.Tags[firstCell-1] = int32(tag)
}

// weighting says what a move gains, for each number of states that it advances by.
type weighting [simd.MaxMove + 1]float32

var (
	// byFrame counts each frame once, so that the evidence of templates of any length can be compared.
	byFrame = weighting{1, 1, 1.0 / 2, 1.0 / 3}
	// symmetric counts each frame and each state by a half, so that no part of either can be passed over cheaply.
	symmetric = weighting{0.5, 1, 0.75, 2.0 / 3}
)

// price sets the moves through one description of a frame, which earns a reward as far as it is active.
func (t *Tuning) price(moves *simd.Moves, d *Description, weights *weighting, reward float32) {
	reward *= d.Activity
	moves.Costs = [...]float32{t.StayCost - reward, -reward, t.SkipCost - reward, t.DoubleSkipCost - reward}
	moves.Weights = *weights
	moves.Wait = -t.PauseCost - d.Activity
}

// advance extends the paths by the ith of the prepared frames.
func (w *warp) advance(i int, f *Frame, weights *weighting) {
	var moves simd.Moves
	w.tuning.price(&moves, &f.Views[w.view], weights, w.reward)
	w.Advance(w.tile.Row(i), &moves)
}

// traverse takes paths from the first state through all the frames, and calls
// watch after each. It returns the score of the last state.
func (w *warp) traverse(frames []Frame, watch func(fits []float32)) float32 {
	w.enter(0, firstCell-1)
	for tile := range slices.Chunk(frames, simd.TileInputs) {
		w.prepare(tile)
		for i := range tile {
			w.advance(i, &tile[i], &symmetric)
			w.enter(unreached, 0)
			watch(w.tile.Row(i)[:w.cells()])
		}
	}
	return w.Scores[w.lastCell()]
}

// meanFit returns how much better than the filler a template fits some frames. Either
// may run on past the other at each end, as it does if a recording was cut too tightly.
func meanFit(t *template, frames []Frame) float32 {
	w := newWarp(t)
	unmatched := t.tuning.Detail.Unmatched
	for j := range t.states {
		w.Scores[firstCell+j] = -unmatched * float32(j+1)
	}
	best := float32(unreached)
	done := 0
	w.traverse(frames, func([]float32) {
		done++
		best = max(best, w.Scores[w.lastCell()]-unmatched*float32(len(frames)-done))
		w.enter(-unmatched*float32(done), 0)
	})
	for j := range t.states {
		best = max(best, w.Scores[firstCell+j]-unmatched*float32(len(t.states)-1-j))
	}
	return best * 2 / float32(len(t.states)+len(frames))
}

// pair is a state and a frame that a path brings together.
type pair struct {
	state, frame int
	fit          float32 // beyond the filler's
}

// align returns the best path that takes the whole template through all the
// frames, with a pair for every state and every frame. There is none if the frames are too few.
func align(t *template, frames []Frame) []pair {
	w := newWarp(t)
	cells := t.cells()
	fits := make([]float32, 0, len(frames)*cells)
	moves := make([]uint8, 0, len(frames)*cells)
	// Each cell is tagged with itself, so that a step leaves in it the cell that its path came from.
	for cell := range w.Tags {
		w.Tags[cell] = int32(cell)
	}
	score := w.traverse(frames, func(row []float32) {
		fits = append(fits, row...)
		for cell, from := range w.Tags {
			moves = append(moves, uint8(cell-int(from)))
			w.Tags[cell] = int32(cell)
		}
	})
	if score < unreached/2 {
		return nil
	}

	path := make([]pair, 0, len(frames)+len(t.states)/2)
	cell := t.lastCell()
	for at := range slices.Backward(frames) {
		move := int(moves[at*cells+cell])
		for entered := cell; entered > cell-max(move, 1); entered-- {
			path = append(path, pair{state: entered - firstCell, frame: at, fit: fits[at*cells+entered]})
		}
		cell -= move
	}
	slices.Reverse(path)
	return path
}

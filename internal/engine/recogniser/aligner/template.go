package aligner

import (
	"math"

	"github.com/engram/engram/internal/engine/simd"
)

// firstCell is the cell of a trellis that holds a template's first state. Paths enter from the one before.
const firstCell = simd.MaxMove

// template is one way of saying a word: a state for each frame of it. It never changes.
type template struct {
	word    string // empty for what is not a word
	tuning  *Tuning
	view    View
	states  []state
	fits    simd.Dense // gives, for each state's cell, how much better than the filler it fits a frame
	members []*Example // that were averaged

	// These are for a run-off by distance. See spreadOf and varietyOf.
	spread, variety float64
	originals       []*Example // the first few of the word, whichever template they went into
}

// state is what is known of one moment of a template, besides its vector.
type state struct {
	length     float32
	activity   float32
	confidence float32
	treble     float32
	weight     float32 // around 1, and less where the examples disagree
	// agreement is the mean cosine between two examples' frames here. It is 0 if there is one example.
	agreement float32
}

func newTemplate(tuning *Tuning, word string, v View, states, dimensions int) *template {
	t := &template{word: word, tuning: tuning, view: v, states: make([]state, states)}
	t.fits = simd.NewDense(t.cells(), dimensions)
	return t
}

// cells returns the length of the template's trellis.
func (t *template) cells() int { return cellsFor(len(t.states)) }

func cellsFor(states int) int {
	blocks := (states + simd.TrellisBlock - 1) / simd.TrellisBlock
	return firstCell + blocks*simd.TrellisBlock
}

func (t *template) lastCell() int { return firstCell + len(t.states) - 1 }

// longest returns the most frames that a saying of the template may take.
func (t *template) longest() int { return 5*len(t.states)/2 + ShortestExample }

// activity returns the number of states that are not a pause.
func (t *template) activity() (sum float64) {
	for _, s := range t.states {
		sum += float64(s.activity)
	}
	return sum
}

// expectedSimilarity returns the cosine that one more example would have with the mean of those there are.
func (t *template) expectedSimilarity() float64 {
	if len(t.members) == 1 {
		return loneAgreement
	}
	var sum float64
	for _, s := range t.states {
		sum += float64(s.activity * s.agreement)
	}
	agreement := sum / (t.activity() + 1e-3)
	return min(agreement/math.Sqrt(agreement+(1-agreement)/float64(len(t.members))), mostExpected)
}

// setVector quantises the vector of a state, and weighs its fits.
func (t *template) setVector(state int, v []float32, weight float32) {
	greatest := float32(1e-9)
	for _, x := range v {
		greatest = max(greatest, x, -x)
	}
	step := greatest / simd.MaxDenseWeight
	weights := make([]int8, len(v))
	for i, x := range v {
		weights[i] = int8(math.RoundToEven(float64(x / step)))
	}
	t.fits.Set(firstCell+state, weights, weight*step, -weight*t.tuning.Filler)
}

// TemplateBytes bounds the memory of a template with a number of states, and vectors of a length.
func TemplateBytes(states, vectorLength int) int {
	return (states + 2*simd.TileOutputs) * (vectorLength + 24)
}

package words

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// locate finds where and how fast a word was heard, by its closest example.
func (h *hearing) locate(c Candidate) *Match {
	f := h.follow(h.closest(c.Word))
	m := &Match{Word: c.Word, Score: c.Score, Tempo: 1 / f.stretch}
	m.Start, m.End = h.utterance.Span()
	if len(f.path) == 0 {
		return m
	}
	if first := f.path[0].heard; first > segmentFrames {
		m.Start = f.heard.times[first]
	}
	if last := f.path[len(f.path)-1].heard; last < len(f.heard.times)-1-segmentFrames {
		m.End = f.heard.times[last]
	}
	return m
}

// fit is an example's path through what was heard, and the straight line that
// comes closest to it.
type fit struct {
	taught, heard   *form
	path            []step
	coverage        float64 // of audio: see coverageOf
	stretch, offset float64 // heard = stretch·taught + offset, each timed from its first frame
}

// heardAt returns when the line expects a moment of the example, given from its first frame.
func (f *fit) heardAt(taught float64) float64 {
	return f.heard.times[0] + (f.stretch*taught + f.offset)
}

func (h *hearing) follow(to answer) fit {
	a := aligners.Get().(*aligner)
	defer aligners.Put(a)
	f := fit{stretch: 1}
	f.taught, f.heard = h.forms(to.entry)
	if h.utterance.audio() {
		taught, heard := h.filters(to.entry)
		a.tune(taught)
		a.correlate(heard[to.variant])
		f.path = a.path()
		f.coverage = min(coverageOf(f.path, taught.weights, func(s step) int { return s.taught }),
			coverageOf(f.path, heard[to.variant].weights, func(s step) int { return s.heard }))
	} else {
		a.coincideAt(to.variant, f.taught, f.heard)
		f.path = a.path()
	}
	f.straighten()
	return f
}

// coverageOf compares the votes that fall in the first or the last third of one
// side, whichever has fewer, with its due. It is near 0 if half a phrase is missing.
func coverageOf(path []step, weights []float32, frameOf func(step) int) float64 {
	votes, dues := make([]float64, len(weights)), make([]float64, len(weights))
	for _, s := range path {
		votes[frameOf(s)] += float64(s.votes)
	}
	for t, w := range weights {
		dues[t] = float64(w * w)
	}
	coverage, allVotes, allDues := 1.0, floats.Sum(votes)+1e-9, floats.Sum(dues)
	for range 2 {
		var got, due float64
		for t := 0; due < 1.0/3; t++ {
			got, due = got+votes[t]/allVotes, due+dues[t]/allDues
		}
		coverage = min(coverage, got/due)
		slices.Reverse(votes)
		slices.Reverse(dues)
	}
	return coverage
}

// straighten draws the line, trusting each step by its votes.
func (f *fit) straighten() {
	var taught, heard, weights []float64
	for _, s := range f.path {
		if s.votes > 0 {
			taught = append(taught, f.taught.times[s.taught]-f.taught.times[0])
			heard = append(heard, f.heard.times[s.heard]-f.heard.times[0])
			weights = append(weights, float64(s.votes))
		}
	}
	if len(weights) == 0 {
		return
	}
	if taught[0] < taught[len(taught)-1] && heard[0] < heard[len(heard)-1] {
		if stretch := stat.PopStdDev(heard, weights) / stat.PopStdDev(taught, weights); stretch > 0 && !math.IsInf(stretch, 0) {
			f.stretch = stretch
		}
	}
	f.offset = stat.Mean(heard, weights) - f.stretch*stat.Mean(taught, weights)
}

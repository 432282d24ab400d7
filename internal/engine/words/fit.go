package words

import (
	"math"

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
		a.correlate(heard[to.voice])
	} else {
		a.coincide(f.taught, f.heard)
	}
	f.path = a.path()
	f.straighten()
	return f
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

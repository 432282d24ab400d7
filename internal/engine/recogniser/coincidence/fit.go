package coincidence

import (
	"github.com/engram/engram/internal/engine/recogniser/chain"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// locate fills in where and how fast a word was heard, by its closest example.
func (c *comparison) locate(h *hypothesis.Hypothesis) {
	closest := c.closest(h.Word)
	path := c.path(closest)
	h.Span = c.heard.Span()
	h.Tempo = 1 / c.alignment(closest, path).Line().Stretch
	if len(path) == 0 {
		return
	}
	if first := path[0].Heard; first > chain.SegmentFrames {
		h.Start = c.heard.times[first]
	}
	if last := path[len(path)-1].Heard; last < len(c.heard.times)-1-chain.SegmentFrames {
		h.End = c.heard.times[last]
	}
}

// path finds again the chain that gave a response.
func (c *comparison) path(r response) []chain.Step {
	a := chain.Borrow()
	defer a.Return()
	r.column().coincide(a, c.heard, r.stretch)
	return a.Path()
}

func (c *comparison) alignment(r response, path []chain.Step) hypothesis.Alignment {
	a := hypothesis.Alignment{Example: r.id, Similarity: r.coincidence, Pairs: make([]hypothesis.Pair, len(path))}
	for i, s := range path {
		a.Pairs[i] = hypothesis.Pair{Taught: r.times[s.Taught], Heard: c.heard.times[s.Heard], Weight: float64(s.Votes)}
	}
	return a
}

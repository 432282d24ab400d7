package coincidence

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/engram/engram/internal/engine/recogniser/chain"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// Example is a pattern that teaches a word, with what is derived from it when that is first needed.
type Example struct {
	*Pattern
	id, word string
	column   func() *column
	detector func() *detector
	serial   uint64 // tells it from every other example that the process has made

	mutex        sync.Mutex
	similarities map[uint64]float64 // to the examples that it has been aligned with, by their serials
}

var serials atomic.Uint64

// NewExample takes a pattern that has events. An empty word makes it a counter-example.
func NewExample(id, word string, p *Pattern) *Example {
	return &Example{
		Pattern:  p,
		id:       id,
		word:     word,
		serial:   serials.Add(1),
		column:   sync.OnceValue(func() *column { return newColumn(p) }),
		detector: sync.OnceValue(func() *detector { return newDetector(p.events, p.source.Resolution) }),
	}
}

// Model is a set of examples. It never changes, so any number of goroutines may
// use it, and its results depend only on what it holds.
type Model struct {
	source   Source
	examples []*Example
}

// NewModel takes examples from one source, in order of id.
func NewModel(s Source, examples []*Example) *Model { return &Model{s, examples} }

// ClipBytes bounds the working memory of recognising a pattern: itself, two sets of currents, and the responses.
func (m *Model) ClipBytes(p *Pattern) int {
	return p.Bytes() + 2*4*m.source.Channels*chain.Width(len(p.times)) + 64*len(m.examples)
}

// SpotterBytes bounds the memory of a spotter: its tallies, and the events that it keeps.
func (m *Model) SpotterBytes() int {
	const (
		perTally = 8 << 10
		perEvent = 3 * 24
	)
	detectors := m.detectors()
	kept := leastEvents
	for _, d := range detectors {
		kept = max(kept, d.keptEvents())
	}
	return perTally*len(detectors) + perEvent*kept + 8*utteranceEvents
}

// words returns the taught words in order.
func (m *Model) words() (words []string) {
	for _, e := range m.examples {
		if e.word != "" {
			words = append(words, e.word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// Recognise returns a hypothesis for each of some words, which are in order, as
// if only they had been taught. The best is first, and only it has a span and a tempo.
func (m *Model) Recognise(ctx context.Context, p *Pattern, words []string) (hypothesis.Ranking, error) {
	c, err := m.compare(ctx, p, among(words))
	if err != nil {
		return hypothesis.Ranking{}, err
	}
	v := c.judge()
	hypotheses := make([]hypothesis.Hypothesis, len(words))
	for i, word := range words {
		hypotheses[i] = hypothesis.Hypothesis{Word: word, Score: v.score(word)}
	}
	hypothesis.Rank(hypotheses)
	if len(hypotheses) > 0 && hypotheses[0].Score > 0 {
		c.locate(&hypotheses[0])
	}
	return hypothesis.Ranking{Words: hypotheses, Countered: v.winner == "" && len(c.shortlist) > 0}, nil
}

// among returns a test that passes counter-examples, and the examples of the given sorted words.
func among(words []string) func(*Example) bool {
	return func(e *Example) bool {
		_, listed := slices.BinarySearch(words, e.word)
		return listed || e.word == ""
	}
}

// Align returns how the examples that respond most lie in a pattern, best first.
func (m *Model) Align(ctx context.Context, p *Pattern, words []string) ([]hypothesis.Alignment, error) {
	c, err := m.compare(ctx, p, among(words))
	if err != nil {
		return nil, err
	}
	alignments := make([]hypothesis.Alignment, len(c.shortlist))
	for i, r := range c.shortlist {
		alignments[i] = c.alignment(r, c.path(r))
	}
	return alignments, nil
}

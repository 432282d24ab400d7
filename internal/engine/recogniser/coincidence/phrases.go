package coincidence

import (
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
)

const (
	// An utterance ends at a gap of pauseUnits of the resolution, or of pauseGaps times the longest within an example.
	pauseUnits = 50
	pauseGaps  = 2.2
	// strayShare of an utterance's events may lie outside its words, which reach
	// edgeUnits of the resolution past their ends.
	strayShare = 0.12
	edgeUnits  = 3
	// utteranceEvents bounds the events of an utterance. A longer one is no phrase.
	utteranceEvents = 1 << 14
)

// Phraser is a Spotter that also reads the words between two pauses as a phrase.
type Phraser struct {
	*Spotter
	grammar phrase.Grammar
	pause   float64

	times    []float64 // of the utterance's events
	latest   float64   // of those
	words    []hypothesis.Hypothesis
	readings []phrase.Reading
}

// NewPhraser starts a stream.
func NewPhraser(m *Model, g phrase.Grammar) *Phraser {
	p := &Phraser{Spotter: &Spotter{}, latest: math.Inf(-1)}
	p.Swap(m, g)
	return p
}

// Swap takes up a grammar, and a model of the same source.
func (p *Phraser) Swap(m *Model, g phrase.Grammar) {
	p.grammar = g
	p.accepts = g.PassesWord
	if m != p.model {
		p.Spotter.Swap(m)
	}
	p.pause = pauseUnits * m.source.Resolution
	for _, d := range m.detectors() {
		p.pause = max(p.pause, pauseGaps*d.longestGap)
	}
}

// Take is Spotter.Take.
func (p *Phraser) Take(e features.Event) (words []hypothesis.Hypothesis, _ error) {
	if len(p.grammar.Patterns) == 0 {
		return p.Spotter.Take(e)
	}
	if len(p.times) > 0 && e.Time-p.latest > p.pause {
		words = p.Flush()
	}
	settled, err := p.Spotter.Take(e)
	if err == nil && e.Strength > 0 {
		p.latest = max(p.latest, e.Time)
		if len(p.times) == utteranceEvents {
			// The events that are kept have lost their words, so they still spoil the utterance.
			p.times = slices.Delete(p.times, 0, utteranceEvents/2)
			p.words = nil
		}
		p.times = append(p.times, e.Time)
	}
	p.note(settled)
	return append(words, settled...), err
}

// Flush is Spotter.Flush, and ends the utterance.
func (p *Phraser) Flush() []hypothesis.Hypothesis {
	settled := p.Spotter.Flush()
	p.note(settled)
	reading, ok := phrase.Parse(p.grammar.Patterns, p.words)
	if ok && p.explained() && p.grammar.PassesWhole(reading) {
		p.readings = append(p.readings, reading)
	}
	p.times = p.times[:0]
	p.words = nil
	return settled
}

// Readings returns the phrases that have passed since it was last called.
func (p *Phraser) Readings() (readings []phrase.Reading) {
	readings = p.readings
	p.readings = nil
	return readings
}

// note adds words to the utterance. A wake word starts the utterance afresh.
func (p *Phraser) note(words []hypothesis.Hypothesis) {
	for _, h := range words {
		if p.grammar.Wakes(h) {
			p.times = slices.DeleteFunc(p.times, func(time float64) bool { return time < h.Start })
			p.words = nil
		}
		p.words = append(p.words, h)
	}
}

// explained reports whether the words account for nearly all of the utterance's events.
func (p *Phraser) explained() bool {
	reach := edgeUnits * p.model.source.Resolution
	strays := 0
	for _, time := range p.times {
		covers := func(h hypothesis.Hypothesis) bool { return h.Start-reach <= time && time <= h.End+reach }
		if !slices.ContainsFunc(p.words, covers) {
			strays++
		}
	}
	return float64(strays) <= strayShare*float64(len(p.times))
}

// Decode returns the phrases in a pattern that pass.
func (m *Model) Decode(ctx context.Context, pattern *Pattern, g phrase.Grammar) ([]phrase.Reading, error) {
	p := NewPhraser(m, g)
	for _, e := range pattern.events {
		if _, err := p.Take(e); err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	p.Flush()
	return p.Readings(), nil
}

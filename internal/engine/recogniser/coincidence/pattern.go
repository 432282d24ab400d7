package coincidence

import (
	"cmp"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/chain"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// Source describes where events come from.
type Source struct {
	Channels   int
	Resolution float64 // the seconds by which an event may be early or late at little cost
}

// Pattern is one clip of events. It never changes.
type Pattern struct {
	grid
	source Source
	events []features.Event
}

// NewPattern copies events, which may be in any order and on any clock. It leaves out those of no strength.
func NewPattern(events []features.Event, s Source) *Pattern {
	p := &Pattern{source: s, events: slices.Clone(events)}
	p.events = slices.DeleteFunc(p.events, func(e features.Event) bool { return e.Strength == 0 })
	slices.SortFunc(p.events, func(a, b features.Event) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), a.Channel-b.Channel, cmp.Compare(a.Strength, b.Strength))
	})
	p.grid = newGrid(p.events, s.Resolution)
	return p
}

// Events returns the events in order of time. The caller must not change them.
func (p *Pattern) Events() []features.Event { return p.events }

// Span returns the times of the first and the last event.
func (p *Pattern) Span() hypothesis.Span {
	if len(p.events) == 0 {
		return hypothesis.Span{}
	}
	return hypothesis.Span{Start: p.events[0].Time, End: p.events[len(p.events)-1].Time}
}

// Bytes estimates the memory that the pattern takes once it is taught, at any resolution.
func (p *Pattern) Bytes() int {
	const (
		perEvent = 72
		perFrame = 40
	)
	return 2_048 + perEvent*len(p.events) + perFrame*min(chain.MaxFrames, widestGap*len(p.events))
}

package spotting

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/words"
	"github.com/engram/engram/internal/fault"
)

const (
	slackUnits   = 25   // of the resolution, by which an event may be late and lose nothing
	latestUnits  = 500  // beyond which it is refused
	leastEvents  = 4096 // that the history may hold
	rivalShare   = 0.85 // of the best share nearby, that a meeting needs to be judged
	contestShare = 0.6  // of a candidate's share, that a word under way needs to hold it up
	edgeShare    = 0.25 // of a word's length, within which a pause marks its edge
)

// eventEar finds candidates in a stream of events.
type eventEar struct {
	arbiter    *arbiter
	settings   words.Settings
	resolution float64
	vocabulary *words.Vocabulary

	started, ended bool
	first, clock   float64          // the earliest and the latest time seen
	history        []features.Event // the latest events, in order
	keepSeconds    float64
	keepEvents     int

	tallies  []*tally
	closesAt float64   // no tally closes a bin before this
	meetings []meeting // scratch
	judged   []meeting // lately
}

func newEventEar(settings words.Settings, a *arbiter) *eventEar {
	return &eventEar{arbiter: a, settings: settings, resolution: cmp.Or(settings.Resolution, words.DefaultResolution)}
}

func (e *eventEar) slack() float64 { return slackUnits * e.resolution }

func (e *eventEar) seconds() float64 { return e.clock - e.first }

// use starts tallies for other columns, and brings them up to the present.
func (e *eventEar) use(v *words.Vocabulary, columns []*column) {
	e.vocabulary, e.tallies, e.judged = v, make([]*tally, len(columns)), nil
	e.keepSeconds, e.keepEvents, e.closesAt = 0, leastEvents, math.Inf(-1)
	for i, c := range columns {
		t := newTally(c, e.slack())
		for _, event := range e.history {
			e.meetings = t.closeUntil(e.meetings[:0], event.Time-e.slack())
			t.vote(event, event.Time-e.slack())
		}
		e.meetings = t.closeUntil(e.meetings[:0], e.clock-e.slack())
		e.tallies[i] = t
		e.keepSeconds = max(e.keepSeconds, 2*(c.longest()+e.slack()))
		e.keepEvents = max(e.keepEvents, 16*min(c.events, mostCells), 2*c.events)
	}
}

// take counts an event. One of no strength only moves the clock.
func (e *eventEar) take(event features.Event) error {
	if err := e.settings.Check(event); err != nil {
		return err
	}
	if !e.started {
		e.started, e.first, e.clock = true, event.Time, event.Time
	}
	if late, most := e.clock-event.Time, latestUnits*e.resolution; late > most && event.Strength > 0 {
		return fault.Invalidf("time: %v is %.3g s before the stream's clock, and an event may be %.3g s out of order", event.Time, late, most)
	}
	e.clock = max(e.clock, event.Time)
	horizon := e.clock - e.slack()
	if horizon >= e.closesAt {
		e.closeUntil(horizon)
		e.arbiter.release(func(c *candidate) bool { return !e.contested(c) })
	}
	if event.Strength > 0 {
		e.first = min(e.first, event.Time)
		e.remember(event)
		for _, t := range e.tallies {
			t.vote(event, horizon)
			e.closesAt = min(e.closesAt, t.closesAt())
		}
	}
	return nil
}

func (e *eventEar) flush() {
	e.ended = true
	e.closeUntil(math.Inf(1))
}

// after returns the place in the history of the first event after a time.
func (e *eventEar) after(time float64) int {
	return sort.Search(len(e.history), func(i int) bool { return e.history[i].Time > time })
}

func (e *eventEar) remember(event features.Event) {
	if len(e.history) == cap(e.history) {
		if old := max(e.after(e.clock-e.keepSeconds), len(e.history)-e.keepEvents); 2*old >= len(e.history) {
			e.history = slices.Delete(e.history, 0, old)
		}
	}
	e.history = slices.Insert(e.history, e.after(event.Time), event)
}

func (e *eventEar) closeUntil(horizon float64) {
	e.meetings, e.closesAt = e.meetings[:0], math.Inf(1)
	for _, t := range e.tallies {
		e.meetings = t.closeUntil(e.meetings, horizon)
		e.closesAt = min(e.closesAt, t.closesAt())
	}
	slices.SortStableFunc(e.meetings, func(a, b meeting) int { return cmp.Compare(b.share, a.share) })
	for _, m := range e.meetings {
		if !slices.ContainsFunc(e.judged, m.beatenBy) && !e.arbiter.spent(m.span()) {
			e.judged = append(e.judged, m)
			e.judge(m)
		}
	}
	e.judged = slices.DeleteFunc(e.judged, func(m meeting) bool { return m.end < horizon-m.column.longest() })
}

// beatenBy reports whether a far better meeting has had the same events judged.
func (m meeting) beatenBy(other meeting) bool {
	s, o := m.span(), other.span()
	return m.share < rivalShare*other.share && max(math.Abs(s.start-o.start), math.Abs(s.end-o.end)) <= edgeShare*s.length()
}

func (e *eventEar) contested(c *candidate) bool {
	return slices.ContainsFunc(e.tallies, func(t *tally) bool { return t.contests(c.span, e.clock, float32(contestShare*c.lead)) })
}

// judge recognises the events of a meeting as a clip.
func (e *eventEar) judge(m meeting) {
	events := e.eventsOf(m)
	u, err := words.FromEvents(events, e.settings)
	if err != nil || u.Empty() {
		return
	}
	result, err := e.vocabulary.Recognise(context.Background(), u, words.Options{Threshold: &e.arbiter.threshold})
	if err != nil || result.Match == nil {
		return
	}
	e.arbiter.offer(candidate{
		Detection: *result.Match,
		span:      span{result.Match.Start, result.Match.End},
		evidence:  result.Match.Score * float64(len(events)),
		lead:      float64(min(m.share, 1)),
	})
}

// eventsOf returns the events from a meeting's first voter to its last, and
// from there to a pause if one is near.
func (e *eventEar) eventsOf(m meeting) []features.Event {
	s, reach := m.span(), 2*m.column.width
	from, to := e.after(s.start-reach), e.after(s.end+reach)
	for from < to && !m.column.expects(e.history[from], m.end, m.stretch) {
		from++
	}
	for from < to && !m.column.expects(e.history[to-1], m.end, m.stretch) {
		to--
	}
	if from == to {
		return nil
	}
	edge := edgeShare * s.length()
	if i := min(e.after(e.history[from].Time-edge), from); e.gapBefore(i) > edge/2 {
		from = i
	}
	if i := e.after(e.history[to-1].Time + edge); e.gapBefore(i) > edge/2 {
		to = i
	}
	return e.history[from:to]
}

// gapBefore returns the seconds without an event before a place in the history.
func (e *eventEar) gapBefore(i int) float64 {
	switch {
	case i == 0 || i == len(e.history) && e.ended:
		return math.Inf(1)
	case i == len(e.history):
		return e.clock - e.history[i-1].Time
	}
	return e.history[i].Time - e.history[i-1].Time
}

package coincidence

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/fault"
)

const (
	// slackUnits is how late, in units of the resolution, an event may be and lose nothing.
	slackUnits = 25
	// latestUnits is how late, in the same units, an event may be before it is refused.
	latestUnits = 500
	// leastEvents is how many events the history may hold, however short the examples.
	leastEvents = 4096
	// rivalShare is the part of the best share nearby that a meeting needs in order to be judged.
	rivalShare = 0.85
	// contestShare is the part of a candidate's share that a word under way needs in order to hold it up.
	contestShare = 0.6
	// edgeShare is the part of a word's length within which a pause marks its edge.
	edgeShare = 0.25
)

// candidate is a recognised meeting, while it competes with others.
type candidate struct {
	hypothesis.Hypothesis
	share float32 // of the meeting, by which a longer word that is still under way may overtake it
}

// Spotter hears words in endless events. It reads no clock, and its memory follows
// the model and not the length of the stream. One goroutine at a time may use it.
type Spotter struct {
	model   *Model
	words   []string
	accepts func(hypothesis.Hypothesis) bool // Only what passes this competes, and is reported.
	arbiter hypothesis.Arbiter[candidate]
	settled []hypothesis.Hypothesis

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

func (s *Spotter) slack() float64 { return slackUnits * s.model.source.Resolution }

// Seconds returns the length of the stream so far.
func (s *Spotter) Seconds() float64 { return s.clock - s.first }

// Swap takes up another model of the same source, and brings its tallies up to the present.
// A word that is under way at that moment is still heard, if both know it.
func (s *Spotter) Swap(m *Model) {
	s.model = m
	s.words = m.words()
	s.arbiter.Withdraw(func(c hypothesis.Claim[candidate]) bool { return !slices.Contains(s.words, c.Word) })
	detectors := m.detectors()
	s.tallies = make([]*tally, len(detectors))
	s.judged = nil
	s.keepSeconds = 0
	s.keepEvents = leastEvents
	s.closesAt = math.Inf(-1)
	for i, d := range detectors {
		t := newTally(d, s.slack())
		for _, event := range s.history {
			s.meetings = t.closeUntil(s.meetings[:0], event.Time-s.slack())
			t.vote(event, event.Time-s.slack())
		}
		s.meetings = t.closeUntil(s.meetings[:0], s.clock-s.slack())
		s.tallies[i] = t
		s.keepSeconds = max(s.keepSeconds, 2*(d.longest()+s.slack()))
		s.keepEvents = max(s.keepEvents, d.keptEvents())
	}
}

// Take counts an event, which may be slightly out of order, and returns the words that it settles.
// One of no strength only moves the clock. An event that is refused changes nothing.
func (s *Spotter) Take(event features.Event) ([]hypothesis.Hypothesis, error) {
	if !s.started {
		s.started = true
		s.first = event.Time
		s.clock = event.Time
	}
	late := s.clock - event.Time
	most := latestUnits * s.model.source.Resolution
	if late > most && event.Strength > 0 {
		return nil, fault.Invalidf(
			"time: %v is %.3g s before the stream's clock, and an event may be %.3g s out of order",
			event.Time, late, most)
	}
	s.clock = max(s.clock, event.Time)
	horizon := s.clock - s.slack()
	if horizon >= s.closesAt {
		s.closeUntil(horizon)
		s.settle()
	}
	if event.Strength > 0 {
		s.first = min(s.first, event.Time)
		s.remember(event)
		for _, t := range s.tallies {
			t.vote(event, horizon)
			s.closesAt = min(s.closesAt, t.closesAt())
		}
	}
	return s.report(), nil
}

// Flush returns the words that were not yet settled, as if no event followed them. The stream may go on.
func (s *Spotter) Flush() []hypothesis.Hypothesis {
	s.ended = true
	s.closeUntil(math.Inf(1))
	s.settle()
	s.ended = false
	return s.report()
}

// settle makes the leading claims final, in order of time, until one is contested.
func (s *Spotter) settle() {
	for {
		leader, found := s.arbiter.Leader()
		if !found || !s.ended && s.contested(leader.Detail) {
			return
		}
		s.arbiter.Settle(leader.Span)
		s.settled = append(s.settled, leader.Detail.Hypothesis)
	}
}

func (s *Spotter) report() (settled []hypothesis.Hypothesis) {
	settled = s.settled
	s.settled = nil
	return settled
}

// after returns the place in the history of the first event after a time.
func (s *Spotter) after(time float64) int {
	return sort.Search(len(s.history), func(i int) bool { return s.history[i].Time > time })
}

func (s *Spotter) remember(event features.Event) {
	if len(s.history) == cap(s.history) {
		old := max(s.after(s.clock-s.keepSeconds), len(s.history)-s.keepEvents)
		if 2*old >= len(s.history) {
			s.history = slices.Delete(s.history, 0, old)
		}
	}
	s.history = slices.Insert(s.history, s.after(event.Time), event)
}

func (s *Spotter) closeUntil(horizon float64) {
	s.meetings = s.meetings[:0]
	s.closesAt = math.Inf(1)
	for _, t := range s.tallies {
		s.meetings = t.closeUntil(s.meetings, horizon)
		s.closesAt = min(s.closesAt, t.closesAt())
	}
	slices.SortStableFunc(s.meetings, func(a, b meeting) int { return cmp.Compare(b.share, a.share) })
	for _, m := range s.meetings {
		if !slices.ContainsFunc(s.judged, m.beatenBy) && !s.arbiter.Spent(m.span()) {
			s.judged = append(s.judged, m)
			s.judge(m)
		}
	}
	s.judged = slices.DeleteFunc(s.judged, func(m meeting) bool { return m.end < horizon-m.detector.longest() })
}

// beatenBy reports whether a far better meeting has had the same events judged.
func (m meeting) beatenBy(other meeting) bool {
	span := m.span()
	o := other.span()
	return m.share < rivalShare*other.share &&
		max(math.Abs(span.Start-o.Start), math.Abs(span.End-o.End)) <= edgeShare*span.Length()
}

// contested reports whether a word that is still under way may yet overtake a candidate.
func (s *Spotter) contested(c candidate) bool {
	return slices.ContainsFunc(s.tallies, func(t *tally) bool {
		return t.contests(c.Span, s.clock, contestShare*c.share)
	})
}

// judge recognises the events of a meeting as a clip.
func (s *Spotter) judge(m meeting) {
	events := s.eventsOf(m)
	ranking, err := s.model.Recognise(context.Background(), NewPattern(events, s.model.source), s.words)
	if err != nil || !s.accepts(ranking.Words[0]) {
		return
	}
	best := ranking.Words[0]
	s.arbiter.Offer(hypothesis.Claim[candidate]{
		Word: best.Word, Span: best.Span,
		Evidence: best.Score * float64(len(events)),
		Detail:   candidate{best, min(m.share, 1)},
	})
}

// eventsOf returns the events from a meeting's first voter to its last, and
// from there to a pause if one is near.
func (s *Spotter) eventsOf(m meeting) []features.Event {
	span := m.span()
	reach := 2 * m.detector.width
	from, to := s.after(span.Start-reach), s.after(span.End+reach)
	for from < to && !m.detector.expects(s.history[from], m.end, m.stretch) {
		from++
	}
	for from < to && !m.detector.expects(s.history[to-1], m.end, m.stretch) {
		to--
	}
	if from == to {
		return nil
	}
	edge := edgeShare * span.Length()
	if i := min(s.after(s.history[from].Time-edge), from); s.gapBefore(i) > edge/2 {
		from = i
	}
	if i := s.after(s.history[to-1].Time + edge); s.gapBefore(i) > edge/2 {
		to = i
	}
	return s.history[from:to]
}

// gapBefore returns the seconds without an event before a place in the history.
func (s *Spotter) gapBefore(i int) float64 {
	switch {
	case i == 0 || i == len(s.history) && s.ended:
		return math.Inf(1)
	case i == len(s.history):
		return s.clock - s.history[i-1].Time
	}
	return s.history[i].Time - s.history[i-1].Time
}

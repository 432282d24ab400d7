package recogniser

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/sensor"
	"github.com/engram/engram/internal/engine/recogniser/spiking"
)

const (
	tracedCells  = 40  // of a column, as in Wills's
	meetingLevel = 0.5 // of the currents, at the taught tempo
	// An event is a cell's own if it comes within reachResolutions times the resolution
	// of where it is expected, or within reachShare of the word's length if that is more.
	reachResolutions = 5
	reachShare       = 0.01
	plottedMoments   = 400 // of a Signal, at most
)

// Trace shows how a result came about.
type Trace struct {
	Threshold float64
	Channels  int
	Events    []features.Event // that were heard
	Samples   *Signal          // that were heard; nil for audio and events
	Columns   []Column         // the best few, best first
	Result    Result
}

// Column is one example's answer to an utterance, in Wills's terms: each event
// starts a current that falls from 1 at its cell's rate, and the currents meet
// if the events came as they were taught.
type Column struct {
	Example, Word string
	Score         float64  // from 0 to 1, before words compete
	Coincidence   *float64 // the share of the cells whose event was heard; nil for the spiking model
	MeetingTime   float64  // when the currents come closest, on the utterance's clock
	Cells         []Cell
	Spikes        *Spikes // only for the spiking model
	// Samples is the example, stretched and shifted onto what was heard. It is nil for audio and events.
	Samples *Signal
	// Path pairs moments of the example with those at which they were heard. The spiking model has none.
	Path []hypothesis.Pair
}

// Signal is a sensor's samples, thinned to a few hundred moments.
type Signal struct {
	Start    float64     `json:"start"` // in seconds on the utterance's clock
	Interval float64     `json:"interval"`
	Values   [][]float64 `json:"values"` // for each channel, in the sensor's own units
}

// Cell listens for one of an example's events.
type Cell struct {
	Channel   int       `json:"channel"`
	DecayRate float64   `json:"decay_rate"` // per second
	Onsets    []float64 `json:"onsets"`     // Each sets the current to 1. There are none if the event was not heard.
}

// Spikes is the activity of a spiking column.
type Spikes struct {
	Alpha, Beta [][]float64 // the times of each cell's spikes
	Gamma       spiking.GammaTrace
}

// Current returns the cell's current at a time.
func (c Cell) Current(time float64) (current float64) {
	for _, onset := range c.Onsets {
		if onset <= time {
			current = max(current, 1-c.DecayRate*(time-onset))
		}
	}
	return current
}

// Flow returns the time from the column's first onset until every current has died, if any flows.
func (c Column) Flow() (span hypothesis.Span, flows bool) {
	span = hypothesis.Span{Start: math.Inf(1), End: math.Inf(-1)}
	for _, cell := range c.Cells {
		for _, onset := range cell.Onsets {
			span.Start = min(span.Start, onset)
			span.End = max(span.End, onset+1/cell.DecayRate)
		}
	}
	return span, !math.IsInf(span.End, 0)
}

// Trace is Recognise with its workings.
func (v *Vocabulary) Trace(ctx context.Context, u *Utterance, o Options) (Trace, error) {
	h, err := v.hear(ctx, u, &o)
	if err != nil {
		return Trace{}, err
	}
	return h.trace(ctx)
}

func (q *question) newTrace(f FrontEnd) Trace {
	channels := cmp.Or(q.vocabulary.settings.Channels, f.Channels())
	return Trace{Threshold: q.threshold(""), Channels: channels, Events: q.utterance.Events(f)}
}

func (h *alignerHearing) trace(ctx context.Context) (_ Trace, err error) {
	trace := h.newTrace(Peaks)
	if trace.Result, err = h.recognise(ctx); err != nil {
		return Trace{}, err
	}
	alignments, err := h.model.Align(ctx, h.frames, trace.Result.Candidates)
	samples, _ := h.utterance.clip.(*sensor.Samples)
	if samples != nil && samples.Whole().End > 0 {
		trace.Samples = plot(samples.Whole(), 1/h.vocabulary.settings.Rate, trace.Channels, samples.At)
	}
	for _, a := range alignments {
		e := h.vocabulary.Example(a.Example)
		column := Column{Example: e.ID, Word: e.Word, Score: a.Similarity, Path: a.Pairs}
		if samples == nil {
			column.addCells(e, a, trace.Events, h.model.Tuning().Step/2)
		} else if len(a.Pairs) > 0 {
			column.addSamples(e.clip.(*sensor.Samples), samples, trace.Samples)
		}
		trace.Columns = append(trace.Columns, column)
	}
	return trace, err
}

// plot returns the values of some channels over a span. It lengthens the interval if that would give too many.
func plot(span hypothesis.Span, interval float64, channels int, at func(channel int, time float64) float64) *Signal {
	moments := min(max(int(math.Round(span.Length()/interval)), 1), plottedMoments)
	s := &Signal{Start: span.Start, Interval: max(interval, span.Length()/float64(moments))}
	for channel := range channels {
		values := make([]float64, moments)
		for i := range values {
			values[i] = at(channel, s.Start+float64(i)*s.Interval)
		}
		s.Values = append(s.Values, values)
	}
	return s
}

// addSamples lays an example along the column's path, at the level of what was heard there.
func (c *Column) addSamples(taught, heard *sensor.Samples, whole *Signal) {
	back := hypothesis.Alignment{}
	shifts := make([]float64, len(whole.Values))
	for _, p := range c.Path {
		back.Pairs = append(back.Pairs, hypothesis.Pair{Taught: p.Heard, Heard: p.Taught})
		for channel := range shifts {
			shifts[channel] += (heard.At(channel, p.Heard) - taught.At(channel, p.Taught)) / float64(len(c.Path))
		}
	}
	span := hypothesis.Span{Start: c.Path[0].Heard, End: c.Path[len(c.Path)-1].Heard}
	c.MeetingTime = span.End
	c.Samples = plot(span, whole.Interval, len(shifts), func(channel int, time float64) float64 {
		return taught.At(channel, back.HeardAt(time)) + shifts[channel]
	})
}

// addCells gives each cell the rate at which its current would reach the
// meeting level a little after the end of the example, and looks for its event where the alignment expects it.
func (c *Column) addCells(e *Example, a hypothesis.Alignment, heard []features.Event, resolution float64) {
	line := a.Line()
	c.Coincidence = new(0.0)
	end := e.Span.End
	if len(e.traced) > 0 {
		end = max(end, e.traced[len(e.traced)-1].Time)
	}
	margin := e.Span.Length()/4 + resolution
	c.MeetingTime = line.HeardAt(end) + line.Stretch*margin
	reach := max(reachResolutions*resolution, reachShare*line.Stretch*e.Span.Length())
	for _, taught := range e.traced {
		cell := Cell{Channel: taught.Channel, DecayRate: (1 - meetingLevel) / (end - taught.Time + margin)}
		if onset, found := nearestFiring(heard, taught.Channel, a.HeardAt(taught.Time), reach); found {
			cell.Onsets = []float64{onset}
			*c.Coincidence += 1 / float64(len(e.traced))
		}
		c.Cells = append(c.Cells, cell)
	}
	*c.Coincidence = min(*c.Coincidence, 1)
}

// nearestFiring returns the time of a channel's event that is nearest to a moment, if one is within reach.
func nearestFiring(events []features.Event, channel int, moment, reach float64) (time float64, found bool) {
	first, _ := slices.BinarySearchFunc(events, moment-reach, func(e features.Event, time float64) int {
		return cmp.Compare(e.Time, time)
	})
	for _, e := range events[first:] {
		if e.Time > moment+reach {
			break
		}
		if e.Channel == channel && (!found || math.Abs(e.Time-moment) < math.Abs(time-moment)) {
			time = e.Time
			found = true
		}
	}
	return time, found
}

// strongest returns a copy of the events that a column's cells listen for, in order of time.
func strongest(events []features.Event) []features.Event {
	ranked := slices.SortedStableFunc(slices.Values(events), func(a, b features.Event) int {
		return cmp.Or(cmp.Compare(b.Strength, a.Strength), cmp.Compare(a.Channel, b.Channel))
	})
	kept := slices.Clone(ranked[:min(tracedCells, len(ranked))])
	slices.SortStableFunc(kept, func(a, b features.Event) int { return cmp.Compare(a.Time, b.Time) })
	return kept
}

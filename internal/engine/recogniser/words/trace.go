package words

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

// Trace shows how a result came about.
type Trace struct {
	Events  []features.Event // that were heard
	Columns []ColumnTrace    // of the shortlist, best first
	Result  Result
}

// ColumnTrace is one example's answer to an utterance, in Wills's terms: each
// event starts a current that falls from 1 at its cell's rate, and the currents
// meet if the events came as they were taught.
type ColumnTrace struct {
	Example, Word string
	Coincidence   float64 // the share of events that coincide, from 0 to 1
	Similarity    float64 // the matched filter's verdict for audio, or the coincidence at the best overall tempo
	MeetingTime   float64 // when the currents come closest, on the utterance's clock
	Cells         []Cell  // of the example's strongest events, in the order taught
}

// Cell listens for one of an example's events.
type Cell struct {
	Channel   int
	DecayRate float64 // a second
	Heard     bool    // whether its channel fired near the expected time
	Onset     float64 // when, if so; its current at t is 1 − DecayRate·(t − Onset)
}

const (
	tracedCells  = 40  // of a column, as in Wills's
	meetingLevel = 0.5 // of the currents, at the taught tempo
)

// Trace is Recognise with the workings of the columns on the shortlist.
func (v *Vocabulary) Trace(ctx context.Context, u *Utterance, o Options) (Trace, error) {
	h, result, err := v.recognise(ctx, u, o)
	if err != nil {
		return Trace{}, err
	}
	trace := Trace{Events: h.events(), Result: result}
	for _, a := range h.shortlist {
		if err := ctx.Err(); err != nil {
			return Trace{}, err
		}
		trace.Columns = append(trace.Columns, h.traceColumn(a))
	}
	return trace, nil
}

// events returns what the best column heard, which depends on the bands that it shares with the utterance.
func (h *hearing) events() []features.Event {
	if !h.utterance.audio() || len(h.shortlist) == 0 {
		return h.utterance.Events()
	}
	_, heard := h.forms(h.shortlist[0].entry)
	return features.EventsOf(heard.peaks, func(t int) float64 { return heard.times[t] })
}

// traceColumn gives each cell the rate at which its current would reach the
// meeting level a little after the end of the example.
func (h *hearing) traceColumn(a answer) ColumnTrace {
	f := h.follow(a)
	times := f.taught.times
	meeting := 1.25*(times[len(times)-1]-times[0]) + cmp.Or(h.settings.Resolution, DefaultResolution)
	column := ColumnTrace{Example: a.ID, Word: a.Word, Coincidence: a.coincidence, Similarity: a.similarity, MeetingTime: f.heardAt(meeting)}

	expected := map[int]int{}
	for _, s := range f.path {
		expected[s.taught] = s.heard
	}
	for _, e := range strongest(f.taught.peaks, tracedCells) {
		cell := Cell{Channel: int(e.Channel), DecayRate: (1 - meetingLevel) / (meeting - (times[e.frame] - times[0]))}
		if t, onPath := expected[e.frame]; onPath {
			cell.Onset, cell.Heard = f.heard.firing(e.Channel, t)
		}
		column.Cells = append(column.Cells, cell)
	}
	return column
}

type placedPeak struct {
	features.Peak
	frame int
}

// strongest returns at most n peaks, in order of time.
func strongest(peaks [][]features.Peak, n int) (kept []placedPeak) {
	for t, frame := range peaks {
		for _, p := range frame {
			kept = append(kept, placedPeak{p, t})
		}
	}
	slices.SortFunc(kept, func(a, b placedPeak) int {
		return cmp.Or(cmp.Compare(b.Strength, a.Strength), cmp.Compare(a.Channel, b.Channel), a.frame-b.frame)
	})
	kept = kept[:min(n, len(kept))]
	slices.SortStableFunc(kept, func(a, b placedPeak) int { return a.frame - b.frame })
	return kept
}

// firing returns the time of a channel's event nearest to a frame, if it is near enough to count.
func (f *form) firing(channel int32, frame int) (time float64, found bool) {
	for distance := range blur {
		for _, t := range []int{frame - distance, frame + distance} {
			if t >= 0 && t < len(f.peaks) && slices.ContainsFunc(f.peaks[t], func(p features.Peak) bool { return p.Channel == channel }) {
				return f.times[t], true
			}
		}
	}
	return 0, false
}

package coincidence

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

const (
	// proposalShare is the least share of an example's events that must coincide for a meeting.
	proposalShare = 0.3
	// peakBins is for how many bins a share must stand unbeaten to count as a peak.
	peakBins = 2
)

// meeting is a moment at which many of a detector's currents meet.
type meeting struct {
	detector     *detector
	end, stretch float64
	share        float32
}

func (m meeting) span() hypothesis.Span {
	return hypothesis.Span{Start: m.end - m.detector.duration*m.stretch, End: m.end}
}

// tally is a Hough transform of a stream for one detector. An event votes, at each tempo, for
// the moment at which the example would end if it were one of the example's
// own. So the cost follows the events, and time without them costs nothing.
type tally struct {
	*detector
	bins   [][tempos]float32 // a ring, with bin n at n mod its length
	origin float64           // the time of bin 0
	next   int               // the first bin that is still open
	filled int               // the first of the empty bins that end the ring

	closed   [2][tempos]float32 // the two bins before next
	previous float32            // the share at the bin before next
	peak     meeting            // with a share of 0 if there is none
	peakBin  int
}

// newTally returns a tally whose bins close slack seconds behind the clock.
func newTally(d *detector, slack float64) *tally {
	return &tally{detector: d, bins: make([][tempos]float32, int((d.longest()+slack)/d.width)+2)}
}

// idle reports whether no vote is waiting to have an effect.
func (t *tally) idle() bool { return t.next >= t.filled }

// vote counts an event, given the time up to which bins have been closed.
func (t *tally) vote(e features.Event, horizon float64) {
	cells := t.cells[e.Channel]
	if len(cells) > 0 && t.idle() {
		t.origin = horizon
		t.next = 0
		t.filled = 0
	}
	for _, taught := range cells {
		for tempo, stretch := range &stretches {
			place := (e.Time - t.origin + taught.remaining*stretch) / t.width
			if place < float64(t.next) || place >= float64(t.next+len(t.bins)) {
				continue
			}
			t.bins[int(place)%len(t.bins)][tempo] += taught.share
			t.filled = max(t.filled, int(place)+len(t.closed)+peakBins+2)
		}
	}
}

// closesAt returns the time at which the next bin closes.
func (t *tally) closesAt() float64 {
	if t.idle() {
		return math.Inf(1)
	}
	return t.origin + float64(t.next+1)*t.width
}

// closeUntil closes the bins that end by a time, and appends the peaks that this confirms.
func (t *tally) closeUntil(dst []meeting, horizon float64) []meeting {
	for ; !t.idle() && t.closesAt() <= horizon; t.next++ {
		bin := &t.bins[t.next%len(t.bins)]
		m := meeting{detector: t.detector, end: t.origin + (float64(t.next)-0.5)*t.width}
		for tempo, votes := range bin {
			share := t.closed[1][tempo] + 0.75*(t.closed[0][tempo]+votes)
			if share > m.share {
				m.share = share
				m.stretch = stretches[tempo]
			}
		}
		t.closed[0] = t.closed[1]
		t.closed[1] = *bin
		*bin = [tempos]float32{}

		if m.share >= proposalShare && m.share > t.previous && m.share > t.peak.share {
			t.peak = m
			t.peakBin = t.next
		}
		if t.peak.share > 0 && t.next-t.peakBin == peakBins {
			dst = append(dst, t.peak)
			t.peak = meeting{}
		}
		t.previous = m.share
	}
	return dst
}

// contests reports whether a saying of the example that overlaps a span is
// under way, with at least some part of the votes that are due by now.
func (t *tally) contests(s hypothesis.Span, now float64, part float32) bool {
	if t.peak.share >= part && s.Overlaps(t.peak.span()) {
		return true
	}
	for n := t.next; n < min(t.filled, t.next+len(t.bins)-1); n++ {
		end := t.origin + float64(n+1)*t.width
		for tempo, stretch := range &stretches {
			votes := t.bins[n%len(t.bins)][tempo] + t.bins[(n+1)%len(t.bins)][tempo]
			whole := hypothesis.Span{Start: end - t.duration*stretch, End: end}
			if votes == 0 || whole.Start > s.Start+s.Length()*hypothesis.SharedPart || !s.Overlaps(whole) {
				continue
			}
			binsLeft := max(end-now, 0) / stretch / t.width
			if votes >= part*t.due[int(min(binsLeft, binsPerWord))] {
				return true
			}
		}
	}
	return false
}

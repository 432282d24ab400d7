package spiking

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// stepsPerCheck is how often, about every millisecond of work, a simulation
// looks whether it is still wanted.
const stepsPerCheck = 1 << 15

// response is how a column answered the events.
type response struct {
	column  *column
	peak    float32 // of gamma's potential
	episode episode // in which it peaked
	step    int     // at which it peaked
}

// respond fills in the response of its column.
func (t *trial) respond(ctx context.Context, r *response) {
	for _, ep := range r.column.episodes(t.events) {
		t.simulate(ctx, r.column, &ep, func(step int, s *cells) {
			if s.gamma > r.peak || r.episode.steps == 0 {
				r.peak = max(s.gamma, 0)
				r.episode = ep
				r.step = step
			}
		})
	}
}

// simulate runs a column through an episode, and calls watch after each step.
func (t *trial) simulate(ctx context.Context, c *column, ep *episode, watch func(step int, s *cells)) {
	var s cells
	s.reset(c, t.options, t.noise)
	triggers := ep.triggers
	for step := range ep.steps {
		if step%stepsPerCheck == 0 && ctx.Err() != nil {
			return
		}
		for ; len(triggers) > 0 && triggers[0].step == step; triggers = triggers[1:] {
			s.trigger(triggers[0].row)
		}
		s.step()
		watch(step, &s)
	}
}

// match says when the word was heard, from the straight line through the
// taught and the heard times of the events that drove the cells at the peak.
func (r *response) match() hypothesis.Hypothesis {
	c := r.column
	points := r.points()
	stretch, start := fitLine(points)
	first, last := r.episode.triggers[0].time, r.episode.triggers[len(r.episode.triggers)-1].time
	timeOf := func(heard float64) float64 { return min(max(first+heard*c.tick, first), last) }
	return hypothesis.Hypothesis{
		Word:  c.word,
		Score: score(r.peak),
		Span:  hypothesis.Span{Start: timeOf(start), End: timeOf(start + stretch*standardSpan)},
		Tempo: 1 / stretch,
	}
}

// point is an event's time in the example and in the episode, on the column's clock.
type point struct{ taught, heard float64 }

// points returns one for each row that was triggered by the time of the peak.
func (r *response) points() (points []point) {
	var seen uint64
	for _, t := range slices.Backward(r.episode.triggers) {
		if t.step <= r.step && seen&(1<<t.row) == 0 {
			seen |= 1 << t.row
			points = append(points, point{r.column.rows[t.row].taught, (t.time - r.episode.start) / r.column.tick})
		}
	}
	return points
}

// fitLine is the Theil-Sen estimator, which stray events do not sway. The
// slope is 1 if the points show no rising line.
func fitLine(points []point) (slope, intercept float64) {
	const apart = standardSpan / 10 // closer points say more of jitter than of tempo
	var slopes, intercepts []float64
	for _, a := range points {
		for _, b := range points {
			if b.taught-a.taught > apart {
				slopes = append(slopes, (b.heard-a.heard)/(b.taught-a.taught))
			}
		}
	}
	if len(slopes) == 0 || median(slopes) <= 0 {
		slopes = []float64{1}
	}
	slope = median(slopes)
	for _, p := range points {
		intercepts = append(intercepts, p.heard-slope*p.taught)
	}
	return slope, median(intercepts)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

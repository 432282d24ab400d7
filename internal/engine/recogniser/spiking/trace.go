package spiking

import (
	"context"
	"math/bits"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

const (
	tracedColumns  = 10                      // the best, as in Wills's network of ten words
	tracedReach    = slowestDecay / stepTime // steps on each side of gamma's peak
	stepsPerSample = 2                       // of gamma's potential
)

// Trace shows how a result came about.
type Trace struct {
	Columns    []ColumnTrace // the best few, best first
	Hypotheses []hypothesis.Hypothesis
}

// ColumnTrace is a column's activity round the moment of its best synchrony.
// A column that too few events reached has decay rates and nothing else.
type ColumnTrace struct {
	Example, Word string
	Score         float64
	PeakTime      float64 // of gamma's potential
	Rows          []RowTrace
	Gamma         GammaTrace
}

// RowTrace is the activity of an alpha cell and its beta partner.
type RowTrace struct {
	Channel     int
	DecayRate   float64   // per second
	Onsets      []float64 // from the latest of which its current is 1 − DecayRate·(t − onset)
	Alpha, Beta []float64 // the times of their spikes
}

// GammaTrace is the activity of a gamma cell.
type GammaTrace struct {
	Start, Interval float64   // of the samples
	Potential       []float64 // the greatest in each interval, as it would be with no reset
	Spikes          []float64 // when it rose through the threshold
}

// Trace is Recognise with its workings.
func (n *Network) Trace(ctx context.Context, events []features.Event, o Options) (Trace, error) {
	t, err := n.hear(ctx, events, o)
	if err != nil {
		return Trace{}, err
	}
	trace := Trace{Hypotheses: t.hypotheses()}
	for i := range min(len(t.responses), tracedColumns) {
		trace.Columns = append(trace.Columns, t.replay(ctx, &t.responses[i]))
	}
	return trace, ctx.Err()
}

// replay runs a response's episode again, with the same noise, and records it.
func (t *trial) replay(ctx context.Context, r *response) ColumnTrace {
	c := r.column
	ep := r.episode
	first := max(r.step-tracedReach, 0)
	ep.steps = min(ep.steps, r.step+tracedReach)
	trace := ColumnTrace{
		Example:  c.example,
		Word:     c.word,
		Score:    score(r.peak),
		PeakTime: c.timeOf(&ep, r.step),
		Gamma:    GammaTrace{Start: c.timeOf(&ep, first), Interval: stepsPerSample * stepTime * c.tick},
	}
	for _, row := range c.rows {
		trace.Rows = append(trace.Rows, RowTrace{Channel: row.channel, DecayRate: 1 / (decayTime(row.rate) * c.tick)})
	}
	trace.addOnsets(ep.triggers, first-tracedReach, ep.steps)
	wasFiring := false
	t.simulate(ctx, c, &ep, func(step int, s *cells) {
		if step < first {
			return
		}
		now := c.timeOf(&ep, step)
		firing := t.fires(s.gamma)
		trace.addSpikes(now, s)
		trace.Gamma.addPotential(step-first, score(s.gamma))
		if firing && !wasFiring {
			trace.Gamma.Spikes = append(trace.Gamma.Spikes, now)
		}
		wasFiring = firing
	})
	return trace
}

// addOnsets records the triggers from one step until another. Those of a row
// within one step are one onset, so a flood of events makes no huge trace.
func (t *ColumnTrace) addOnsets(triggers []trigger, from, until int) {
	var lastStep [Rows]int
	for _, trigger := range triggers {
		row := &t.Rows[trigger.row]
		if from <= trigger.step && trigger.step < until && (row.Onsets == nil || trigger.step > lastStep[trigger.row]) {
			row.Onsets = append(row.Onsets, trigger.time)
			lastStep[trigger.row] = trigger.step
		}
	}
}

func (t *ColumnTrace) addSpikes(now float64, s *cells) {
	for rest := s.alphas; rest != 0; rest &= rest - 1 {
		row := &t.Rows[bits.TrailingZeros64(rest)]
		row.Alpha = append(row.Alpha, now)
	}
	for rest := s.betas; rest != 0; rest &= rest - 1 {
		row := &t.Rows[bits.TrailingZeros64(rest)]
		row.Beta = append(row.Beta, now)
	}
}

func (g *GammaTrace) addPotential(step int, potential float64) {
	if step%stepsPerSample == 0 {
		g.Potential = append(g.Potential, potential)
	}
	last := &g.Potential[len(g.Potential)-1]
	*last = max(*last, potential)
}

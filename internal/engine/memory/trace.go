package memory

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// Step is a net after one iteration. In three_layer, State and Flips are of
// what the last bank gives out, and all the rest is of the centre.
type Step struct {
	// Iteration 0 is the input.
	Iteration int              `json:"iteration"`
	State     pattern.Spelling `json:"state"`
	// Centre is the state of the centre net of three_layer.
	Centre *pattern.Spelling `json:"centre,omitzero"`
	// Gain made this state, or at iteration 0 will make the next. A hard threshold has none.
	Gain *float64 `json:"gain"`
	// Beta is the sharpness of dense.
	Beta float64 `json:"beta,omitzero"`
	// Flips counts the positions whose sign has changed.
	Flips int `json:"flips"`
	// Energy is equation 11, always with the codes' own matrix and a zero diagonal.
	Energy float64 `json:"energy"`
	// IOCorrelation is equation 12: the mean of the state times Sum.
	IOCorrelation float64 `json:"io_correlation"`
	// Overlaps are the few of greatest magnitude, greatest first.
	Overlaps []Overlap `json:"overlaps"`
	// Sum is equation 8: what this state brings to the thresholds.
	Sum []float64 `json:"sum,omitzero"`
	// Spectrum is every overlap (equation 13), in order of id, or in three_layer of channel.
	Spectrum []Overlap `json:"spectrum,omitzero"`
}

// Overlap is how much of a code a state holds: their product over N, with the
// code at an RMS of 1.
type Overlap struct {
	ID      string  `json:"id"`
	Overlap float64 `json:"overlap"`
}

// strongestOverlaps is the most that a Step has in Overlaps.
const strongestOverlaps = 5

// Extra names a part of a Step that is left out unless it is asked for.
type Extra string

// The extras.
const (
	Sum      Extra = "sum"
	Spectrum Extra = "spectrum"
)

// Trace is Recall for one probe, which calls report with each step as it is
// computed. It stops at report's first error.
func (r *Recaller) Trace(
	ctx context.Context, probe pattern.Probe, include []Extra, report func(Step) error,
) (Result, error) {
	for _, extra := range include {
		if err := among("include", &extra, Sum, Spectrum); err != nil {
			return Result{}, err
		}
	}
	t := &tracer{send: report, sum: slices.Contains(include, Sum), spectrum: slices.Contains(include, Spectrum)}
	if t.spectrum && r.Model() != ThreeLayer && r.codes.Len() > limits.Spectrum {
		return Result{}, fault.Invalidf("include: a spectrum lists at most %d codes, and there are %d",
			limits.Spectrum, r.codes.Len())
	}
	if t.spectrum {
		const overlapBytes = 64 // in a list that grows
		if err := ram.Reserve(ctx, overlapBytes*int64(min(r.codes.Len(), limits.Spectrum))); err != nil {
			return Result{}, err
		}
	}
	results, err := r.recall(ctx, []pattern.Probe{probe}, t)
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// tracer measures a net from outside, so that a trace and a recall take the same steps.
type tracer struct {
	send          func(Step) error
	sum, spectrum bool
	// The first channels of the filters stand for codes, which id names.
	channels int
	id       func(channel int) string
	previous []float64
}

// report sends the step of a net whose state is the output.
func (t *tracer) report(iteration int, gain float64, c *circuit, codes filters, state []float64) error {
	return t.send(t.show(t.measure(iteration, gain, c, codes, state), state))
}

// reportCentre sends a step of three_layer.
func (t *tracer) reportCentre(iteration int, gain float64, centre *realNet, output []float64) error {
	step := t.measure(iteration, gain, centre.circuit, centre.filters, centre.state)
	step.Centre = spell(centre.state)
	return t.send(t.show(step, output))
}

func (t *tracer) show(step Step, state []float64) Step {
	step.State = *spell(state)
	for position, was := range t.previous {
		if cmp.Compare(was, 0) != cmp.Compare(state[position], 0) {
			step.Flips++
		}
	}
	t.previous = append(t.previous[:0], state...)
	return step
}

func (t *tracer) measure(iteration int, gain float64, c *circuit, codes filters, state []float64) Step {
	step := Step{Iteration: iteration, Beta: c.beta}
	if c.threshold != Hard {
		step.Gain = &gain
	}
	count, length := codes.size()
	n := newRealNet(c)
	if iteration == 0 {
		n.powers = c.knownPowers
	}
	n.pass(state)
	floats.Scale(1/math.Sqrt(float64(count)), n.inputs)
	step.IOCorrelation = floats.Dot(state, n.inputs) / float64(length)
	if t.sum {
		step.Sum = n.inputs
	}

	overlaps := n.overlaps
	if codes != c.filters {
		overlaps = make([]float64, count)
		codes.correlate(overlaps, state)
	}
	step.Energy = energy(codes, state, overlaps)
	for i := range t.channels {
		overlaps[i] /= math.Sqrt(float64(length) * codes.power(i))
	}
	step.Overlaps, step.Spectrum = t.list(overlaps[:t.channels])
	return step
}

// energy is equation 11. By equation 9, rᵀTr is the sum of the squared overlaps.
func energy(codes filters, state, overlaps []float64) float64 {
	diagonal := 0.0
	for t, value := range state {
		diagonal += codes.diagonal(t) * value * value
	}
	return (diagonal - floats.Dot(overlaps, overlaps)) / 2
}

func (t *tracer) list(overlaps []float64) (strongest, spectrum []Overlap) {
	strongest = make([]Overlap, 0, strongestOverlaps+1)
	for i, overlap := range overlaps {
		rank := len(strongest)
		for rank > 0 && math.Abs(overlap) > math.Abs(strongest[rank-1].Overlap) {
			rank--
		}
		if rank < strongestOverlaps {
			strongest = slices.Insert(strongest, rank, Overlap{t.id(i), overlap})
			strongest = strongest[:min(len(strongest), strongestOverlaps)]
		}
		if t.spectrum {
			spectrum = append(spectrum, Overlap{t.id(i), overlap})
		}
	}
	return strongest, spectrum
}

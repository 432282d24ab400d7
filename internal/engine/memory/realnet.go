package memory

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// realNet runs any circuit, on a state of real numbers.
type realNet struct {
	*circuit
	state, previous, before []float64
	inputs                  []float64 // of the thresholds
	overlaps, weights       []float64 // the same slice, unless there is a softmax
	// powers are the codes' squared norms over the neurons that have a state so
	// far. They are nil once all have.
	powers []float64
	order  *rand.Rand
	faded  float64 // the peak below which the state has died away
}

// A linear net's state may grow or shrink without end. Within these bounds its
// energy stays a finite number.
const (
	linearCeiling = 1e60
	linearFloor   = 1e-100
)

// newRealNet returns a net whose state is all 0, for the caller to set.
func newRealNet(c *circuit) *realNet {
	codes, length := c.filters.size()
	slab := make([]float64, 4*length+codes)
	n := &realNet{
		circuit: c, state: slab[:length], previous: slab[length : 2*length], before: slab[2*length : 3*length],
		inputs: slab[3*length : 4*length], overlaps: slab[4*length:], weights: slab[4*length:],
	}
	if c.beta != 0 {
		n.weights = make([]float64, codes)
	}
	if c.update == Asynchronous {
		n.order = rand.New(rand.NewPCG(uint64(c.seed), 0))
	}
	return n
}

func (n *realNet) values() []float64 { return n.state }

func (n *realNet) spell() *pattern.Spelling { return spell(n.state) }

func (n *realNet) find(among filters) (code, sign int) { return among.find(n.state) }

func (n *realNet) step(ctx context.Context, gain float64) (motion, error) {
	if n.faded == 0 {
		n.faded = 1e-9 * min(1, pattern.Peak(n.state))
	}
	n.state, n.previous, n.before = n.before, n.state, n.previous
	if n.update == Asynchronous {
		copy(n.state, n.previous)
		if err := n.sweep(ctx, gain); err != nil {
			return moving, err
		}
	} else {
		n.pass(n.previous)
		n.respond(n.state, n.inputs, n.previous, gain)
	}
	n.powers = nil
	return n.motion(), nil
}

// pass sends a state through both banks, and leaves the sums in inputs.
func (n *realNet) pass(state []float64) {
	n.filters.correlate(n.overlaps, state)
	n.weigh(state)
	n.filters.superpose(n.inputs, n.weights)
	n.finish(n.inputs, state, 0, n.noise(state))
}

// sweep updates each neuron once, in a random order. Each sees what the ones
// before it did.
func (n *realNet) sweep(ctx context.Context, gain float64) error {
	n.filters.correlate(n.overlaps, n.state)
	n.weigh(n.state)
	column := make([]float64, len(n.overlaps))
	noise := n.noise(n.state)
	for _, t := range n.order.Perm(len(n.state)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		n.filters.column(column, t)
		was := n.state[t]
		input := n.inputs[t : t+1]
		state := n.state[t : t+1]
		input[0] = floats.Dot(column, n.weights)
		n.finish(input, state, t, noise)
		n.respond(state, input, state, gain)
		if math.Abs(n.state[t]) > linearCeiling {
			break // it would overflow within the sweep
		}
		filled := n.powers != nil && !n.known.Get(t)
		if filled {
			for i, value := range column {
				n.powers[i] += value * value
			}
		}
		if n.state[t] != was || filled {
			floats.AddScaled(n.overlaps, n.state[t]-was, column)
			n.weigh(n.state)
		}
	}
	return nil
}

// finish turns the sums of the channels into what reaches the thresholds, for
// the neurons from first on.
func (n *realNet) finish(sums, states []float64, first int, noise float64) {
	if !n.selfConnections {
		for t, state := range states {
			sums[t] -= n.filters.diagonal(first+t) * state
		}
	}
	if noise > 0 {
		for t, sum := range sums {
			if math.Abs(sum) <= noise {
				sums[t] = 0
			}
		}
	}
	floats.Scale(n.scale, sums)
}

func (n *realNet) noise(state []float64) float64 {
	if n.roundoff == 0 {
		return 0
	}
	return n.roundoff * pattern.Peak(state)
}

// weigh sets the weights to softmax(β · N · correlation), if there is a beta.
func (n *realNet) weigh(state []float64) {
	if n.beta == 0 {
		return
	}
	copy(n.weights, n.overlaps)
	toCosines(n.weights, n.filters, state, n.powers)
	best := floats.Max(n.weights)
	sharpness := n.beta * float64(len(state))
	for i, correlation := range n.weights {
		n.weights[i] = 0
		if exponent := sharpness * (correlation - best); exponent > -200 { // less would only breed slow denormals
			n.weights[i] = math.Exp(exponent)
		}
	}
	floats.Scale(1/floats.Sum(n.weights), n.weights)
}

func (n *realNet) motion() motion {
	size := pattern.Peak(n.state)
	tolerance := n.tolerance
	floor := n.faded
	if n.threshold == Linear {
		tolerance = defaultTolerance
		floor = linearFloor
	}
	if size <= floor || size > linearCeiling {
		return lost
	}
	change := n.distanceFrom(n.previous, size)
	switch {
	case change <= tolerance*size:
		return still
	case n.update == Asynchronous || n.distanceFrom(n.before, size) > defaultTolerance*change:
		return moving
	case change <= defaultTolerance*size:
		return still // only the rounding alternates
	}
	return alternating
}

// distanceFrom returns the greatest difference between the state, whose peak
// is size, and an earlier one. A linear net has no size to settle at, so there
// only the direction counts.
func (n *realNet) distanceFrom(earlier []float64, size float64) float64 {
	scale := 1.0
	if n.threshold == Linear {
		scale = size / max(pattern.Peak(earlier), linearFloor)
	}
	var greatest uint64
	for t, value := range n.state {
		greatest = max(greatest, math.Float64bits(math.Abs(value-scale*earlier[t])))
	}
	return math.Float64frombits(greatest)
}

package memory

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// circuit is the feedback loop of Figure 2, without a state. Every model
// iterates one; they differ in the filters and in what weighs the channels.
type circuit struct {
	filters filters
	// scale makes a stored code's own input about ±1.
	scale           float64
	selfConnections bool
	// beta, if not 0, weighs the channels by a softmax of their overlaps.
	beta float64
	// known is set if that softmax starts from a partial analogue probe, and
	// knownPowers are then the codes' squared norms over the known positions.
	known       pattern.Bits
	knownPowers []float64
	// roundoff, times the state's peak, is the input that counts as exactly 0.
	roundoff float64
	// tolerance, times the state's peak, is the change that counts as none.
	tolerance float64

	response
	update        Update
	seed          int64
	maxIterations int
}

const defaultTolerance = 1e-6

// newCircuit returns the circuit of equation 8.
func newCircuit(f filters, d Dynamics, defaults func() gains) circuit {
	_, length := f.size()
	return circuit{
		filters:         f,
		scale:           1 / float64(length),
		selfConnections: given(d.SelfConnections, true),
		tolerance:       defaultTolerance,
		response:        newResponse(d, defaults),
		update:          d.update(),
		seed:            given(d.Seed, 0),
		maxIterations:   given(d.MaxIterations, defaultMaxIterations),
	}
}

// net is a circuit with a state.
type net interface {
	// step makes one iteration.
	step(ctx context.Context, gain float64) (motion, error)
	// values returns the state. It is good until the next step.
	values() []float64
	// spell writes the state down.
	spell() *pattern.Spelling
	// find is filters.find for the state.
	find(among filters) (code, sign int)
}

// motion says what a step did.
type motion int

const (
	moving      motion = iota
	still              // it left the state as it was
	alternating        // it brought back the state before the last
	lost               // the state has died away, or is growing without bound
)

// cyclePeriod is the only period that a cycle can have. The matrix is
// symmetric, so no longer one exists (Goles and Olivos for a hard threshold,
// Marcus and Westervelt for a soft one).
const cyclePeriod = 2

// start returns the quickest net that can take a probe as its state.
func (c *circuit) start(probe pattern.Probe) net {
	binary, ok := c.filters.(*bitFilters)
	plain := probe.Known == nil && probe.Values == nil
	if ok && plain && c.threshold == Hard && c.update == Synchronous && c.beta == 0 {
		return newBitNet(binary, c.selfConnections, probe.Signs)
	}
	n := newRealNet(c)
	n.powers = slices.Clone(c.knownPowers)
	for t := range n.state {
		n.state[t] = probe.At(t)
	}
	return n
}

// observer sees a net after each iteration, and may stop it.
type observer func(iteration int, gain float64) (stop bool, err error)

// iterate steps a net until it comes to rest, and says how. A net that
// observe stops is still, and one that runs out of iterations is moving.
func (c *circuit) iterate(ctx context.Context, n net, observe observer) (end motion, iterations int, err error) {
	gain := c.startGain
	for iteration := 1; iteration <= c.maxIterations; iteration++ {
		if err := ctx.Err(); err != nil {
			return moving, 0, err
		}
		end, err = n.step(ctx, gain)
		if err != nil {
			return moving, 0, err
		}
		stop, err := observe(iteration, gain)
		if stop || err != nil {
			return still, iteration, err
		}
		if end == lost || end != moving && c.steady(gain) {
			return end, iteration, nil
		}
		gain = c.after(gain)
	}
	return moving, c.maxIterations, nil
}

// classify tells the paper's four behaviours apart. It calls every stored code
// OtherCode, and leaves it to the caller to know the right one.
func classify(end motion, n net, among filters) (outcome Outcome, code int) {
	switch end {
	case moving:
		return MaxIterations, 0
	case alternating:
		return Oscillating, 0
	case lost:
		return Spurious, 0
	case still:
	}
	code, sign := n.find(among)
	return [...]Outcome{Inverted, Spurious, OtherCode}[1+sign], code
}

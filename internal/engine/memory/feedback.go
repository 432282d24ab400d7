package memory

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/bank"
	"github.com/engram/engram/internal/engine/pattern"
)

// feedback is a model whose state is the probe itself, fed back through all
// the codes: hopfield, projection or dense.
type feedback struct {
	*Recaller
	set     *codeSet
	circuit circuit
}

func newFeedback(ctx context.Context, r *Recaller) (model, error) {
	d := r.options.dynamics()
	set, err := r.codeSet(ctx)
	if err != nil {
		return nil, err
	}
	m := &feedback{Recaller: r, set: set}
	switch d.model() {
	case Projection:
		m.circuit = newCircuit(set.basis, d, func() gains { return projectionGains(set.basis, d) })
		m.circuit.scale, m.circuit.roundoff = 1, projectionRoundoff
	case Dense:
		m.circuit = newCircuit(set.filters, d, func() gains { return denseGains })
		m.circuit.scale, m.circuit.beta = 1, given(d.Beta, 0)
	default:
		m.circuit = newCircuit(set.filters, d, func() gains { return hopfieldGains(set, d) })
	}
	return m, nil
}

func (m *feedback) recall(ctx context.Context, result *Result, probe pattern.Probe, hits []bank.Hit, t *tracer) error {
	c := &m.circuit
	if m.Model() == Dense && c.beta == 0 {
		c = new(m.circuit)
		c.beta = defaultBeta(m.set.filters, valuesOf(probe, m.codes.Shape().Length))
	}
	n := c.start(probe)
	observe := func(iteration int, gain float64) (stop bool, err error) {
		if t == nil {
			return false, nil
		}
		return false, t.report(iteration, gain, c, m.set.filters, n.values())
	}
	if t != nil {
		t.id, t.channels = func(i int) string { return m.set.ids[i] }, len(m.set.ids)
	}
	if _, err := observe(0, c.startGain); err != nil {
		return err
	}
	end, iterations, err := c.iterate(ctx, n, observe)
	if err != nil {
		return err
	}

	result.State = n.spell()
	outcome, code := classify(end, n, m.set.filters)
	if outcome == OtherCode {
		nearest, err := m.nearestCorrelation(ctx, probe, hits)
		if err != nil {
			return err
		}
		if m.correlation(probe, code, hits) > nearest-tie {
			result.Outcome, result.Iterations = NoMatch, iterations
			if len(hits) == 0 || hits[0].Correlation <= nearest-tie {
				return nil // it lies outside the caller's bounds
			}
			return m.judge(ctx, result, probe, hits, 1)
		}
	}
	result.settle(outcome, iterations, func() string { return m.set.ids[code] })
	return nil
}

// nearestCorrelation returns the best correlation of any code, within the bounds or not.
func (m *feedback) nearestCorrelation(ctx context.Context, probe pattern.Probe, hits []bank.Hit) (float64, error) {
	// A weighted probe's best code may be further off, in bits, than another.
	if len(hits) > 0 && (probe.Values == nil || m.options.MaxDistance == nil) {
		return hits[0].Correlation, nil
	}
	best, err := m.codes.Search(ctx, []pattern.Probe{probe}, bank.Query{TopK: 1})
	if err != nil {
		return 0, err
	}
	return best[0][0].Correlation, nil
}

// correlation returns the probe's correlation with code i, which is most often the first hit.
func (m *feedback) correlation(probe pattern.Probe, i int, hits []bank.Hit) float64 {
	if len(hits) > 0 && hits[0].ID() == m.set.ids[i] {
		return hits[0].Correlation
	}
	code, _ := m.codes.Get(m.set.ids[i])
	correlation, _ := bank.Compare(m.codes.Shape(), probe, code)
	return correlation
}

var (
	// orthogonalGains start soft, because a saturated first step forgets which of
	// several similar components was the strongest.
	orthogonalGains = gains{start: 2, final: 1.3}
	// denseGains are high enough to keep ±1: the softmax has left one code.
	denseGains = gains{start: 8, final: 4}
)

// hopfieldGains are low for orthogonal codes, where that melts the spurious
// states. Other codes melt too at such a gain, so it rises with their crosstalk.
func hopfieldGains(set *codeSet, d Dynamics) gains {
	codes, length := set.filters.size()
	extra := gainPerCrosstalk * set.crosstalk()
	return gains{start: orthogonalGains.start + extra, final: orthogonalGains.final + extra}.forDiagonal(codes, length, d)
}

// gainPerCrosstalk is the least that keeps random codes as stable as a hard threshold does.
const gainPerCrosstalk = 20

func projectionGains(basis filters, d Dynamics) gains {
	rank, length := basis.size()
	return orthogonalGains.forDiagonal(rank, length, d)
}

// forDiagonal makes up for the share M/N of a code's own input that is lost
// with the self-connections.
func (g gains) forDiagonal(codes, length int, d Dynamics) gains {
	if given(d.SelfConnections, true) {
		return g
	}
	kept := max(1-float64(codes)/float64(length), 0.1)
	return gains{start: g.start / kept, final: g.final / kept}
}

// defaultBeta is just sharp enough that, in the sum, all other codes vanish
// beside the input's nearest one, both from the input and from that code itself.
func defaultBeta(f filters, input []float64) float64 {
	const vanishing = 38 // e⁻³⁸ is lost in rounding beside 1
	codes, length := f.size()
	nearest, lead := leadOf(f, input)
	_, isolation := leadOf(f, codeOf(f, nearest))
	return (math.Log(float64(codes)) + vanishing) / (float64(length) * min(lead, isolation))
}

// leadOf returns the code that correlates best with a state, and by how much
// it beats the next that does not tie with it.
func leadOf(f filters, state []float64) (best int, lead float64) {
	codes, _ := f.size()
	correlations := make([]float64, codes)
	f.correlate(correlations, state)
	toCosines(correlations, f, state)
	best, lead = floats.MaxIdx(correlations), 1
	for _, correlation := range correlations {
		if gap := correlations[best] - correlation; gap >= tie {
			lead = min(lead, gap)
		}
	}
	return best, lead
}

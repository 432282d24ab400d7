package memory

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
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
		m.circuit.scale = 1
		m.circuit.roundoff = projectionRoundoff
	case Dense:
		m.circuit = newCircuit(set.filters, d, func() gains { return denseGains })
		m.circuit.scale = 1
		m.circuit.beta = given(d.Beta, 0)
	default:
		m.circuit = newCircuit(set.filters, d, func() gains { return hopfieldGains(set, d) })
	}
	return m, nil
}

func (m *feedback) recall(ctx context.Context, trials []trial, t *tracer) error {
	for _, one := range trials {
		if err := m.run(ctx, one.Result, one.probe, one.hits, t); err != nil {
			return err
		}
	}
	return nil
}

func (m *feedback) run(ctx context.Context, result *Result, probe pattern.Probe, hits []search.Hit, t *tracer) error {
	c := &m.circuit
	if m.Model() == Dense {
		c = m.denseCircuit(probe)
	}
	n := c.start(probe)
	observe := func(iteration int, gain float64) (stop bool, err error) {
		if t == nil {
			return false, nil
		}
		return false, t.report(iteration, gain, c, m.set.filters, n.values())
	}
	if t != nil {
		t.id = func(i int) string { return m.set.ids[i] }
		t.channels = len(m.set.ids)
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
	result.settle(outcome, iterations, func() string { return m.set.ids[code] })
	if outcome != OtherCode {
		return nil
	}
	return m.judgeIfNearest(ctx, result, probe, hits)
}

// denseCircuit returns the circuit with what depends on the probe filled in.
func (m *feedback) denseCircuit(probe pattern.Probe) *circuit {
	c := m.circuit
	if analogue, ok := c.filters.(*realFilters); ok && probe.Known != nil {
		c.known = probe.Known
		c.knownPowers = analogue.powersOver(probe.Known)
	}
	if c.beta == 0 {
		c.beta = defaultBeta(c.filters, valuesOf(probe, m.codes.Shape().Length), c.knownPowers)
	}
	return &c
}

// judgeIfNearest applies the caller's rule if no code is nearer than the one settled on.
func (m *feedback) judgeIfNearest(ctx context.Context, result *Result, probe pattern.Probe, hits []search.Hit) error {
	nearest, err := m.nearestCorrelation(ctx, probe, hits)
	if err != nil || m.correlation(probe, result.SettledOn, hits) <= nearest-tie {
		return err
	}
	result.SettledOn = ""
	if len(hits) == 0 || hits[0].Score <= nearest-tie {
		result.reject(OutOfBounds)
		return nil
	}
	return m.judge(ctx, trial{result, probe, hits}, 1)
}

// nearestCorrelation returns the best correlation of any code, within the bounds or not.
func (m *feedback) nearestCorrelation(ctx context.Context, probe pattern.Probe, hits []search.Hit) (float64, error) {
	// A weighted probe's best code may be further off, in bits, than another.
	if len(hits) > 0 && (probe.Values == nil || m.options.MaxDistance == nil) {
		return hits[0].Score, nil
	}
	best, err := search.Search(ctx, m.codes, []pattern.Probe{probe}, search.Query{TopK: 1})
	if err != nil {
		return 0, err
	}
	return best[0][0].Correlation, nil
}

// correlation returns the probe's correlation with a code, which is most often the first hit.
func (m *feedback) correlation(probe pattern.Probe, id string, hits []search.Hit) float64 {
	if len(hits) > 0 && hits[0].ID == id {
		return hits[0].Score
	}
	code, _ := m.codes.Get(id)
	return measure.Compare(m.codes.Shape(), probe, code).Correlation
}

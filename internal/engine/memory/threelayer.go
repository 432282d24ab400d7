package memory

import (
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
)

// threeLayer is Figure 3. The first bank is the exact search. The noise gate
// of section 4.4 passes its strongest channels, each of which drives a label
// in the centre net. The centre settles on the strongest label, and the last
// bank maps that back to its code.
type threeLayer struct {
	*Recaller
	centre circuit
	gated  bool
}

func newThreeLayer(ctx context.Context, r *Recaller) (model, error) {
	d := r.options.dynamics()
	labels, usual, err := labelsFor(ctx, r.cache, r.channels)
	if err != nil {
		return nil, err
	}
	if r.channels > fewChannels {
		usual = usual.forDiagonal(r.channels, labelLength(r.channels), d)
	}
	centre := newCircuit(labels, d, func() gains { return usual })
	m := &threeLayer{Recaller: r, centre: centre, gated: given(d.Gate, defaultGate) > 0}
	if r.channels <= fewChannels {
		// Channels that nearly tie part so slowly that any change at all must count.
		m.centre.tolerance = 0
	}
	return m, nil
}

func (m *threeLayer) recall(ctx context.Context, trials []trial, t *tracer) error {
	for _, one := range trials {
		if err := m.judge(ctx, one, defaultMaxFalseMatch); err != nil {
			return err
		}
		if one.Outcome == Matched {
			// Codes of the match's group may tie with it, and the centre could not choose among them.
			if ties := len(tiedForBest(one.hits)); ties > 1 {
				one.hits = slices.Concat(one.hits[:1], one.hits[ties:])
			}
		}
		if err := m.runCentre(ctx, one.Result, one.probe, one.hits, t); err != nil {
			return err
		}
	}
	return nil
}

// runCentre lets the centre settle on a match. Otherwise it is driven only to be shown.
func (m *threeLayer) runCentre(
	ctx context.Context, result *Result, probe pattern.Probe, hits []search.Hit, t *tracer,
) error {
	if result.Outcome != Matched && t == nil && m.options.Dynamics == nil {
		return nil
	}

	channels := hits[:min(len(hits), m.channels)]
	centre := m.drive(channels)
	var state []float64
	if t != nil || m.options.Dynamics != nil {
		state = valuesOf(probe, m.codes.Shape().Length)
	}
	if t != nil {
		t.id = func(i int) string { return channels[i].ID }
		t.channels = len(channels)
		if err := t.reportCentre(0, m.centre.startGain, centre, state); err != nil {
			return err
		}
	}
	if result.Outcome == Matched {
		if err := m.iterate(ctx, result, centre, channels, t); err != nil {
			return err
		}
	}
	if m.options.Dynamics != nil {
		if result.Iterations > 0 {
			state = m.lastBank(centre, channels)
		}
		result.State = spell(state)
	}
	return nil
}

// drive starts the centre on the sum of the labels, with the strongest at 1.
func (m *threeLayer) drive(channels []search.Hit) *realNet {
	centre := newRealNet(&m.centre)
	if len(channels) == 0 || channels[0].Score <= tie {
		return centre
	}
	for i, channel := range channels {
		if channel.Score > 0 || !m.gated {
			centre.weights[i] = channel.Score / channels[0].Score
		}
	}
	centre.filters.superpose(centre.state, centre.weights)
	return centre
}

// iterate runs the centre until its signs are those of a label.
func (m *threeLayer) iterate(
	ctx context.Context, result *Result, centre *realNet, channels []search.Hit, t *tracer,
) error {
	end, iterations, err := m.centre.iterate(ctx, centre, func(iteration int, gain float64) (stop bool, err error) {
		if t != nil {
			err = t.reportCentre(iteration, gain, centre, m.lastBank(centre, channels))
		}
		_, sign := centre.find(centre.filters)
		return sign != 0, err
	})
	if err != nil {
		return err
	}
	outcome, label := classify(end, centre, centre.filters)
	switch {
	case outcome == OtherCode && label == 0:
		outcome = Matched
	case label >= len(channels):
		outcome = Spurious // a spare label
	}
	result.settle(outcome, iterations, func() string { return channels[label].ID })
	return nil
}

// lastBank adds up the channels' codes, each by how much of its label the
// centre's signs hold. Once they are a label, that is exactly its code.
func (m *threeLayer) lastBank(centre *realNet, channels []search.Hit) []float64 {
	shape := m.codes.Shape()
	signs := make([]float64, len(centre.state))
	shares := make([]float64, len(centre.overlaps))
	for t, value := range centre.state {
		signs[t] = signOr(value, 0)
	}
	centre.filters.correlate(shares, signs)

	sum := make([]float64, shape.Length)
	for i, channel := range channels {
		if shares[i] == 0 {
			continue
		}
		code := m.codeOf(channel)
		share := shares[i] / float64(len(signs))
		values := code.Probe()
		for t := range sum {
			sum[t] = max(-math.MaxFloat64, min(sum[t]+share*values.At(t), math.MaxFloat64))
		}
	}
	if shape.Kind == pattern.Binary {
		strongest := m.codeOf(channels[0]).Bits
		for t := range sum {
			sum[t] = signOr(sum[t], strongest.Sign(t))
		}
	}
	return sum
}

package memory

import (
	"cmp"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Validate names the first option that is out of range, or that does not apply
// to the model or to a network of this shape.
func (o Options) Validate(shape pattern.Shape) error {
	byCorrelation := shape.Measure == pattern.Correlation
	err := cmp.Or(
		within("top_k", o.TopK, 1, limits.TopK),
		within("max_false_match", o.MaxFalseMatch, 0, 1),
		within("max_distance", o.MaxDistance, 0, limits.Length),
		within("min_correlation", o.MinCorrelation, -1, 1),
		within("min_similarity", o.MinSimilarity, 0, 1),
		within("max_shift", o.MaxShift, 0, math.MaxInt32/2),
		o.Filter.Check(),
		onlyFor("max_distance", o.MaxDistance, shape.Kind == pattern.Binary, "binary networks; use min_correlation"),
		onlyFor("min_correlation", o.MinCorrelation, byCorrelation, "networks whose measure is correlation; use min_similarity"),
		onlyFor("min_similarity", o.MinSimilarity, !byCorrelation, "networks with a measure such as tanimoto; use min_correlation"),
	)
	if err != nil || o.Dynamics == nil {
		return err
	}
	if !byCorrelation && o.Model() != ThreeLayer {
		return fault.Invalidf("dynamics.model: only three_layer serves a network whose measure is %s", shape.Measure)
	}
	return cmp.Or(o.Dynamics.checkRanges(), o.Dynamics.checkUses(), o.Dynamics.checkKind(shape.Kind))
}

func (d Dynamics) checkRanges() error {
	return cmp.Or(
		among("dynamics.model", d.Model, ThreeLayer, Hopfield, Projection, Dense),
		among("dynamics.threshold", d.Threshold, Hard, Soft, Annealed, Linear),
		among("dynamics.update", d.Update, Synchronous, Asynchronous),
		positive("dynamics.gain", d.Gain, limits.Gain),
		positive("dynamics.start_gain", d.StartGain, limits.Gain),
		positive("dynamics.anneal_rate", d.AnnealRate, 1),
		positive("dynamics.beta", d.Beta, limits.Beta),
		within("dynamics.gate", d.Gate, 0, limits.Gate),
		within("dynamics.max_iterations", d.MaxIterations, 1, limits.Iterations),
	)
}

// checkUses refuses an option that would seem to work and do nothing. One that
// only restates its default passes, so that a request can be reused across models.
func (d Dynamics) checkUses() error {
	model := d.model()
	threshold := d.threshold()
	gateFits := model == ThreeLayer || given(d.Gate, defaultGate) == defaultGate
	diagonalFits := model != Dense || given(d.SelfConnections, true)
	return cmp.Or(
		onlyFor("dynamics.gate", d.Gate, gateFits, "the three_layer model"),
		onlyFor("dynamics.beta", d.Beta, model == Dense, "the dense model"),
		onlyFor("dynamics.self_connections", d.SelfConnections, diagonalFits,
			"models with a matrix, which dense has not"),
		onlyFor("dynamics.gain", d.Gain, threshold != Hard,
			"a soft, annealed or linear threshold, and this one is hard"),
		onlyFor("dynamics.start_gain", d.StartGain, threshold == Annealed, "the annealed threshold"),
		onlyFor("dynamics.anneal_rate", d.AnnealRate, threshold == Annealed, "the annealed threshold"),
	)
}

// checkKind refuses a threshold that could never give an analogue code back.
// That of three_layer acts on binary labels, whatever the codes are.
func (d Dynamics) checkKind(kind pattern.Kind) error {
	if kind == pattern.Binary || d.model() == ThreeLayer || d.threshold() == Linear {
		return nil
	}
	return fault.Invalidf("dynamics.threshold: %s drives the states of %s towards ±1, "+
		"which an analogue network's codes are not; use linear, or the three_layer model", d.threshold(), d.model())
}

func within[T int | float64](name string, option *T, low, high T) error {
	if option == nil || low <= *option && *option <= high {
		return nil
	}
	return fault.Invalidf("%s: must be from %v to %v, not %v", name, low, high, *option)
}

func positive(name string, option *float64, high float64) error {
	if option == nil || 0 < *option && *option <= high {
		return nil
	}
	return fault.Invalidf("%s: must be above 0 and at most %v, not %v", name, high, *option)
}

func among[T ~string](name string, option *T, allowed ...T) error {
	if option == nil || slices.Contains(allowed, *option) {
		return nil
	}
	return fault.Invalidf("%s: must be one of %q, not %.40q", name, slices.Clone(allowed), *option)
}

func onlyFor[T any](name string, option *T, applies bool, what string) error {
	if option == nil || applies {
		return nil
	}
	return fault.Invalidf("%s: applies only to %s", name, what)
}

package memory

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// judge applies the rule to the best of the hits, which makes the outcome
// Matched, Ambiguous or NoMatch. usualLimit stands in for max_false_match when
// the caller set no rule at all.
func (r *Recaller) judge(ctx context.Context, result *Result, probe pattern.Probe, hits []bank.Hit, usualLimit float64) error {
	limit := r.falseMatchLimit(probe, hits[0], usualLimit)
	chance, err := r.falseMatchProbability(ctx, probe, hits[0], limit)
	result.FalseMatchProbability = chance
	switch {
	case chance > limit:
		result.reject(Chance)
	case len(hits) > 1 && hits[0].Correlation-hits[1].Correlation < tie:
		result.Outcome = Ambiguous
	default:
		result.Outcome = Matched
	}
	return err
}

// falseMatchLimit returns the greatest false-match probability that passes.
func (r *Recaller) falseMatchLimit(probe pattern.Probe, best bank.Hit, usualLimit float64) float64 {
	complete := probe.Known == nil
	switch {
	case complete && best.Correlation >= 1-tie:
		return 1 // an exact copy
	case r.options.MaxFalseMatch != nil:
		return *r.options.MaxFalseMatch
	case !r.options.bounded():
		return usualLimit
	case complete:
		return 1
	}
	// A bound is chosen for whole codes, and any stranger may meet it on a part.
	return defaultMaxFalseMatch
}

// falseMatchProbability is the greater of two chances of so good a fit: that of
// random signs, and that of another thing of the kind that is stored. A result
// above limit may be any number above it.
func (r *Recaller) falseMatchProbability(ctx context.Context, probe pattern.Probe, best bank.Hit, limit float64) (float64, error) {
	chance, err := randomSignsChance(ctx, r.codes, probe, best, limit)
	if err != nil || chance > limit {
		return chance, err
	}
	if strangers := r.codes.Population(); strangers != nil {
		chance = max(chance, strangers.Chance(probe, best.Code().Probe(), r.codes.Len()))
	}
	return min(1, chance), nil
}

// reasonForNone says why a probe has no hit that could be judged.
func (r *Recaller) reasonForNone(hits []bank.Hit) Reason {
	switch {
	case r.codes.Len() == 0:
		return Empty
	case len(hits) == 0:
		return OutOfBounds
	}
	return Chance
}

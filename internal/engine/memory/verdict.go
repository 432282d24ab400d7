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
	chance, err := r.falseMatchProbability(ctx, r.codesFor(probe), probe, hits[0], 1, limit)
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

// codesFor returns the codes that a probe can hit, which leaves out the code that it is.
func (r *Recaller) codesFor(probe pattern.Probe) *bank.Snapshot {
	if probe.ID == "" {
		return r.codes
	}
	return r.codes.Without(probe.ID)
}

// falseMatchProbability is the greater of two chances that one of so many
// probes would fit so well, at some shift: that of things of the kind that is
// stored, and that of random signs. A result above limit may be any number above it.
func (r *Recaller) falseMatchProbability(
	ctx context.Context, codes *bank.Snapshot, probe pattern.Probe, best bank.Hit, probes int, limit float64,
) (float64, error) {
	ofKind := r.chanceOfKind(codes, probe, best, probes)
	if ofKind > limit {
		return ofKind, nil
	}
	ofSigns, err := r.chanceOfSigns(ctx, codes, probe, best, probes, limit)
	return max(ofKind, ofSigns), err
}

func (r *Recaller) chanceOfKind(codes *bank.Snapshot, probe pattern.Probe, best bank.Hit, probes int) float64 {
	strangers := codes.Population()
	if strangers == nil {
		return 0
	}
	return min(1, float64(probes*r.shiftCount())*strangers.Chance(probe, best.Code().Probe(), codes.Len()))
}

func (r *Recaller) chanceOfSigns(
	ctx context.Context, codes *bank.Snapshot, probe pattern.Probe, best bank.Hit, probes int, limit float64,
) (float64, error) {
	tries := float64(probes * r.shiftCount())
	if limit < 1 {
		limit /= tries
	}
	chance, err := randomSignsChance(ctx, codes, probe, best, limit)
	return min(1, tries*chance), err
}

// reasonForNone says why a probe has no hit that could be judged.
func (r *Recaller) reasonForNone(probe pattern.Probe, hits []bank.Hit) Reason {
	switch {
	case r.codes.Len() == 0 || r.codes.Len() == 1 && r.codes.Has(probe.ID):
		return Empty
	case len(hits) == 0:
		return OutOfBounds
	}
	return Chance
}

package memory

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
)

// judge applies the rule to the best hit of each trial that is not yet rejected, which
// makes its outcome Matched, Ambiguous or NoMatch. usualLimit stands in for
// max_false_match when the caller set no rule at all.
//
// The false-match probability is the greater of two chances of so good a fit, at some
// shift: that of things of the kind that is stored, and that of random signs.
func (r *Recaller) judge(ctx context.Context, trials []trial, usualLimit float64) error {
	pending := make([]trial, 0, len(trials))
	fits := make([]fit, 0, len(trials))
	for _, t := range trials {
		if t.Outcome == NoMatch {
			continue
		}
		f := r.newFit(r.codesFor(t.probe), t.probe, t.hits[0], t.Nearest, 1, usualLimit)
		t.FalseMatchProbability = f.chanceOfKind()
		if t.FalseMatchProbability > f.limit {
			t.reject(Chance)
			continue
		}
		pending = append(pending, t)
		fits = append(fits, f)
	}
	ofSigns, err := chancesOfSigns(ctx, fits)
	if err != nil {
		return err
	}
	for i, t := range pending {
		t.FalseMatchProbability = max(t.FalseMatchProbability, ofSigns[i])
		switch {
		case t.FalseMatchProbability > fits[i].limit:
			t.reject(Chance)
		case len(t.hits) > 1 && t.hits[0].Score-t.hits[1].Score < tie:
			t.Outcome = Ambiguous
		default:
			t.Outcome = Matched
		}
	}
	return nil
}

// newFit returns the fit of one of so many probes, each of which could have made it.
func (r *Recaller) newFit(codes *bank.Snapshot, probe pattern.Probe, hit search.Hit, code bank.Code, probes int, usualLimit float64) fit {
	return fit{
		codes: codes,
		probe: probe,
		hit:   hit,
		code:  code,
		tries: float64(probes * r.shiftCount()),
		limit: r.falseMatchLimit(probe, hit, usualLimit),
	}
}

// falseMatchLimit returns the greatest false-match probability that passes.
func (r *Recaller) falseMatchLimit(probe pattern.Probe, best search.Hit, usualLimit float64) float64 {
	complete := probe.Known == nil
	switch {
	case complete && best.Score >= 1-tie:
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

// reasonForNone says why a probe has no hit that could be judged.
func (r *Recaller) reasonForNone(probe pattern.Probe, hits []search.Hit) Reason {
	switch {
	case r.codes.Len() == 0 || r.codes.Len() == 1 && r.codes.Has(probe.ID):
		return Empty
	case len(hits) == 0:
		return OutOfBounds
	}
	return Chance
}

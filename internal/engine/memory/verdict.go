package memory

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
	"github.com/engram/engram/internal/limits"
)

// judge makes a trial's outcome Matched, Ambiguous or NoMatch. usualLimit stands
// in for max_false_match when the caller set neither that nor a bound.
func (r *Recaller) judge(ctx context.Context, t trial, usualLimit float64) error {
	if len(t.hits) == 0 {
		t.reject(r.reasonForNone(t.probe))
		return nil
	}
	t.FalseMatchProbability = 1
	if t.hits[0].Score > tie {
		t.FalseMatchProbability = r.verdictFor(t.probe).chance(t.probe, t.Nearest, r.shiftCount())
	}
	if t.hits[0].Score <= tie || t.FalseMatchProbability > r.falseMatchLimit(t.probe, t.hits[0], usualLimit) {
		t.reject(Chance)
		return nil
	}
	t.Outcome = Matched
	if len(tiedForBest(t.hits)) > 1 {
		t.Outcome = Ambiguous
	}
	if r.options.groupBy() == "" {
		return nil
	}
	return r.judgeGroup(ctx, t)
}

func tiedForBest(hits []search.Hit) []search.Hit {
	ties := 1
	for ties < len(hits) && hits[0].Score-hits[ties].Score < tie {
		ties++
	}
	return hits[:ties]
}

// judgeGroup names a match's group. Codes of one group that tie are not ambiguous.
func (r *Recaller) judgeGroup(ctx context.Context, t trial) error {
	var reader filter.Reader
	t.Group = groupValue(&reader, t.hits[0].Metadata, r.options.groupBy())
	if t.Group == nil {
		t.Group = jsontext.Value("null")
		return nil
	}
	group := groupIdentity(t.Group)
	isOutsider := func(hit search.Hit) bool {
		return groupIdentity(groupValue(&reader, hit.Metadata, r.options.groupBy())) != group
	}
	ties := tiedForBest(t.hits)
	if len(ties) == r.sought() && !slices.ContainsFunc(ties, isOutsider) {
		// More codes may tie than were sought.
		found, err := search.Search(ctx, r.codes, []pattern.Probe{t.probe}, search.Query{TopK: limits.TopK, BestOnly: true})
		if err != nil {
			return err
		}
		ties = found[0]
	}
	if !slices.ContainsFunc(ties, isOutsider) {
		t.Outcome = Matched
	}
	return nil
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

// reasonForNone says why a probe has no hit.
func (r *Recaller) reasonForNone(probe pattern.Probe) Reason {
	if r.codes.Len() == 0 || r.codes.Len() == 1 && r.codes.Has(probe.ID) {
		return Empty
	}
	return OutOfBounds
}

package memory

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// tie is the gap in correlation below which two codes fit equally well. It
// is less than the bank's least step, so the two agree on what ties.
const tie = bank.Resolution / 2

// Recaller answers probes to one set of codes with one set of options. It is
// for one goroutine at a time.
type Recaller struct {
	codes    *bank.Snapshot
	options  Options
	cache    *Cache
	channels int   // that pass the gate, if there is one
	model    model // made when first needed, because that may be slow
	reserved int64 // for the work on a group of probes
}

// model takes a probe, and the hits that the bank found for it, to an outcome.
// It reports to t, unless that is nil.
type model interface {
	recall(ctx context.Context, result *Result, probe pattern.Probe, hits []bank.Hit, t *tracer) error
}

// New checks the options, and that their model can serve so many codes.
// The codes are those that pass the options' filter. It is quick.
func New(codes *bank.Snapshot, options Options, cache *Cache) (*Recaller, error) {
	if err := options.Validate(codes.Shape()); err != nil {
		return nil, err
	}
	r := &Recaller{codes: codes, options: options, cache: cache, channels: options.channels(codes.Len())}
	if err := r.checkSize(); err != nil {
		return nil, err
	}
	return r, nil
}

// Codes returns the codes that take part.
func (r *Recaller) Codes() *bank.Snapshot { return r.codes }

// Model returns the model that recalls.
func (r *Recaller) Model() Model { return r.options.Model() }

// Recall answers the probes, in order. A caller with more than GroupSize
// sends them in groups.
func (r *Recaller) Recall(ctx context.Context, probes []pattern.Probe) ([]Result, error) {
	return r.recall(ctx, probes, nil)
}

// probesPerTask keeps quick recalls on the caller's core.
const probesPerTask = 128

func (r *Recaller) recall(ctx context.Context, probes []pattern.Probe, t *tracer) ([]Result, error) {
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	// The memory of one group serves the next.
	more := max(0, r.workingBytes(probes)-r.reserved)
	if err := ram.Reserve(ctx, more); err != nil {
		return nil, err
	}
	r.reserved += more
	found, err := r.search(ctx, probes, r.query(probes, t))
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(probes))
	if len(probes) == 1 {
		return results, r.answer(ctx, &results[0], probes[0], found[0], t)
	}

	size := probesPerTask
	if r.options.Dynamics != nil {
		size = 1
	}
	errs := make([]error, (len(probes)+size-1)/size)
	err = parallel.Do(ctx, len(errs), func(_, task int) {
		for i := task * size; i < min((task+1)*size, len(probes)) && errs[task] == nil; i++ {
			errs[task] = r.answer(ctx, &results[i], probes[i], found[i], t)
		}
	})
	if failed := slices.IndexFunc(errs, func(err error) bool { return err != nil }); failed >= 0 {
		return nil, errs[failed]
	}
	return results, err
}

func (r *Recaller) prepare(ctx context.Context) (err error) {
	switch {
	case r.model != nil:
	case r.Model() == ThreeLayer || r.codes.Len() == 0: // with no codes, every model is the same
		r.model, err = newThreeLayer(ctx, r)
	default:
		r.model, err = newFeedback(ctx, r)
	}
	return err
}

func (r *Recaller) answer(ctx context.Context, result *Result, probe pattern.Probe, found finding, t *tracer) error {
	hits := found.hits
	if r.bestOnly(t) {
		hits = tiedForBest(hits)
	}
	result.Candidates = hits[:min(len(hits), r.listed())]
	result.Shifts = found.shifts[:min(len(found.shifts), r.listed())]
	probe = found.aligned(probe, r.codes.Shape().Length, 0)
	result.Truncated = r.options.bounded() && len(hits) > r.listed()
	return r.model.recall(ctx, result, probe, hits, t)
}

// listed returns the most candidates that a result has. With a bound and no
// top_k, that is all within the bound, up to the limit.
func (r *Recaller) listed() int {
	if r.options.TopK == nil && r.options.bounded() {
		return limits.TopK
	}
	return given(r.options.TopK, defaultTopK)
}

// query asks for the hits that the answers need. A stored probe is its own best
// hit, so the search must then go past that.
func (r *Recaller) query(probes []pattern.Probe, t *tracer) bank.Query {
	q := r.options.query(r.sought())
	q.BestOnly = r.bestOnly(t) && !anyStored(probes)
	return q
}

// bestOnly reports whether only the best hit is listed, and nothing shows the
// centre's other channels. The other hits then matter only if they tie.
func (r *Recaller) bestOnly(t *tracer) bool {
	return r.listed() == 1 && r.options.Dynamics == nil && t == nil && !r.options.bounded()
}

// tiedForBest drops the lesser hits. Which of them a search returns depends on
// the shifts and on the other probes, and must not reach the result.
func tiedForBest(hits []bank.Hit) []bank.Hit {
	for i := range hits {
		if hits[i].Correlation < hits[0].Correlation {
			return hits[:i]
		}
	}
	return hits
}

// sought returns enough hits to list, to show a tie or a truncation, and to fill the gate.
func (r *Recaller) sought() int {
	size := max(r.listed(), 2, r.channels)
	if r.options.bounded() {
		size = max(size, r.listed()+1)
	}
	return size
}

package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// tie is the gap in correlation below which two codes fit equally well. It
// is less than the bank's least step, so the two agree on what ties.
const tie = measure.Resolution / 2

// Recaller answers probes to one set of codes with one set of options. It is
// for one goroutine at a time.
type Recaller struct {
	codes    *bank.Snapshot
	options  Options
	cache    *Cache
	channels int   // that pass the gate, if there is one
	model    model // made when first needed, because that may be slow
	fitted   fitted
	reserved int64 // for the work on a group of probes
}

// model takes some trials to their outcomes. It reports to t, unless that is nil.
type model interface {
	recall(ctx context.Context, trials []trial, t *tracer) error
}

// trial is a probe, the hits that the bank found for it, and its result so far.
type trial struct {
	*Result
	probe pattern.Probe // as it lies against the best hit
	hits  []search.Hit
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
	if err := cmp.Or(r.loadVerdict(ctx), r.prepare(ctx)); err != nil {
		return nil, err
	}
	// The memory of one group serves the next.
	more := max(0, r.workingBytes(probes)-r.reserved)
	if err := ram.Reserve(ctx, more); err != nil {
		return nil, err
	}
	r.reserved += more
	found, err := search.Search(ctx, r.codes, probes, r.query(t))
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(probes))
	trials := make([]trial, len(probes))
	for i := range trials {
		trials[i] = r.newTrial(&results[i], probes[i], found[i])
	}
	return results, r.decide(ctx, trials, t)
}

// decide has the model take the trials to their outcomes, on as many cores as they need.
func (r *Recaller) decide(ctx context.Context, trials []trial, t *tracer) error {
	size := probesPerTask
	if r.options.Dynamics != nil {
		size = 1
	}
	if len(trials) <= size {
		return r.model.recall(ctx, trials, t)
	}
	tasks := slices.Collect(slices.Chunk(trials, size))
	errs := make([]error, len(tasks))
	err := parallel.Do(ctx, len(tasks), func(_, task int) { errs[task] = r.model.recall(ctx, tasks[task], t) })
	return cmp.Or(append(errs, err)...)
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

func (r *Recaller) newTrial(result *Result, probe pattern.Probe, hits []search.Hit) trial {
	result.Candidates = hits[:min(len(hits), r.listed())]
	result.Shifted = r.options.MaxShift != nil
	result.Truncated = r.options.bounded() && len(hits) > r.listed()
	if len(hits) > 0 {
		result.Nearest = r.codeOf(hits[0])
		probe = r.aligned(probe, hits[0])
	}
	return trial{Result: result, probe: probe, hits: hits}
}

func (r *Recaller) codeOf(hit search.Hit) bank.Code { return hit.Code(r.codes) }

// aligned returns the probe as it lies against a hit's code.
func (r *Recaller) aligned(probe pattern.Probe, hit search.Hit) pattern.Probe {
	return probe.Rolled(r.codes.Shape().Length, -hit.Shift)
}

// shiftCount returns how many shifts each code is tried at.
func (r *Recaller) shiftCount() int { return r.options.Query(0).Shifts(r.codes.Shape()) }

// listed returns the most candidates that a result has. With a bound and no
// top_k, that is all within the bound, up to the limit.
func (r *Recaller) listed() int {
	if r.options.TopK == nil && r.options.bounded() {
		return limits.TopK
	}
	return given(r.options.TopK, defaultTopK)
}

// query asks for the hits that the answers need. If only the best is listed, and nothing
// shows the centre's other channels, the others matter only if they tie with it.
func (r *Recaller) query(t *tracer) search.Query {
	q := r.options.Query(r.sought())
	q.BestOnly = r.listed() == 1 && r.options.Dynamics == nil && t == nil && !r.options.bounded()
	return q
}

// sought returns enough hits to list, to show a tie or a truncation, and to fill the gate.
func (r *Recaller) sought() int {
	size := max(r.listed(), 2, r.channels)
	if r.options.bounded() {
		size = max(size, r.listed()+1)
	}
	return size
}

package memory

import (
	"context"
	"math/bits"
	"slices"
	"sync"
	"weak"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/verdict"
)

// fitted is the verdict's model of some codes, and what it was fitted to.
type fitted struct {
	model    *verdict.Model
	distinct float64
	sample   []sampled
}

// sampled is all that a model can tell of a code in its sample.
type sampled struct {
	hash  uint32
	group string
}

// fitVerdict returns the model of some codes. That of earlier ones serves if their sample is the same.
func fitVerdict(codes *bank.Snapshot, groupBy string, earlier fitted) fitted {
	sketch := codes.Sketch()
	var reader filter.Reader
	sampledAt := func(i int) sampled {
		place := sketch[i].Code
		value := groupValue(&reader, codes.Parts()[place.Part].Metadata(int(place.Position)), groupBy)
		return sampled{hash: sketch[i].Hash, group: groupIdentity(value)}
	}
	same := earlier.model != nil && earlier.model.Covers(len(sketch))
	for i := 0; same && i < len(earlier.sample); i++ {
		same = earlier.sample[i] == sampledAt(i)
	}
	if same {
		earlier.distinct = sketch.Distinct()
		return earlier
	}
	fresh := fitted{distinct: sketch.Distinct()}
	fresh.model = verdict.Fit(codes.Shape(), len(sketch), func(i int) verdict.Code {
		fresh.sample = append(fresh.sample, sampledAt(i))
		code := codes.Parts()[sketch[i].Code.Part].Code(int(sketch[i].Code.Position))
		// A copy does not keep the segment alive.
		code.Bits = slices.Clone(code.Bits)
		return verdict.Code{Pattern: code.Probe(), Group: fresh.sample[i].group}
	})
	return fresh
}

// latestFitted follows the writes to a network, for one filter and one group_by.
type latestFitted struct {
	mu    sync.Mutex
	codes weak.Pointer[bank.Snapshot]
	fitted
}

// loadVerdict fits the model of the codes that take part, unless the cache has it.
func (r *Recaller) loadVerdict(ctx context.Context) error {
	key := cacheKey{
		network: weak.Make(bank.Shared[networkKey](r.codes)),
		filter:  r.options.Filter.String(),
		groupBy: r.options.groupBy(),
		bytes:   verdict.Bytes(r.codes.Shape(), 1<<bits.Len(uint(r.codes.Len()))),
	}
	latest, err := cached(ctx, r.cache, key, key.bytes, func() (*latestFitted, error) { return new(latestFitted), nil })
	if err != nil {
		return err
	}
	latest.mu.Lock()
	defer latest.mu.Unlock()
	if codes := weak.Make(r.codes.Whole()); latest.codes != codes {
		latest.fitted = fitVerdict(r.codes, key.groupBy, latest.fitted)
		latest.codes = codes
	}
	r.fitted = latest.fitted
	return nil
}

// verdictFor returns the model of the codes that a probe can hit, which leaves
// out the code that it is. Only among a few codes does one change the model much.
func (r *Recaller) verdictFor(probe pattern.Probe) fitted {
	const fewCodes = 64
	s := r.fitted
	switch {
	case probe.ID == "" || !r.codes.Has(probe.ID):
	case s.distinct <= fewCodes:
		s = fitVerdict(r.codes.Without(probe.ID), r.options.groupBy(), s)
	default:
		s.distinct--
	}
	return s
}

// chance returns the false-match probability of a code, for a probe that is one of so many tries.
func (s fitted) chance(probe pattern.Probe, code bank.Code, tries int) float64 {
	return s.model.Chance(probe, code.Probe(), s.distinct*float64(tries))
}

// groupValue returns the value under a key of some metadata, the first if there
// are several, or nil if there is none.
func groupValue(reader *filter.Reader, metadata []byte, key string) (first jsontext.Value) {
	if key == "" {
		return nil
	}
	reader.Values(metadata, key, func(value jsontext.Value) {
		if first == nil && value.Kind() != 'n' {
			first = value.Clone()
		}
	})
	return first
}

// groupIdentity is the same for values that are equal, and empty for none.
func groupIdentity(value jsontext.Value) string {
	if value == nil {
		return ""
	}
	return string(filter.AppendIdentity(nil, value))
}

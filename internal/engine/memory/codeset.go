package memory

import (
	"context"
	"math"
	"sync"
	"weak"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
)

// codeSet is a working copy of some codes, in order of id, laid out for
// iterating. The bank's own layout is for finding the best few.
type codeSet struct {
	ids     []string
	filters filters
	// basis spans the codes, in a set made for projection.
	basis filters
	// crosstalk is the RMS input that a stored code's neurons get from the other codes.
	crosstalk func() float64
}

// codeSet returns the codes that take part, from the cache if they are there.
func (r *Recaller) codeSet(ctx context.Context) (*codeSet, error) {
	key := cacheKey{
		codes:     weak.Make(r.codes.Whole()),
		filter:    r.options.Filter.String(),
		withBasis: r.Model() == Projection,
	}
	return cached(ctx, r.cache, key, codeSetBytes(r.codes, key.withBasis), func() (*codeSet, error) {
		set, err := newCodeSet(ctx, r.codes)
		if err != nil || !key.withBasis {
			return set, err
		}
		basis, err := orthonormalBasis(ctx, r.codes)
		if err != nil {
			return nil, err
		}
		set.basis = basis
		return set, nil
	})
}

func codeSetBytes(codes *bank.Snapshot, withBasis bool) int {
	const idBytes = 24
	shape := codes.Shape()
	perCode := 16 * pattern.Words(shape.Length) // with the transpose
	if shape.Kind == pattern.Analogue {
		perCode = 8 * shape.Length
	}
	if withBasis {
		perCode += 8 * shape.Length
	}
	return codes.Len() * (idBytes + perCode)
}

func newCodeSet(ctx context.Context, codes *bank.Snapshot) (*codeSet, error) {
	count := codes.Len()
	shape := codes.Shape()
	set := &codeSet{ids: make([]string, 0, count)}
	set.crosstalk = sync.OnceValue(func() float64 { return crosstalkOf(set.filters) })

	var binary *bitFilters
	rows := blas64.General{Rows: count, Cols: shape.Length, Stride: shape.Length}
	if shape.Kind == pattern.Binary {
		binary = newBitFilters(count, shape.Length)
	} else {
		rows.Data = make([]float64, 0, count*shape.Length)
	}
	for code := range codes.All() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if binary != nil {
			binary.set(len(set.ids), code.Bits)
		} else if err := checkMagnitude(code.Values); err != nil {
			return nil, fault.At(err, "dynamics.model: code %.200q", code.ID)
		}
		rows.Data = append(rows.Data, code.Values...)
		set.ids = append(set.ids, code.ID)
	}
	set.filters = binary
	if binary == nil {
		set.filters = newRealFilters(rows)
	}
	return set, nil
}

// crosstalkOf measures √(Σⱼ cᵢⱼ²), over j ≠ i, on a few codes i. It is 0 for
// orthogonal codes, and about √(M/N) for random ones.
func crosstalkOf(f filters) float64 {
	codes, length := f.size()
	samples := min(codes, max(2, min(64, 1<<26/(codes*length))))
	correlations := make([]float64, codes)
	power := 0.0
	for sample := range samples {
		i := sample * codes / samples
		code := codeOf(f, i)
		f.correlate(correlations, code)
		toCosines(correlations, f, code, nil)
		correlations[i] = 0
		power += floats.Dot(correlations, correlations)
	}
	return math.Sqrt(power / float64(samples))
}

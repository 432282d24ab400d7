package bank

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

func binaryShape(length int) pattern.Shape {
	return pattern.Shape{Length: length, Kind: pattern.Binary}
}
func analogueShape(length int) pattern.Shape {
	return pattern.Shape{Length: length, Kind: pattern.Analogue}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// model is a bank and, beside it, what it ought to hold.
type model struct {
	*Bank
	shape pattern.Shape
	codes map[string]Code
}

func newModel(tb testing.TB, shape pattern.Shape, codes []Code) *model {
	tb.Helper()
	m := &model{Bank: New(shape, nil), shape: shape, codes: map[string]Code{}}
	m.upsert(tb, codes)
	return m
}

func batchOf(tb testing.TB, shape pattern.Shape, codes []Code) *Batch {
	tb.Helper()
	batch := NewBatch(shape)
	for _, c := range codes {
		if err := batch.Add(c); err != nil {
			tb.Fatal(err)
		}
	}
	return batch
}

func (m *model) upsert(tb testing.TB, codes []Code) {
	tb.Helper()
	before := len(m.codes)
	for _, c := range codes {
		m.codes[c.ID] = c
	}
	created, replaced := m.Upsert(batchOf(tb, m.shape, codes))
	if want := len(m.codes) - before; created != want || replaced != len(codes)-want {
		tb.Fatalf("created %d and replaced %d of %d codes, of which %d were new", created, replaced, len(codes), want)
	}
}

func (m *model) delete(tb testing.TB, ids []string) {
	tb.Helper()
	before := len(m.codes)
	for _, id := range ids {
		delete(m.codes, id)
	}
	if got, want := m.Delete(ids), before-len(m.codes); got != want {
		tb.Fatalf("deleted %d codes, want %d", got, want)
	}
}

func (m *model) sorted() []Code {
	return slices.SortedFunc(maps.Values(m.codes), func(a, b Code) int { return strings.Compare(a.ID, b.ID) })
}

// scored is what the definitions give for a code, position by position.
type scored struct {
	id          string
	correlation float64
	distance    int
}

func scoreByDefinition(shape pattern.Shape, probe pattern.Probe, c Code) scored {
	s := scored{id: c.ID}
	if probe.Values == nil {
		known := 0
		for t := range shape.Length {
			known += bit(probe.IsKnown(t))
			s.distance += bit(probe.IsKnown(t)) & bit(probe.Signs.Get(t) != c.Bits.Get(t))
		}
		s.correlation = float64(known-2*s.distance) / float64(known)
		return s
	}
	var dot, probeSquares, codeSquares float64
	for t := range shape.Length {
		if !probe.IsKnown(t) {
			continue
		}
		p, v := probe.At(t), valueAt(c, t)
		dot, probeSquares, codeSquares = dot+p*v, probeSquares+p*p, codeSquares+v*v
		if c.Bits != nil {
			s.distance += bit((p > 0) != (v > 0))
		}
	}
	s.correlation = dot / math.Sqrt(probeSquares*codeSquares)
	if min(probeSquares, codeSquares) < 1e-100 || max(probeSquares, codeSquares) > 1e100 {
		s.correlation = unboundedCosine(shape.Length, probe, c)
	}
	return s
}

func valueAt(c Code, t int) float64 {
	if c.Values != nil {
		return c.Values[t]
	}
	return c.Bits.Sign(t)
}

// unboundedCosine works in floats whose exponents do not run out.
func unboundedCosine(length int, probe pattern.Probe, c Code) float64 {
	var dot, probeSquares, codeSquares, product big.Float
	for t := range length {
		if probe.IsKnown(t) {
			p, v := big.NewFloat(probe.At(t)), big.NewFloat(valueAt(c, t))
			dot.Add(&dot, product.Mul(p, v))
			probeSquares.Add(&probeSquares, product.Mul(p, p))
			codeSquares.Add(&codeSquares, product.Mul(v, v))
		}
	}
	if codeSquares.Sign() == 0 {
		return 0
	}
	cosine, _ := dot.Quo(&dot, product.Sqrt(product.Mul(&probeSquares, &codeSquares))).Float64()
	return cosine
}

// bruteForce scores every code, and holds each score against the definitions.
// It ranks by Compare, since two ways of rounding may order near-ties differently.
func bruteForce(tb testing.TB, shape pattern.Shape, codes []Code, probe pattern.Probe) []scored {
	tb.Helper()
	all := make([]scored, len(codes))
	for i, c := range codes {
		want := scoreByDefinition(shape, probe, c)
		correlation, distance := Compare(shape, probe, c)
		tolerance := 1e-11
		if probe.Values == nil {
			tolerance = 0
		}
		if distance != want.distance || !(math.Abs(correlation-want.correlation) <= tolerance) {
			tb.Fatalf("Compare gives %v at distance %d, want %v", correlation, distance, want)
		}
		all[i] = scored{c.ID, correlation, distance}
	}
	slices.SortFunc(all, func(a, b scored) int {
		if order := cmp.Compare(b.correlation, a.correlation); order != 0 {
			return order
		}
		return strings.Compare(a.id, b.id)
	})
	return all
}

func (q Query) applyTo(ranked []scored) []scored {
	var kept []scored
	for _, s := range ranked {
		if len(kept) == q.TopK {
			break
		}
		if (q.MaxDistance == nil || s.distance <= *q.MaxDistance) &&
			(q.MinCorrelation == nil || s.correlation >= *q.MinCorrelation-1e-12) {
			kept = append(kept, s)
		}
	}
	if q.BestOnly && len(kept) > 0 {
		best := kept[0].correlation
		kept = slices.DeleteFunc(kept, func(s scored) bool { return s.correlation < best })
	}
	return kept
}

func (q Query) describe() string {
	text := fmt.Sprintf("top %d", q.TopK)
	if q.BestOnly {
		text += " that tie for best"
	}
	if q.MaxDistance != nil {
		text += fmt.Sprintf(", distance ≤ %d", *q.MaxDistance)
	}
	if q.MinCorrelation != nil {
		text += fmt.Sprintf(", correlation ≥ %v", *q.MinCorrelation)
	}
	return text
}

func search1(tb testing.TB, s *Snapshot, probe pattern.Probe, q Query) []Hit {
	tb.Helper()
	results, err := s.Search(tb.Context(), []pattern.Probe{probe}, q)
	if err != nil {
		tb.Fatal(err)
	}
	return results[0]
}

func wantHits(tb testing.TB, hits []Hit, want []scored, q Query) {
	tb.Helper()
	for i, h := range hits[:min(len(hits), len(want))] {
		if got := (scored{h.ID(), h.Correlation, h.Distance}); got != want[i] {
			tb.Fatalf("%s: hit %d is %v, want %v", q.describe(), i, got, want[i])
		}
	}
	if len(hits) != len(want) {
		tb.Fatalf("%s: got %d hits, want %d", q.describe(), len(hits), len(want))
	}
}

// checkSearches holds s against brute force over codes, with bounds that lie
// exactly on some code's score.
func checkSearches(tb testing.TB, s *Snapshot, codes []Code, probes ...pattern.Probe) {
	tb.Helper()
	batchQuery := Query{TopK: 3}
	batch, err := s.Search(tb.Context(), probes, batchQuery)
	if err != nil {
		tb.Fatal(err)
	}
	for i, probe := range probes {
		ranked := bruteForce(tb, s.Shape(), codes, probe)
		wantHits(tb, batch[i], batchQuery.applyTo(ranked), batchQuery)
		queries := []Query{
			{TopK: 1},
			{TopK: 2, BestOnly: true},
			{TopK: 40},
			{TopK: 1001},
			{TopK: 5, MinCorrelation: new(1.5)},
		}
		for _, rank := range []int{0, 7, len(ranked) / 2, len(ranked) - 1} {
			if 0 <= rank && rank < len(ranked) {
				edge := ranked[rank]
				queries = append(queries,
					Query{TopK: 1001, MaxDistance: &edge.distance},
					Query{TopK: 1001, MinCorrelation: &edge.correlation},
					Query{TopK: 2, MaxDistance: &edge.distance, MinCorrelation: &edge.correlation})
			}
		}
		for _, q := range queries {
			wantHits(tb, search1(tb, s, probe, q), q.applyTo(ranked), q)
		}
	}
}

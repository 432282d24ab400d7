package search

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

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

func binaryShape(length int) pattern.Shape {
	return pattern.Shape{Length: length, Kind: pattern.Binary}
}
func tanimotoShape(length int) pattern.Shape {
	return pattern.Shape{Length: length, Kind: pattern.Binary, Measure: pattern.Tanimoto}
}

// everyMeasure returns a shape of each.
func everyMeasure(length int) []pattern.Shape {
	return []pattern.Shape{binaryShape(length), analogueShape(length), tanimotoShape(length)}
}

func analogueShape(length int) pattern.Shape {
	return pattern.Shape{Length: length, Kind: pattern.Analogue}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// model is a bank and, beside it, what it ought to hold.
type model struct {
	*bank.Bank
	shape pattern.Shape
	codes map[string]bank.Code
}

func newModel(tb testing.TB, shape pattern.Shape, codes []bank.Code) *model {
	tb.Helper()
	m := &model{Bank: bank.New(shape, nil), shape: shape, codes: map[string]bank.Code{}}
	m.upsert(tb, codes)
	return m
}

func batchOf(tb testing.TB, shape pattern.Shape, codes []bank.Code) *bank.Batch {
	tb.Helper()
	batch := bank.NewBatch(shape)
	for _, c := range codes {
		if err := batch.Add(c); err != nil {
			tb.Fatal(err)
		}
	}
	return batch
}

func (m *model) upsert(tb testing.TB, codes []bank.Code) {
	tb.Helper()
	for _, c := range codes {
		m.codes[c.ID] = c
	}
	m.Upsert(batchOf(tb, m.shape, codes))
}

func (m *model) delete(ids ...string) {
	for _, id := range ids {
		delete(m.codes, id)
	}
	m.Delete(ids)
}

func where(tb testing.TB, s *bank.Snapshot, text string) *bank.Snapshot {
	tb.Helper()
	var f filter.Filter
	if err := json.Unmarshal([]byte(text), &f); err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	passed, err := s.Where(tb.Context(), f)
	if err != nil {
		tb.Fatal(err)
	}
	return passed
}

func buildIndexes(tb testing.TB, s *bank.Snapshot) {
	tb.Helper()
	if err := BuildIndexes(tb.Context(), s); err != nil {
		tb.Fatal(err)
	}
}

func (m *model) sorted() []bank.Code {
	return slices.SortedFunc(maps.Values(m.codes), func(a, b bank.Code) int { return strings.Compare(a.ID, b.ID) })
}

// scored is what the definitions give for a code, position by position.
type scored struct {
	id       string
	score    float64
	distance int
}

func scoreByDefinition(shape pattern.Shape, probe pattern.Probe, c bank.Code) scored {
	s := scored{id: c.ID}
	if probe.Values == nil {
		var known, both int
		for t := range shape.Length {
			known += flat.Bit(probe.IsKnown(t))
			both += flat.Bit(probe.Signs.Get(t) && c.Bits.Get(t))
			s.distance += flat.Bit(probe.IsKnown(t)) & flat.Bit(probe.Signs.Get(t) != c.Bits.Get(t))
		}
		s.score = float64(known-2*s.distance) / float64(known)
		if shape.Measure == pattern.Tanimoto {
			s.score = float64(both) / float64(max(1, both+s.distance))
		}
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
			s.distance += flat.Bit((p > 0) != (v > 0))
		}
	}
	s.score = dot / math.Sqrt(probeSquares*codeSquares)
	if min(probeSquares, codeSquares) < 1e-100 || max(probeSquares, codeSquares) > 1e100 {
		s.score = unboundedCosine(shape.Length, probe, c)
	}
	return s
}

func valueAt(c bank.Code, t int) float64 {
	if c.Values != nil {
		return c.Values[t]
	}
	return c.Bits.Sign(t)
}

// unboundedCosine works in floats whose exponents do not run out.
func unboundedCosine(length int, probe pattern.Probe, c bank.Code) float64 {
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
// It ranks by the scorer, since two ways of rounding may order near-ties differently.
func bruteForce(tb testing.TB, shape pattern.Shape, codes []bank.Code, probe pattern.Probe) []scored {
	tb.Helper()
	all := make([]scored, len(codes))
	scorer := measure.For(shape).NewScorer()
	scorer.Reset(probe, shape.Length)
	for i, c := range codes {
		want := scoreByDefinition(shape, probe, c)
		fit := scorer.Score(c.Row())
		tolerance := 1e-11
		if probe.Values == nil {
			tolerance = 0
		}
		if fit.Distance != want.distance || !(math.Abs(fit.Score-want.score) <= tolerance) {
			tb.Fatalf("the scorer gives %v, want %v", fit, want)
		}
		all[i] = scored{c.ID, fit.Score, fit.Distance}
	}
	slices.SortFunc(all, func(a, b scored) int {
		if order := cmp.Compare(b.score, a.score); order != 0 {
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
			(q.MinScore == nil || s.score >= *q.MinScore-1e-12) {
			kept = append(kept, s)
		}
	}
	if q.BestOnly && len(kept) > 0 {
		best := kept[0].score
		kept = slices.DeleteFunc(kept, func(s scored) bool { return s.score < best })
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
	if q.MinScore != nil {
		text += fmt.Sprintf(", score ≥ %v", *q.MinScore)
	}
	return text
}

func search1(tb testing.TB, s *bank.Snapshot, probe pattern.Probe, q Query) []Hit {
	tb.Helper()
	results, err := Search(tb.Context(), s, []pattern.Probe{probe}, q)
	if err != nil {
		tb.Fatal(err)
	}
	return results[0]
}

func wantHits(tb testing.TB, hits []Hit, want []scored, q Query) {
	tb.Helper()
	for i, h := range hits[:min(len(hits), len(want))] {
		if got := (scored{h.ID, h.Score, h.Distance}); got != want[i] {
			tb.Fatalf("%s: hit %d is %v, want %v", q.describe(), i, got, want[i])
		}
	}
	if len(hits) != len(want) {
		tb.Fatalf("%s: got %d hits, want %d", q.describe(), len(hits), len(want))
	}
}

// checkSearches holds s against brute force over codes, with bounds that lie
// exactly on some code's score.
func checkSearches(tb testing.TB, s *bank.Snapshot, codes []bank.Code, probes ...pattern.Probe) {
	tb.Helper()
	batchQuery := Query{TopK: 3}
	batch, err := Search(tb.Context(), s, probes, batchQuery)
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
			{TopK: 5, MinScore: new(1.5)},
		}
		for _, rank := range []int{0, 7, len(ranked) / 2, len(ranked) - 1} {
			if 0 <= rank && rank < len(ranked) {
				edge := ranked[rank]
				queries = append(queries,
					Query{TopK: 1001, MaxDistance: &edge.distance},
					Query{TopK: 1001, MinScore: &edge.score},
					Query{TopK: 2, MaxDistance: &edge.distance, MinScore: &edge.score})
			}
		}
		for _, q := range queries {
			wantHits(tb, search1(tb, s, probe, q), q.applyTo(ranked), q)
		}
	}
}

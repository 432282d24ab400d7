package search

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/random"
)

func ignoreProgress(float64) error { return nil }

func comparePairs(a, b Pair) int { return cmp.Or(strings.Compare(a.A, b.A), strings.Compare(a.B, b.B)) }

func pairsOf(tb testing.TB, s *bank.Snapshot, q Query) (pairs []Pair) {
	tb.Helper()
	last := 0.0
	err := Pairs(tb.Context(), s, q, func(done float64) error {
		if done < last || done > 1 {
			tb.Errorf("progress went from %v to %v", last, done)
		}
		last = done
		return nil
	}, func(some []Pair) error {
		pairs = append(pairs, some...)
		return nil
	})
	if err != nil || s.Len() > 0 && math.Abs(last-1) > 1e-9 {
		tb.Fatalf("progress ended at %v: %v", last, err)
	}
	slices.SortFunc(pairs, comparePairs)
	return pairs
}

// pairsByBruteForce takes codes in order of id.
func pairsByBruteForce(shape pattern.Shape, codes []bank.Code, q Query) (pairs []Pair) {
	var rows []*bank.Row
	for _, c := range codes {
		rows = append(rows, c.Row())
	}
	scorer := measure.For(shape).NewScorer()
	for i, a := range codes {
		best := map[int]Pair{}
		for n := range q.Shifts(shape) {
			scorer.Reset(a.Probe().Rolled(shape.Length, -nthShift(n)), shape.Length)
			for j := i + 1; j < len(codes); j++ {
				fit := scorer.Score(rows[j])
				near := (q.MaxDistance == nil || fit.Distance <= *q.MaxDistance) && (q.MinScore == nil || fit.Score >= *q.MinScore-1e-12)
				if !near {
					continue
				}
				if earlier, ok := best[j]; !ok || fit.Score > earlier.Score {
					best[j] = Pair{A: a.ID, B: codes[j].ID, Fit: fit, Shift: nthShift(n)}
				}
			}
		}
		pairs = append(pairs, slices.SortedFunc(maps.Values(best), comparePairs)...)
	}
	return pairs
}

// clustersOfPairs takes pairs in order.
func clustersOfPairs(pairs []Pair) (clusters [][]string) {
	taken := map[string]bool{}
	for _, p := range pairs {
		if taken[p.A] || taken[p.B] {
			continue
		}
		taken[p.B] = true
		if len(clusters) == 0 || clusters[len(clusters)-1][0] != p.A {
			clusters = append(clusters, []string{p.A})
		}
		clusters[len(clusters)-1] = append(clusters[len(clusters)-1], p.B)
	}
	return clusters
}

func checkPairsAndClusters(t *testing.T, s *bank.Snapshot, q Query, want []Pair) {
	t.Helper()
	if got := pairsOf(t, s, q); !slices.Equal(got, want) {
		t.Fatalf("%v, %s: got %d pairs, want %d", s.Shape(), q.describe(), len(got), len(want))
	}
	got, err := Clusters(t.Context(), s, q, ignoreProgress)
	if want := clustersOfPairs(want); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Fatalf("%v, %s: got %d clusters, want %d: %v", s.Shape(), q.describe(), len(got), len(want), err)
	}
}

func TestPairsAndClustersAgreeWithBruteForce(t *testing.T) {
	shapes := []pattern.Shape{binaryShape(1), binaryShape(13), binaryShape(64), binaryShape(200), tanimotoShape(70), analogueShape(3), analogueShape(40)}
	for seed, shape := range shapes {
		rng := seeded(seed)
		count := min(700, 240*shape.Length)
		codes := draw(clusteredSource(rng, shape, count/4), count)
		for i := range 30 {
			rolled := codes[count-1-i].Probe().Rolled(shape.Length, i%5-2)
			codes[i].Bits, codes[i].Values = rolled.Signs, rolled.Values
		}
		m := untidy(t, shape, codes)
		queries := []Query{{MinScore: new(1.0)}, {MinScore: new(0.9)}, {MinScore: new(0.999), MaxDistance: new(1)}, {MinScore: new(0.9), MaxShift: 2}}
		if shape.Kind == pattern.Binary {
			queries = append(queries, Query{MaxDistance: new(0)}, Query{MaxDistance: new(shape.Length / 8)})
		}
		for _, filter := range []string{`{}`, `{"common":1}`, `{"rare":5}`, `{"rare":200}`} {
			s := where(t, m.Snapshot(), filter)
			for _, q := range queries {
				checkPairsAndClusters(t, s, q, pairsByBruteForce(shape, slices.Collect(s.All()), q))
			}
		}
	}
}

func TestAChainIsNotOneCluster(t *testing.T) {
	var codes []bank.Code
	for i := range 9 {
		codes = append(codes, bank.Code{ID: strconv.Itoa(i), Bits: pattern.Bits{1<<(4*i) - 1}})
	}
	got, err := Clusters(t.Context(), newModel(t, binaryShape(64), codes).Snapshot(), Query{MaxDistance: new(8)}, ignoreProgress)
	if want := "[[0 1 2] [3 4 5] [6 7 8]]"; err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s: %v", got, want, err)
	}
}

// The heap of near copies has too many pairs for the first join, and the others are then joined.
func TestAJoinOfManyCodesFindsWhatSearchesDo(t *testing.T) {
	rng, shape := seeded(1), binaryShape(256)
	codes := draw(clusteredSource(rng, shape, 30_000), 40_000)
	for i := 1; i < len(codes); i += 40 {
		codes[i].Bits = flipped(rng, codes[0].Bits, 256, 8)
	}
	s, q := newModel(t, shape, codes).Snapshot(), Query{TopK: 2000, MaxDistance: new(20)}
	p, ctx, err := newPairing(t.Context(), s, q, ignoreProgress)
	if err != nil || p.planJoin(ctx) == nil {
		t.Fatalf("no join was chosen: %v", err)
	}
	defer p.close()
	var want []Pair
	for _, c := range codes {
		for _, hit := range search1(t, s, c.Probe(), q) {
			if c.ID < hit.ID {
				want = append(want, Pair{A: c.ID, B: hit.ID, Fit: hit.Fit})
			}
		}
	}
	slices.SortFunc(want, comparePairs)
	checkPairsAndClusters(t, s, q, want)
}

func TestAHeapOfCopiesIsOneCluster(t *testing.T) {
	const count = 100_000
	shape, same := binaryShape(256), random.Bits(seeded(1), 256)
	s := newModel(t, shape, draw(func() bank.Code { return bank.Code{Bits: same} }, count)).Snapshot()
	q := Query{MaxDistance: new(31)}
	if clusters, err := Clusters(t.Context(), s, q, ignoreProgress); err != nil || len(clusters) != 1 || len(clusters[0]) != count {
		t.Errorf("got %d clusters: %v", len(clusters), err)
	}
	if err := Pairs(t.Context(), s, q, ignoreProgress, func([]Pair) error { return io.ErrClosedPipe }); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("five billion pairs were not stopped: %v", err)
	}
}

func TestPairsOfNoneOrAFewCodes(t *testing.T) {
	rng, shape, q := seeded(20), binaryShape(64), Query{MaxDistance: new(10)}
	one := uniformSource(rng, shape)()
	for _, noise := range []float64{0, 0.05, 0.5} {
		for count := range 5 {
			m := newModel(t, shape, draw(func() bank.Code { return nearTo(rng, shape, one, noise) }, count))
			checkPairsAndClusters(t, m.Snapshot(), q, pairsByBruteForce(shape, m.sorted(), q))
		}
	}
}

func BenchmarkClusters(b *testing.B) {
	shape := binaryShape(256)
	s := newModel(b, shape, draw(clusteredSource(seeded(1), shape, 2000), 200_000)).Snapshot()
	for b.Loop() {
		if _, err := Clusters(b.Context(), s, Query{MaxDistance: new(31)}, ignoreProgress); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkPairs(b *testing.B) {
	for _, c := range []struct{ length, radius, count int }{{256, 31, 20_000}, {256, 31, 200_000}, {256, 31, 1_000_000}, {64, 8, 1_000_000}} {
		b.Run(fmt.Sprint(c), func(b *testing.B) {
			shape := binaryShape(c.length)
			s := newModel(b, shape, draw(uniformSource(seeded(1), shape), c.count)).Snapshot()
			for b.Loop() {
				pairsOf(b, s, Query{MaxDistance: &c.radius})
			}
		})
	}
}

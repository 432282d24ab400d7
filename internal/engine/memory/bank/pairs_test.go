package bank

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

func ignoreProgress(float64) error { return nil }

func comparePairs(a, b Pair) int { return cmp.Or(strings.Compare(a.A, b.A), strings.Compare(a.B, b.B)) }

func pairsOf(tb testing.TB, s *Snapshot, q Query) (pairs []Pair) {
	tb.Helper()
	last := 0.0
	err := s.Pairs(tb.Context(), q, func(done float64) error {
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
func pairsByBruteForce(shape pattern.Shape, codes []Code, q Query) (pairs []Pair) {
	for i, a := range codes {
		for _, b := range codes[i+1:] {
			correlation, distance := Compare(shape, a.Probe(), b)
			if (q.MaxDistance == nil || distance <= *q.MaxDistance) && (q.MinCorrelation == nil || correlation >= *q.MinCorrelation-1e-12) {
				pairs = append(pairs, Pair{A: a.ID, B: b.ID, Correlation: correlation, Distance: distance})
			}
		}
	}
	return pairs
}

// clustersByFlooding gives each id the least that it is connected to.
func clustersByFlooding(pairs []Pair) (clusters [][]string) {
	least := map[string]string{}
	for changed := true; changed; {
		changed = false
		for _, p := range pairs {
			both := min(cmp.Or(least[p.A], p.A), cmp.Or(least[p.B], p.B))
			changed = changed || least[p.A] != both || least[p.B] != both
			least[p.A], least[p.B] = both, both
		}
	}
	members := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(least)) {
		members[least[id]] = append(members[least[id]], id)
	}
	for _, first := range slices.Sorted(maps.Keys(members)) {
		clusters = append(clusters, members[first])
	}
	return clusters
}

func TestPairsAndClustersAgreeWithBruteForce(t *testing.T) {
	for seed, shape := range []pattern.Shape{binaryShape(1), binaryShape(13), binaryShape(64), binaryShape(200), analogueShape(3), analogueShape(40)} {
		rng := seeded(seed)
		count := min(700, 40*shape.Length)
		codes := draw(clusteredSource(rng, shape, count/4), count)
		for i := range codes {
			codes[i].Metadata = fmt.Appendf(nil, `{"part":%d}`, i%100)
		}
		m := newModel(t, shape, codes[:count-20])
		m.upsert(t, codes[count-25:])
		m.delete(t, []string{"c3", "c17"})
		queries := []Query{{MinCorrelation: new(1.0)}, {MinCorrelation: new(0.9)}, {MinCorrelation: new(0.999), MaxDistance: new(1)}}
		if shape.Kind == pattern.Binary {
			queries = append(queries, Query{MaxDistance: new(0)}, Query{MaxDistance: new(shape.Length / 8)})
		}
		for _, filter := range []string{`{}`, `{"part":{"lt":60}}`, `{"part":5}`, `{"part":100}`} {
			s := where(t, m.Snapshot(), filter)
			for _, q := range queries {
				want := pairsByBruteForce(shape, slices.Collect(s.All()), q)
				if got := pairsOf(t, s, q); !slices.Equal(got, want) {
					t.Fatalf("%v, %s, %s: got %d pairs, want %d", shape, filter, q.describe(), len(got), len(want))
				}
				got, err := s.Clusters(t.Context(), q, ignoreProgress)
				if want := clustersByFlooding(want); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
					t.Fatalf("%v, %s, %s: got %d clusters, want %d: %v", shape, filter, q.describe(), len(got), len(want), err)
				}
			}
		}
	}
}

// A join pays only for many codes, so this forces it on few, in every shape of ring.
func TestEveryRingFindsEachPairOnce(t *testing.T) {
	rng := seeded(1)
	for range 60 {
		shape := binaryShape(16 + rng.IntN(300))
		r := ring{radius: 1 + rng.IntN(shape.Length/6)}
		r.chunks = max(2, r.radius/4+1) + rng.IntN(r.radius-max(1, r.radius/4)+1)
		r.stride = shape.Length / r.chunks
		r.keyBits = 1 + rng.IntN(min(r.stride, 14))
		m := newModel(t, shape, draw(clusteredSource(rng, shape, 60), 300))
		q := Query{MaxDistance: &r.radius}
		p, err := newPairing(t.Context(), m.Snapshot(), q, ignoreProgress)
		if err != nil {
			t.Fatal(err)
		}
		var got []Pair
		p.visit = func(l link) error {
			a, b := p.id(l.a), p.id(l.b)
			got = append(got, Pair{A: min(a, b), B: max(a, b), Correlation: l.correlation, Distance: l.distance})
			return nil
		}
		p.joinBy(r).run(t.Context())
		slices.SortFunc(got, comparePairs)
		if want := pairsByBruteForce(shape, slices.Collect(p.distinct.All()), q); !slices.Equal(got, want) {
			t.Fatalf("%v, %+v: got %d pairs, want %d", shape, r, len(got), len(want))
		}
	}
}

func TestAJoinOfManyCodesFindsWhatSearchesDo(t *testing.T) {
	rng, shape := seeded(1), binaryShape(256)
	codes := draw(clusteredSource(rng, shape, 30_000), 40_000)
	s, q := newModel(t, shape, codes).Snapshot(), Query{TopK: 100, MaxDistance: new(20)}
	p, err := newPairing(t.Context(), s, q, ignoreProgress)
	if j, joinErr := p.newJoin(t.Context()); j == nil {
		t.Fatalf("no join was chosen: %v", errors.Join(err, joinErr))
	}
	var want []Pair
	for _, c := range codes {
		for _, hit := range search1(t, s, c.Probe(), q) {
			if c.ID < hit.ID() {
				want = append(want, Pair{A: c.ID, B: hit.ID(), Correlation: hit.Correlation, Distance: hit.Distance})
			}
		}
	}
	slices.SortFunc(want, comparePairs)
	if got := pairsOf(t, s, q); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %d pairs, want %d", len(got), len(want))
	}
	if got, err := s.Clusters(t.Context(), q, ignoreProgress); err != nil || !slices.EqualFunc(got, clustersByFlooding(want), slices.Equal) {
		t.Errorf("got %d clusters, which are not those of the pairs: %v", len(got), err)
	}
}

func TestACrowdOfCopiesIsOneCluster(t *testing.T) {
	const count = 100_000
	shape, same := binaryShape(256), randomBits(seeded(1), 256)
	s := newModel(t, shape, draw(func() Code { return Code{Bits: same} }, count)).Snapshot()
	q := Query{MaxDistance: new(31)}
	if clusters, err := s.Clusters(t.Context(), q, ignoreProgress); err != nil || len(clusters) != 1 || len(clusters[0]) != count {
		t.Errorf("got %d clusters: %v", len(clusters), err)
	}
	if err := s.Pairs(t.Context(), q, ignoreProgress, func([]Pair) error { return context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Errorf("five billion pairs were not stopped: %v", err)
	}
}

func BenchmarkClusters(b *testing.B) {
	shape := binaryShape(256)
	bank := New(shape, nil)
	bank.Upsert(batchOf(b, shape, draw(clusteredSource(seeded(1), shape, 2000), 200_000)))
	for b.Loop() {
		if _, err := bank.Snapshot().Clusters(b.Context(), Query{MaxDistance: new(31)}, ignoreProgress); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkPairs(b *testing.B) {
	for _, c := range []struct{ length, radius, count int }{{256, 31, 20_000}, {256, 31, 200_000}, {256, 31, 1_000_000}, {64, 8, 1_000_000}} {
		b.Run(fmt.Sprint(c), func(b *testing.B) {
			shape := binaryShape(c.length)
			bank := New(shape, nil)
			bank.Upsert(batchOf(b, shape, draw(uniformSource(seeded(1), shape), c.count)))
			for b.Loop() {
				pairsOf(b, bank.Snapshot(), Query{MaxDistance: &c.radius})
			}
		})
	}
}

func TestPairsOfNoneOrAFewCodes(t *testing.T) {
	rng, shape, q := seeded(20), binaryShape(64), Query{MaxDistance: new(10)}
	one := uniformSource(rng, shape)()
	for _, noise := range []float64{0, 0.05, 0.5} {
		for count := range 5 {
			m := newModel(t, shape, draw(func() Code { return nearTo(rng, shape, one, noise) }, count))
			if got, want := pairsOf(t, m.Snapshot(), q), pairsByBruteForce(shape, m.sorted(), q); !slices.Equal(got, want) {
				t.Errorf("%d codes with noise %g: got %v, want %v", count, noise, got, want)
			}
		}
	}
}

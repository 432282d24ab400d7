package bank

import (
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// meter is a budget that says how much of it is taken.
type meter struct {
	limit int64
	taken atomic.Int64
}

func (m *meter) Take(bytes int64) bool {
	if m.taken.Add(bytes) > m.limit {
		m.Give(bytes)
		return false
	}
	return true
}

func (m *meter) Give(bytes int64) { m.taken.Add(-bytes) }

// withErrors flips so many bits in each chunk of a code.
func withErrors(code pattern.Bits, errors []int, pick func(n int) []int) pattern.Bits {
	probe := slices.Clone(code)
	for chunk, n := range errors {
		for _, t := range pick(chunkBits)[:min(n, chunkBits)] {
			probe.Flip(chunk*chunkBits + t)
		}
	}
	return probe
}

// The hardest errors for the index are those spread evenly over the chunks.
func TestIndexFindsEveryCodeAtItsRadius(t *testing.T) {
	for _, length := range []int{48, 100, 256, 600} {
		rng, shape := seeded(length), binaryShape(length)
		codes := draw(uniformSource(rng, shape), 1<<15+length)
		s := newModel(t, shape, codes).Snapshot().parts[0].segment
		short := geometryOf(s)
		indexes := []*index{newIndex(s, short), newIndex(s, short.forCrowds())}
		var l lookup
		for radius := range maxQuota * short.chunks {
			for trial := range 24 {
				x := indexes[trial/12]
				errors := make([]int, x.chunks)
				for i := range radius {
					if trial%2 == 0 {
						errors[(i+trial)%x.chunks]++
					} else {
						errors[rng.IntN(x.chunks)]++
					}
				}
				position := rng.IntN(s.count)
				probe := withErrors(s.code(position).Bits, errors, rng.Perm)
				l.chooseBuckets(x, probe, radius)
				l.open(x)
				l.sift(x)
				l.list(x)
				if !slices.Contains(l.verify(x, probe, radius), uint32(position)) {
					t.Fatalf("length %d: a code with errors %v is not within %d", length, errors, radius)
				}
			}
		}
	}
}

// crave searches so much that the search waits for any index that it may have.
func crave(t *testing.T, s *Snapshot, probe pattern.Probe) {
	t.Helper()
	probes := slices.Repeat([]pattern.Probe{probe}, 2000)
	if _, err := s.Search(t.Context(), probes, Query{TopK: 1, MaxDistance: new(3)}); err != nil {
		t.Fatal(err)
	}
}

func isIndexed(s *Snapshot) bool { return s.parts[0].index.ready.Load() != nil }

func TestSearchThroughTheIndex(t *testing.T) {
	rng, shape := seeded(1), binaryShape(256)
	codes := draw(clusteredSource(rng, shape, 3000), 70_000)
	for i := range codes {
		codes[i].Metadata = fmt.Appendf(nil, `{"odd":%d}`, i%2)
		if i%10 == 0 {
			codes[i].Bits = codes[0].Bits // too many for a lookup to pay
		}
	}
	m := newModel(t, shape, codes)
	crave(t, m.Snapshot(), exactProbe(codes[1]))
	var ids []string
	for i := 1; i < len(codes); i += 7 {
		ids = append(ids, "c"+strconv.Itoa(i))
	}
	m.delete(t, ids)
	m.upsert(t, []Code{{ID: "c2", Bits: codes[1].Bits}, {ID: "new", Bits: codes[1].Bits}})
	s, live := m.Snapshot(), m.sorted()
	if !isIndexed(s) {
		t.Fatal("there is no index")
	}

	m.checkHits(t, search1(t, s, exactProbe(codes[1]), Query{TopK: 20}))

	near := exactProbe(nearTo(rng, shape, codes[1], 0.03))
	variants := []pattern.Probe{
		near,
		exactProbe(codes[0]),
		weighted(near, 256, rng.NormFloat64),
		erased(rng, near, 256),
	}
	for _, probe := range variants {
		ranked := bruteForce(t, shape, live, probe)
		odd := slices.DeleteFunc(slices.Clone(ranked), func(s scored) bool {
			return s.id == "new" || s.id[len(s.id)-1]%2 == 0
		})
		for _, radius := range []int{0, 7, 15, 16, 22, 31, 32} {
			queries := []Query{
				{TopK: 1001, MaxDistance: &radius},
				{TopK: 9, MinCorrelation: new(1 - float64(radius)/128)},
			}
			for _, q := range queries {
				wantHits(t, search1(t, s, probe, q), q.applyTo(ranked), q)
				wantHits(t, search1(t, where(t, s, `{"odd":1}`), probe, q), q.applyTo(odd), q)
			}
		}
	}
}

func TestNearProbesEarnAnIndexThatFindsTheBest(t *testing.T) {
	rng, shape := seeded(2), binaryShape(256)
	codes := draw(uniformSource(rng, shape), 100_000)
	codes[1].Bits = codes[0].Bits
	m, q := newModel(t, shape, codes), Query{TopK: 2, BestOnly: true}
	for range 200 {
		search1(t, m.Snapshot(), exactProbe(uniformSource(rng, shape)()), q)
	}
	if m.Snapshot().parts[0].index.build != nil {
		t.Fatal("strangers have earned an index")
	}
	for _, c := range codes[:200] {
		search1(t, m.Snapshot(), exactProbe(nearTo(rng, shape, c, 0.05)), q)
	}
	<-m.Snapshot().parts[0].index.build.done

	// One code is deleted, and a nearer copy of another lies outside the index.
	nearer := nearTo(rng, shape, codes[3], 0.04)
	m.delete(t, []string{codes[2].ID})
	m.upsert(t, []Code{{ID: "nearer", Bits: nearer.Bits}})
	s, live := m.Snapshot(), m.sorted()
	probes := []pattern.Probe{exactProbe(nearer), exactProbe(codes[2]), erased(rng, exactProbe(codes[4]), 256)}
	for _, noise := range []float64{0, 0.03, 0.08, 0.12, 0.3} {
		probes = append(probes, exactProbe(nearTo(rng, shape, codes[0], noise)))
	}
	for _, probe := range probes {
		wantHits(t, search1(t, s, probe, q), q.applyTo(bruteForce(t, shape, live, probe)), q)
	}
	near := &task{codes: s, probe: exactProbe(nearer), query: q}
	s.boundByNearCode(new(lookup), near, 1)
	if near.radius() != nearer.Bits.Distance(codes[3].Bits) {
		t.Errorf("the index bounds a near probe's search to %d", near.radius())
	}
}

func TestOnlyCrowdedCodesGetLongTests(t *testing.T) {
	rng, shape := seeded(3), binaryShape(256)
	for want, next := range map[bool]source{false: uniformSource(rng, shape), true: skewedSource(rng, shape)} {
		codes := draw(next, 70_000)
		s, q := newModel(t, shape, codes).Snapshot(), Query{TopK: 1001, MaxDistance: new(20)}
		probe := exactProbe(nearTo(rng, shape, codes[0], 0.05))
		crave(t, s, probe)
		if got := s.parts[0].index.ready.Load().longTests; got != want {
			t.Errorf("long tests are %v", got)
		}
		wantHits(t, search1(t, s, probe, q), q.applyTo(bruteForce(t, shape, codes, probe)), q)
	}
}

func TestLookupGivesWayToAScan(t *testing.T) {
	rng, shape := seeded(1), binaryShape(256)
	codes := draw(uniformSource(rng, shape), 1<<17)
	for i := range 3000 {
		codes[i].Bits = codes[i/2500*2500].Bits // one crowd fills the buckets, a smaller one passes the sift
	}
	s := newModel(t, shape, codes).Snapshot().parts[0].segment
	x := newIndex(s, geometryOf(s))
	var l lookup
	for i, want := range map[int]bool{0: false, 2500: false, 3000: true} {
		if near, ok := l.within(x, codes[i].Bits, 15, 16_000); ok != want || ok && len(near) != 1 {
			t.Errorf("code %d: found %d, with ok %v", i, len(near), ok)
		}
	}
}

func TestLookupCostFollowsTheWorkOfALookup(t *testing.T) {
	const probes = 20
	rng := seeded(4)
	for _, length := range []int{64, 256, 1024} {
		source := uniformSource(rng, binaryShape(length))
		s := newModel(t, binaryShape(length), draw(source, 70_000)).Snapshot().parts[0].segment
		x := newIndex(s, geometryOf(s))
		for radius := range maxQuota * x.chunks {
			var l lookup
			work := 0.0
			for range probes {
				l.chooseBuckets(x, source().Bits, radius)
				work += float64(len(l.buckets)) * bucketCost
				work += float64(l.open(x)) * entryCost
				work += float64(l.sift(x)) * x.candidateCost()
			}
			if ratio := x.lookupCost(radius) * probes / work; ratio < 0.8 || ratio > 2.5 {
				t.Errorf("%d bits, within %d: the estimate is %.2f times the work", length, radius, ratio)
			}
		}
	}
}

func TestIndexKeepsToItsBudget(t *testing.T) {
	const count = 70_000
	shape, budget := binaryShape(256), &meter{limit: 90 * count}
	codes := draw(uniformSource(seeded(1), shape), count)
	b, probe := New(shape, budget), exactProbe(codes[0])
	want := func(when string, indexed bool) {
		t.Helper()
		if taken := budget.taken.Load(); isIndexed(b.Snapshot()) != indexed || (taken != 0) != indexed {
			t.Fatalf("%s: indexed is %v, with %d bytes taken", when, isIndexed(b.Snapshot()), taken)
		}
	}
	b.Upsert(batchOf(t, shape, codes))
	crave(t, b.Snapshot(), probe)
	want("with too small a budget", false)

	budget.limit = 100 * count
	b.DropIndexes()
	search1(t, b.Snapshot(), probe, Query{TopK: 1, MaxDistance: new(3)})
	want("after one search", false)
	crave(t, b.Snapshot(), probe)
	want("after many searches", true)
	b.DropIndexes()
	want("once dropped", false)

	crave(t, b.Snapshot(), probe)
	old := b.Snapshot()
	b.Upsert(batchOf(t, shape, codes))
	want("once the codes are replaced", false)

	crave(t, old, probe)
	if !isIndexed(old) {
		t.Fatal("the old snapshot has no index")
	}
	for try := 0; try < 100 && budget.taken.Load() != 0; try++ {
		liveHeap()
	}
	want("once the old snapshot is collected", false)
}

package search

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/random"
)

// favour makes the planner choose a method wherever it can serve, until the test ends.
// It returns the count of the method's runs.
func favour(t *testing.T, shape pattern.Shape, name string) *atomic.Int64 {
	t.Helper()
	m := measure.For(shape)
	runs := new(atomic.Int64)
	forced := new(pools)
	forced.planners.New = func() any {
		p := plannerOf(m, &forced.planners)
		for i := range p.methods {
			if each := &p.methods[i]; each.Name() == name {
				each.steps = measure.Work{}
				each.Method = counted{each.Method, runs}
			}
		}
		return p
	}
	poolsByMeasure.Store(m, forced)
	t.Cleanup(func() { poolsByMeasure.Delete(m) })
	return runs
}

type counted struct {
	measure.Method
	runs *atomic.Int64
}

func (c counted) Run(ctx context.Context, searches []*measure.Search, span measure.Span) []*measure.Search {
	c.runs.Add(1)
	return c.Method.Run(ctx, searches, span)
}

// untidy returns a bank of several segments, with deleted and replaced codes, and metadata to filter by.
func untidy(t *testing.T, shape pattern.Shape, codes []bank.Code) *model {
	t.Helper()
	for i := range codes {
		codes[i].Metadata = fmt.Appendf(nil, `{"common":%d,"rare":%d}`, i%3, i%200)
	}
	seeded(1).Shuffle(len(codes), func(i, j int) { codes[i], codes[j] = codes[j], codes[i] })
	most := len(codes) * 9 / 10
	m := newModel(t, shape, codes[:most])
	m.upsert(t, codes[most-20:len(codes)-5])
	m.upsert(t, codes[len(codes)-5:])
	m.delete(codes[1].ID, codes[most].ID)
	return m
}

func TestEveryMethodOfEveryMeasureAgreesWithBruteForce(t *testing.T) {
	for _, shape := range append(everyMeasure(98), binaryShape(300)) {
		rng := seeded(shape.Length)
		sources := map[string]source{"clustered": narrowed(clusteredSource(rng, shape, 400)), "skewed": skewedSource(rng, shape)}
		if shape.Kind == pattern.Analogue { // They crowd round their mean, but not so that every code is near every other.
			sources["skewed"] = func() bank.Code { return bank.Code{Values: random.Gaussian(rng, shape.Length, 1, 1)} }
		}
		if shape.Measure == pattern.Tanimoto {
			sources["sparse"] = sparseSource(rng, shape.Length)
		}
		for _, kind := range slices.Sorted(maps.Keys(sources)) {
			codes := draw(sources[kind], 2*measure.MinIndexedCodes)
			m := untidy(t, shape, codes)
			buildIndexes(t, m.Snapshot())
			probes := append(probesLike(rng, shape, codes[0]), exactProbe(codes[1]), exactProbe(nearTo(rng, shape, codes[2], 0.03)))
			for _, filter := range []string{`{}`, `{"common":1}`, `{"rare":7}`} {
				s := where(t, m.Snapshot(), filter)
				check := againstBruteForce(t, s, slices.Collect(s.All()), probes)
				for _, method := range measure.For(shape).NewMethods() {
					t.Run(fmt.Sprint(shape, kind, filter, method.Name()), func(t *testing.T) {
						runs := favour(t, shape, method.Name())
						check(t)
						if runs.Load() == 0 && kind == "clustered" {
							t.Error("the method never ran")
						}
					})
				}
			}
		}
	}
}

// againstBruteForce returns a test of the probes, alone and as a batch, under every sort of query.
func againstBruteForce(t *testing.T, s *bank.Snapshot, codes []bank.Code, probes []pattern.Probe) func(*testing.T) {
	t.Helper()
	ranked := make([][]scored, len(probes))
	for i, probe := range probes {
		ranked[i] = bruteForce(t, s.Shape(), codes, probe)
	}
	queries := []Query{{TopK: 3}, {TopK: 2, BestOnly: true}, {TopK: 1001}, {TopK: 1001, MinScore: new(0.9)}}
	for _, edge := range []scored{ranked[0][0], ranked[0][7], ranked[1][2]} {
		queries = append(queries, Query{TopK: 1001, MinScore: &edge.score}, Query{TopK: 9, MaxDistance: &edge.distance})
	}
	return func(t *testing.T) {
		t.Helper()
		for _, q := range queries {
			batch, err := Search(t.Context(), s, probes, q)
			if err != nil {
				t.Fatal(err)
			}
			for i, probe := range probes {
				wantHits(t, batch[i], q.applyTo(ranked[i]), q)
				wantHits(t, search1(t, s, probe, q), q.applyTo(ranked[i]), q)
			}
		}
	}
}

func TestEveryMethodHasItsCosts(t *testing.T) {
	for _, shape := range everyMeasure(8) {
		for _, m := range plannerOf(measure.For(shape), nil).methods {
			if m.steps == (measure.Work{}) || m.indexed != nil && m.build == (measure.Work{}) {
				t.Errorf("%s lacks costs; run bench/costs", m.Name())
			}
		}
	}
}

type noRoom struct{}

func (noRoom) Take(int64) bool { return false }
func (noRoom) Give(int64)      {}

func TestSearchWithNoRoomForAnythingDerived(t *testing.T) {
	for _, shape := range []pattern.Shape{binaryShape(2000), tanimotoShape(2000), analogueShape(96)} {
		rng := seeded(5)
		codes := draw(clusteredSource(rng, shape, 300), 4200)
		b := bank.New(shape, noRoom{})
		b.Upsert(batchOf(t, shape, codes))
		if buildIndexes(t, b.Snapshot()); Indexed(b.Snapshot()) {
			t.Errorf("%v has an index", shape)
		}
		checkSearches(t, b.Snapshot(), codes, probesLike(rng, shape, codes[0])[1:3]...)
	}
}

func TestNearProbesEarnAnIndexAndThenGuessTheirFloor(t *testing.T) {
	for shape, count := range map[pattern.Shape]int{binaryShape(256): 100_000, analogueShape(384): 10_000} {
		rng := seeded(2)
		codes := draw(narrowed(uniformSource(rng, shape)), count)
		codes[1].Bits, codes[1].Values = codes[0].Bits, codes[0].Values
		m, q := newModel(t, shape, codes), Query{TopK: 2, BestOnly: true}
		for range 300 {
			search1(t, m.Snapshot(), exactProbe(uniformSource(rng, shape)()), q)
		}
		if Indexed(m.Snapshot()) {
			t.Fatalf("%v: strangers have earned an index", shape)
		}
		near := func() pattern.Probe { return exactProbe(nearTo(rng, shape, codes[rng.IntN(count)], 0.04)) }
		for deadline := time.Now().Add(time.Minute); !Indexed(m.Snapshot()); {
			search1(t, m.Snapshot(), near(), q)
			if time.Now().After(deadline) {
				t.Fatalf("%v: near probes have earned no index", shape)
			}
		}
		for range 40 {
			search1(t, m.Snapshot(), near(), q)
		}
		floors, _ := bank.Shared[finalFloors](m.Snapshot()).paying(q.limits())
		if guesses := guessesFrom(floors, newTask(m.Snapshot(), near(), q.limits()), 1); len(guesses) == 0 || guesses[0] < 0.85 {
			t.Fatalf("%v: the guesses are %v", shape, guesses)
		}

		// One code is deleted, a nearer copy of another lies outside the index, and some probes defeat the guess.
		nearer := nearTo(rng, shape, codes[3], 0.03)
		nearer.ID = "nearer"
		m.delete(codes[2].ID)
		m.upsert(t, []bank.Code{nearer})
		probes := []pattern.Probe{exactProbe(nearer), exactProbe(codes[2]), erased(rng, exactProbe(codes[4]), shape.Length)}
		for _, noise := range []float64{0, 0.04, 0.05, 0.3} {
			probes = append(probes, exactProbe(nearTo(rng, shape, codes[0], noise)))
		}
		live := m.sorted()
		for _, probe := range probes {
			wantHits(t, search1(t, m.Snapshot(), probe, q), q.applyTo(bruteForce(t, shape, live, probe)), q)
		}
	}
}

// A sample misleads where it holds all the codes that are near the probe.
func TestSampledFloorsLoseNoHit(t *testing.T) {
	rng, shape := seeded(13), analogueShape(1024)
	codes := newModel(t, shape, draw(uniformSource(rng, shape), 5200)).sorted()
	for i := range minSampledTopK / 2 {
		codes[i].Values = nearTo(rng, shape, codes[0], 0.5).Values
	}
	s, q := newModel(t, shape, codes).Snapshot(), Query{TopK: minSampledTopK}
	for code, floorHolds := range map[int]bool{0: false, len(codes) - 1: true} {
		probe := exactProbe(codes[code])
		want := q.applyTo(bruteForce(t, shape, codes, probe))
		wantHits(t, search1(t, s, probe, q), want, q)
		if floor := sampledFloors(t.Context(), []*task{newTask(s, probe, q.limits())})[0]; floor <= want[q.TopK-1].score != floorHolds {
			t.Errorf("code %d: the guess is %v, and the last hit %v", code, floor, want[q.TopK-1])
		}
	}
}

// A lookup gives up on a heap of identical codes, and a projection on a heap of near copies.
func TestAnIndexGivesWayToAScan(t *testing.T) {
	for shape, name := range map[pattern.Shape]string{binaryShape(256): "hamming index", analogueShape(192): "cosine projection"} {
		rng := seeded(3)
		codes := draw(uniformSource(rng, shape), 2*measure.MinIndexedCodes)
		for i := 1; i < len(codes); i += 3 {
			copied := nearTo(rng, shape, codes[0], 0.01)
			codes[i].Bits, codes[i].Values = copied.Bits, copied.Values
		}
		s := newModel(t, shape, codes).Snapshot()
		buildIndexes(t, s)
		favour(t, shape, name)
		againstBruteForce(t, s, codes, []pattern.Probe{exactProbe(codes[0]), exactProbe(codes[2])})(t)
	}
}

func TestSearchAfterAnyMixOfWrites(t *testing.T) {
	for seed, shape := range slices.Concat(everyMeasure(5), everyMeasure(70)) {
		rng := seeded(seed)
		m, next := newModel(t, shape, nil), clusteredSource(rng, shape, 50)
		for step := range 40 {
			codes, ids := draw(next, rng.IntN(1<<rng.IntN(11))), rng.Perm(1200)
			var names []string
			for i := range codes {
				codes[i].ID = strconv.Itoa(ids[i])
				codes[i].Metadata = fmt.Appendf(nil, `{"step":%d}`, step)
				names = append(names, codes[i].ID)
			}
			if rng.IntN(5) < 2 {
				m.delete(names...)
			} else {
				m.upsert(t, codes)
			}
			probes := probesLike(rng, shape, next())
			checkSearches(t, m.Snapshot(), m.sorted(), probes[step%len(probes)])
			for _, hit := range search1(t, m.Snapshot(), probes[0], Query{TopK: 20}) {
				if !bytes.Equal(hit.Metadata, m.codes[hit.ID].Metadata) {
					t.Fatalf("%s has the metadata %s", hit.ID, hit.Metadata)
				}
			}
		}
	}
}

package bank

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/limits"
)

func checkNetwork(t *testing.T, shape pattern.Shape, next source, count int) {
	t.Helper()
	codes, rng := draw(next, count), seeded(count)
	like := next()
	if count > 0 {
		like = codes[rng.IntN(count)]
	}
	checkSearches(t, newModel(t, shape, codes).Snapshot(), codes, probesLike(rng, shape, like)...)
}

func TestSearchAtEveryLength(t *testing.T) {
	rng := seeded(1)
	lengths := []int{
		1, 2, 3, 7, 15, 16, 17, 31, 32, 33, 36, 63, 64, 65, 127, 128, 129, 170, 171, 255, 256, 257, 511, 513, 1024,
		1025, 4099,
	}
	for range 4 {
		lengths = append(lengths, 1+rng.IntN(2000))
	}
	for _, length := range lengths {
		for _, shape := range []pattern.Shape{binaryShape(length), analogueShape(length)} {
			t.Run(fmt.Sprint(shape), func(t *testing.T) {
				for _, count := range []int{0, 1, 2, 70} {
					checkNetwork(t, shape, uniformSource(rng, shape), count)
				}
			})
		}
	}
}

func TestSearchOfTheLongestCodes(t *testing.T) {
	rng := seeded(2)
	for _, shape := range []pattern.Shape{binaryShape(limits.Length), analogueShape(limits.Length)} {
		checkNetwork(t, shape, uniformSource(rng, shape), 2)
	}

	shape := binaryShape(limits.Length)
	codes := draw(uniformSource(rng, shape), 256) // the fewest that are sliced
	probes := probesLike(rng, shape, codes[9])
	checkSearches(t, newModel(t, shape, codes).Snapshot(), codes, probes[1], probes[5])

	// Values all at their peak give the largest sums that the kernel meets.
	shape = analogueShape(limits.Length)
	codes = draw(func() Code {
		signs := pattern.Probe{Signs: randomBits(rng, limits.Length)}
		return Code{Values: weighted(signs, limits.Length, func() float64 { return 1 }).Values}
	}, 32)
	checkSearches(t, newModel(t, shape, codes).Snapshot(), codes, exactProbe(codes[3]))
}

func TestSearchAtBlockBoundaries(t *testing.T) {
	rng := seeded(3)
	for _, shape := range []pattern.Shape{binaryShape(24), analogueShape(20)} {
		block := layoutFor(shape, 1).blockCodes
		for _, count := range []int{31, 32, 63, 64, 65, 255, 256, 511, 512, 513, block, block + 1} {
			t.Run(fmt.Sprint(shape, count), func(t *testing.T) {
				checkNetwork(t, shape, uniformSource(rng, shape), count)
			})
		}
	}
}

func TestSearchOfCodesThatAreNotRandom(t *testing.T) {
	rng := seeded(4)
	for shape, count := range map[pattern.Shape]int{binaryShape(100): 3000, analogueShape(100): 5000} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			checkNetwork(t, shape, skewedSource(rng, shape), count)
			checkNetwork(t, shape, clusteredSource(rng, shape, 5), count)
		})
	}
}

func TestSearchWhereEveryAnalogueCodeIsInDoubt(t *testing.T) {
	rng, shape := seeded(11), analogueShape(8)
	centres := draw(uniformSource(rng, shape), 2)
	checkNetwork(t, shape, func() Code { return nearTo(rng, shape, centres[min(1, rng.IntN(10))], 1e-4) }, 20_000)
}

func TestSearchWithoutRows(t *testing.T) {
	rng, shape := seeded(5), binaryShape(2000)
	codes := draw(clusteredSource(rng, shape, 300), maxKeptRowBytes/patternBytes(shape)+1)
	m := newModel(t, shape, codes)
	if m.Snapshot().parts[0].keepsRows {
		t.Fatal("the segment keeps its rows")
	}
	probes := probesLike(rng, shape, codes[0])
	checkSearches(t, m.Snapshot(), codes, probes[1], probes[4])
	m.check(t)

	if _, err := m.Snapshot().Search(t.Context(), slices.Repeat(probes[1:2], 100), Query{TopK: 1}); err != nil {
		t.Fatal(err)
	}
	if m.Snapshot().parts[0].readyRows() == nil {
		t.Error("many searches have not earned the segment its rows")
	}
	m.check(t)
}

// A segment is cut short if its heavy codes come first.
func TestSearchOfASegmentThatWasCutShort(t *testing.T) {
	rng, shape := seeded(14), binaryShape(70)
	codes := draw(uniformSource(rng, shape), 700)
	slices.SortFunc(codes, func(a, b Code) int { return strings.Compare(a.ID, b.ID) })
	short := newSegment(shape, measure{codes: 5000})
	for i := range codes {
		short.add(&codes[i], 5000)
	}
	short.seal()
	s := New(shape, nil).Snapshot()
	s.parts = newParts([]*segment{short})
	s.count = len(codes)
	checkSearches(t, s, codes, probesLike(rng, shape, codes[699])...)
}

func TestSearchAtExtremeMagnitudes(t *testing.T) {
	rng := seeded(6)
	for _, length := range []int{1, 3, 20} {
		for count := 20; count < 200; count += 30 {
			checkNetwork(t, analogueShape(length), extremeSource(rng, length), count)
		}
	}
	shape := binaryShape(40)
	codes := draw(uniformSource(rng, shape), 100)
	s := newModel(t, shape, codes).Snapshot()
	for range 20 {
		values := extremeSource(rng, 40)().Values
		checkSearches(t, s, codes, weighted(exactProbe(codes[0]), 40, func() float64 { return values[rng.IntN(40)] }))
	}
}

func TestExactCopyCorrelatesExactlyOne(t *testing.T) {
	rng, shape := seeded(7), analogueShape(33)
	for _, c := range append(draw(uniformSource(rng, shape), 200), draw(extremeSource(rng, 33), 200)...) {
		for _, probe := range []pattern.Probe{exactProbe(c), erased(rng, exactProbe(c), 33)} {
			if correlation, _ := Compare(shape, probe, c); correlation != 1 {
				t.Fatalf("%v correlates %v with itself", c.Values, correlation)
			}
		}
	}
}

func TestCodeThatIsZeroWhereTheProbeIsKnown(t *testing.T) {
	shape := analogueShape(3)
	codes := draw(func() Code { return Code{Values: []float64{-1, 0.5, 2}} }, 100)
	codes[50].Values = []float64{0, 0, 7}
	probe := pattern.Probe{Known: pattern.Bits{0b11 << 62}, Values: []float64{1, 0, 0}}
	q := Query{TopK: 1}
	wantHits(t, search1(t, newModel(t, shape, codes).Snapshot(), probe, q), []scored{{"c50", 0, 0}}, q)
}

func TestEqualWeightsInAnotherOrderTie(t *testing.T) {
	// In floating point (0.1 + 0.2) + 0.3 is not (0.3 + 0.2) + 0.1.
	probe := pattern.Probe{Signs: pattern.Bits{0b1111111 << 57}, Values: []float64{0.1, 0.2, 0.3, 0.3, 0.2, 0.1, 0.7}}
	a, _ := Compare(binaryShape(7), probe, Code{Bits: pattern.Bits{0b0001111 << 57}})
	b, _ := Compare(binaryShape(7), probe, Code{Bits: pattern.Bits{0b1110001 << 57}})
	if want := 0.7 / math.Sqrt(0.77*7); a != b || math.Abs(a-want) > Resolution {
		t.Errorf("got %v and %v, want %v twice", a, b, want)
	}
}

// In whole numbers it is certain which cosines are equal.
func TestEqualCosinesRankByID(t *testing.T) {
	rng := seeded(12)
	tenths := func() float64 { return float64(1+rng.IntN(9)) / 10 }
	for _, shape := range []pattern.Shape{analogueShape(3), binaryShape(8)} {
		for range 30 {
			codes := draw(uniformSource(rng, shape), 200)
			for _, c := range codes {
				for at := range c.Values {
					c.Values[at] = tenths()
				}
			}
			probe := weighted(pattern.Probe{Signs: randomBits(rng, shape.Length)}, shape.Length, tenths)
			whole := func(h Hit) (signedSquare, squares int) {
				dot := 0
				for at, p := range probe.Values {
					v := int(math.Round(10 * valueAt(h.Code(), at)))
					dot, squares = dot+int(math.Round(10*p))*v, squares+v*v
				}
				return dot * max(dot, -dot), squares
			}
			m := newModel(t, shape, codes)
			hits := search1(t, m.Snapshot(), probe, Query{TopK: len(codes)})
			for i := 1; i < len(hits); i++ {
				a, aSquares := whole(hits[i-1])
				b, bSquares := whole(hits[i])
				if a*bSquares < b*aSquares || a*bSquares == b*aSquares && hits[i-1].ID() > hits[i].ID() {
					t.Fatalf("%v comes before %v for the probe %v", hits[i-1].Code(), hits[i].Code(), probe.Values)
				}
			}
			checkSearches(t, m.Snapshot(), codes, probe)
		}
	}
}

func TestIdenticalCodesRankByID(t *testing.T) {
	rng, shape := seeded(8), binaryShape(256)
	one := uniformSource(rng, shape)()
	codes := draw(func() Code { return one }, 150_000)
	rng.Shuffle(len(codes), func(i, j int) { codes[i], codes[j] = codes[j], codes[i] })
	m := newModel(t, shape, codes[:140_000])
	m.upsert(t, codes[140_000:])
	m.delete(t, []string{"c1"})
	for _, probe := range probesLike(rng, shape, one)[:5] {
		correlation, distance := Compare(shape, probe, one)
		q := Query{TopK: 3}
		want := []scored{{"c0", correlation, distance}, {"c10", correlation, distance}, {"c100", correlation, distance}}
		wantHits(t, search1(t, m.Snapshot(), probe, q), want, q)
	}
}

// However a search is shared among cores, each probe gets what it would alone.
func TestBatchesOfEverySize(t *testing.T) {
	rng, shape := seeded(9), binaryShape(512)
	codes := draw(clusteredSource(rng, shape, 5000), 70_000)
	s, q := newModel(t, shape, codes).Snapshot(), Query{TopK: 4}
	var probes []pattern.Probe
	for len(probes) < 600 {
		probes = append(probes, probesLike(rng, shape, codes[len(probes)])[:5]...)
	}
	want := make([][]Hit, len(probes))
	for i := range probes {
		tasks := s.newTasks(probes[i:i+1], q)
		newPass(tasks, nil).alone(t.Context(), tasks)
		want[i] = tasks[0].hits
	}
	wantHits(t, want[1], q.applyTo(bruteForce(t, shape, codes, probes[1])), q)
	for _, size := range []int{0, 1, 2, 31, 257, 600} {
		got, err := s.Search(t.Context(), probes[:size], q)
		if err != nil || !slices.EqualFunc(got, want[:size], slices.Equal) {
			t.Errorf("a batch of %d differs from single searches (error %v)", size, err)
		}
	}
}

func TestScreenedBatchesAgreeWithBruteForce(t *testing.T) {
	for _, length := range []int{20, 256, 300, 777} {
		rng, shape := seeded(length), binaryShape(length)
		sources := map[string]source{"skewed": skewedSource(rng, shape), "clustered": clusteredSource(rng, shape, 40)}
		for name, next := range sources {
			t.Run(fmt.Sprint(length, name), func(t *testing.T) {
				codes := draw(next, 2*minScreenedCodes+700)
				rng.Shuffle(len(codes), func(i, j int) { codes[i], codes[j] = codes[j], codes[i] })
				m := newModel(t, shape, codes)
				m.delete(t, []string{codes[0].ID, codes[1].ID})
				probes := probesLike(rng, shape, codes[0])
				for _, c := range codes[:minScreenedProbes] {
					probes = append(probes, exactProbe(nearTo(rng, shape, c, rng.Float64())))
				}
				ranked := make([][]scored, len(probes))
				for i, probe := range probes {
					ranked[i] = bruteForce(t, shape, codes[2:], probe)
				}
				queries := []Query{
					{TopK: 3},
					{TopK: 1001},
					{TopK: 3, BestOnly: true},
					{TopK: 1001, MaxDistance: new(length / 4)},
				}
				for _, q := range queries {
					found, err := m.Snapshot().Search(t.Context(), probes, q)
					if err != nil {
						t.Fatal(err)
					}
					for i, hits := range found {
						wantHits(t, hits, q.applyTo(ranked[i]), q)
					}
				}
			})
		}
	}
}

// A sample misleads where it holds all the codes that are near the probe.
func TestGuessedFloorsLoseNoHit(t *testing.T) {
	rng, shape := seeded(13), analogueShape(1024)
	block := layoutFor(shape, 1).blockCodes
	codes := draw(uniformSource(rng, shape), 10*block)
	slices.SortFunc(codes, func(a, b Code) int { return strings.Compare(a.ID, b.ID) })
	for i := range minSampledTopK / 2 {
		codes[i].Values = nearTo(rng, shape, codes[0], 0.5).Values
	}
	s, q := newModel(t, shape, codes).Snapshot(), Query{TopK: minSampledTopK}
	for probe, floorHolds := range map[int]bool{0: false, len(codes) - 1: true} {
		tasks := s.newTasks([]pattern.Probe{exactProbe(codes[probe])}, q)
		s.runAboveFloors(t.Context(), tasks)
		wantHits(t, tasks[0].hits, q.applyTo(bruteForce(t, shape, codes, tasks[0].probe)), q)
		if tasks[0].query.bounded() != floorHolds {
			t.Errorf("probe %d: the floor held is %v", probe, !floorHolds)
		}
	}
}

// countdown is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	left chan struct{}
}

func (c countdown) Err() error {
	select {
	case c.left <- struct{}{}:
		return nil
	default:
		return context.Canceled
	}
}

func TestSearchStopsWhenCancelled(t *testing.T) {
	rng, shape := seeded(10), binaryShape(1024)
	codes := draw(uniformSource(rng, shape), 40_000)
	s := newModel(t, shape, codes).Snapshot()
	for _, size := range []int{1, 1000} {
		ctx := countdown{t.Context(), make(chan struct{}, 1)}
		results, err := s.Search(ctx, slices.Repeat([]pattern.Probe{exactProbe(codes[0])}, size), Query{TopK: 3})
		if results != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("%d probes: got %d results and error %v", size, len(results), err)
		}
	}
}

package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/testenv/random"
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
		for _, shape := range everyMeasure(length) {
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
	codes = draw(func() bank.Code {
		signs := pattern.Probe{Signs: random.Bits(rng, limits.Length)}
		return bank.Code{Values: weighted(signs, limits.Length, func() float64 { return 1 }).Values}
	}, 32)
	checkSearches(t, newModel(t, shape, codes).Snapshot(), codes, exactProbe(codes[3]))
}

func TestSearchAtBlockBoundaries(t *testing.T) {
	rng := seeded(3)
	for _, shape := range everyMeasure(24) {
		block := newModel(t, shape, draw(uniformSource(rng, shape), 1)).Snapshot().Parts()[0].BlockCodes()
		for _, count := range []int{31, 32, 63, 64, 65, 255, 256, 511, 512, 513, block, block + 1} {
			t.Run(fmt.Sprint(shape, count), func(t *testing.T) {
				checkNetwork(t, shape, uniformSource(rng, shape), count)
			})
		}
	}
}

func TestSearchOfCodesThatAreNotRandom(t *testing.T) {
	rng := seeded(4)
	for shape, count := range map[pattern.Shape]int{binaryShape(100): 3000, tanimotoShape(100): 3000, analogueShape(100): 5000} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			checkNetwork(t, shape, skewedSource(rng, shape), count)
			checkNetwork(t, shape, clusteredSource(rng, shape, 5), count)
		})
	}
}

func TestSearchWhereEveryAnalogueCodeIsInDoubt(t *testing.T) {
	rng, shape := seeded(11), analogueShape(8)
	centres := draw(uniformSource(rng, shape), 2)
	checkNetwork(t, shape, func() bank.Code { return nearTo(rng, shape, centres[min(1, rng.IntN(10))], 1e-4) }, 20_000)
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
			if correlation := measure.Compare(shape, probe, c).Correlation; correlation != 1 {
				t.Fatalf("%v correlates %v with itself", c.Values, correlation)
			}
		}
	}
}

func TestCodeThatIsZeroWhereTheProbeIsKnown(t *testing.T) {
	shape := analogueShape(3)
	codes := draw(func() bank.Code { return bank.Code{Values: []float64{-1, 0.5, 2}} }, 100)
	codes[50].Values = []float64{0, 0, 7}
	probe := pattern.Probe{Known: pattern.Bits{0b11 << 62}, Values: []float64{1, 0, 0}}
	q := Query{TopK: 1}
	wantHits(t, search1(t, newModel(t, shape, codes).Snapshot(), probe, q), []scored{{"c50", 0, 0}}, q)
}

func TestEqualWeightsInAnotherOrderTie(t *testing.T) {
	// In floating point (0.1 + 0.2) + 0.3 is not (0.3 + 0.2) + 0.1.
	probe := pattern.Probe{Signs: pattern.Bits{0b1111111 << 57}, Values: []float64{0.1, 0.2, 0.3, 0.3, 0.2, 0.1, 0.7}}
	a := measure.Compare(binaryShape(7), probe, bank.Code{Bits: pattern.Bits{0b0001111 << 57}}).Score
	b := measure.Compare(binaryShape(7), probe, bank.Code{Bits: pattern.Bits{0b1110001 << 57}}).Score
	if want := 0.7 / math.Sqrt(0.77*7); a != b || math.Abs(a-want) > measure.Resolution {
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
			probe := weighted(pattern.Probe{Signs: random.Bits(rng, shape.Length)}, shape.Length, tenths)
			m := newModel(t, shape, codes)
			whole := func(h Hit) (signedSquare, squares int) {
				dot := 0
				for at, p := range probe.Values {
					v := int(math.Round(10 * valueAt(m.codes[h.ID], at)))
					dot, squares = dot+int(math.Round(10*p))*v, squares+v*v
				}
				return dot * max(dot, -dot), squares
			}
			hits := search1(t, m.Snapshot(), probe, Query{TopK: len(codes)})
			for i := 1; i < len(hits); i++ {
				a, aSquares := whole(hits[i-1])
				b, bSquares := whole(hits[i])
				if a*bSquares < b*aSquares || a*bSquares == b*aSquares && hits[i-1].ID > hits[i].ID {
					t.Fatalf("%v comes before %v for the probe %v", hits[i-1], hits[i], probe.Values)
				}
			}
			checkSearches(t, m.Snapshot(), codes, probe)
		}
	}
}

func TestIdenticalCodesRankByID(t *testing.T) {
	rng, shape := seeded(8), binaryShape(256)
	one := uniformSource(rng, shape)()
	codes := draw(func() bank.Code { return one }, 150_000)
	rng.Shuffle(len(codes), func(i, j int) { codes[i], codes[j] = codes[j], codes[i] })
	m := newModel(t, shape, codes[:140_000])
	m.upsert(t, codes[140_000:])
	m.delete("c1")
	for _, probe := range probesLike(rng, shape, one)[:5] {
		fit := measure.Compare(shape, probe, one)
		correlation, distance := fit.Score, fit.Distance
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
		want[i] = search1(t, s, probes[i], q)
	}
	wantHits(t, want[1], q.applyTo(bruteForce(t, shape, codes, probes[1])), q)
	for _, size := range []int{0, 1, 2, 31, 257, 600} {
		got, err := Search(t.Context(), s, probes[:size], q)
		if err != nil || !reflect.DeepEqual(got, want[:size]) {
			t.Errorf("a batch of %d differs from single searches (error %v)", size, err)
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
		results, err := Search(ctx, s, slices.Repeat([]pattern.Probe{exactProbe(codes[0])}, size), Query{TopK: 3})
		if results != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("%d probes: got %d results and error %v", size, len(results), err)
		}
	}
}

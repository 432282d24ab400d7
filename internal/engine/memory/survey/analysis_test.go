package survey

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

func snapshotOf(t *testing.T, kind pattern.Kind, codes [][]float64) *bank.Snapshot {
	t.Helper()
	shape := pattern.Shape{Length: len(codes[0]), Kind: kind}
	batch := bank.NewBatch(shape)
	b := bank.New(shape, nil)
	for i, code := range codes {
		bits, values, err := pattern.Spelling{Values: code}.Code(shape)
		err = errors.Join(err, batch.Add(bank.Code{ID: fmt.Sprintf("%04d", i), Bits: bits, Values: values}))
		if err != nil {
			t.Fatal(err)
		}
	}
	b.Upsert(batch)
	return b.Snapshot()
}

func randomCodes(rng *rand.Rand, kind pattern.Kind, count, length int) [][]float64 {
	codes := make([][]float64, count)
	for i := range codes {
		for range length {
			value := rng.NormFloat64() + 0.3
			if kind == pattern.Binary {
				value = math.Copysign(1, value)
			}
			codes[i] = append(codes[i], value)
		}
	}
	return codes
}

func TestAnalysisAgreesWithComparingEveryPair(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for round := range 120 {
		kind := []pattern.Kind{pattern.Binary, pattern.Analogue}[round%2]
		count := []int{2, 3, 40, 600}[rng.IntN(4)]
		length := []int{2, 4, 12, 70}[rng.IntN(4)]
		codes := randomCodes(rng, kind, count, length)
		var all []float64
		best := -2.0
		closest := [2]string{}
		for i, code := range codes {
			for j := i + 1; j < count; j++ {
				norms := math.Sqrt(floats.Dot(code, code) * floats.Dot(codes[j], codes[j]))
				correlation := floats.Dot(code, codes[j]) / norms
				all = append(all, correlation)
				if correlation > best {
					best = correlation
					closest = [2]string{fmt.Sprintf("%04d", i), fmt.Sprintf("%04d", j)}
				}
			}
		}

		a, err := Analyse(t.Context(), snapshotOf(t, kind, codes))
		if err != nil {
			t.Fatal(err)
		}
		got := []float64{a.CrossCorrelation.Max, a.CrossCorrelation.Mean, a.CrossCorrelation.RMS}
		want := []float64{best, stat.Mean(all, nil), floats.Norm(all, 2) / math.Sqrt(float64(len(all)))}
		if count > rmsSample && math.Abs(got[2]-want[2]) < 0.03 {
			want[2] = got[2]
		}
		if !a.Exact || *a.ClosestPair != closest || !floats.EqualApprox(got, want, 1e-9) ||
			a.Orthogonal != (want[2] == 0) {
			t.Fatalf("round %d: got %+v, %v and %v, want %v and %v", round, a, a.ClosestPair, got, closest, want)
		}
		if (a.MinDistance != nil) != (kind == pattern.Binary) ||
			a.MinDistance != nil && *a.MinDistance != int(math.Round(float64(length)*(1-best)/2)) {
			t.Fatalf("round %d: min_distance %v at a correlation of %v", round, a.MinDistance, best)
		}
	}
}

func TestAnEstimateIsMarkedAndNamesARealPair(t *testing.T) {
	codes := snapshotOf(t, pattern.Binary, randomCodes(rand.New(rand.NewPCG(2, 2)), pattern.Binary, 2000, 64))
	exact, err := Analyse(t.Context(), codes)
	estimate, estimateErr := analyse(t.Context(), codes, 100)
	if err := errors.Join(err, estimateErr); err != nil {
		t.Fatal(err)
	}
	a, _ := codes.Get(estimate.ClosestPair[0])
	b, _ := codes.Get(estimate.ClosestPair[1])
	if estimate.Exact || estimate.Sampled != 100 || *estimate.MinDistance != a.Bits.Distance(b.Bits) ||
		*estimate.MinDistance < *exact.MinDistance || math.Abs(estimate.Skew.Ones-exact.Skew.Ones) > 0.03 {
		t.Errorf("the estimate is %+v, and the truth %+v", estimate, exact)
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Analyse(stopped, codes); !errors.Is(err, context.Canceled) {
		t.Errorf("after the caller has gone: %v", err)
	}
}

func TestNoiseDoesWhatItsLevelSays(t *testing.T) {
	const length = 20_000
	for _, kind := range []pattern.Kind{pattern.Binary, pattern.Analogue} {
		values := randomCodes(rand.New(rand.NewPCG(3, 3)), kind, 1, length)
		code := probesOf(snapshotOf(t, kind, values), []string{"0000"})[0]
		flipped, _ := Flip.damage(code, length, 0.25, newRandom(1, 1))
		erased, _ := Erase.damage(code, length, 0.25, newRandom(1, 1))
		flips := flipped.Signs.Distance(code.Signs)
		if math.Abs(float64(flips)/length-0.25) > 0.01 || erased.KnownCount(length) != length-flips {
			t.Errorf("%s: %d flipped, and %d known",
				kind, flipped.Signs.Distance(code.Signs), erased.KnownCount(length))
		}
		noisy, _ := Gaussian.damage(code, length, 0.5, newRandom(1, 1))
		clean := slices.Clone(values[0])
		floats.Scale(math.Sqrt(length)/floats.Norm(clean, 2), clean)
		if deviation := floats.Distance(noisy.Values, clean, 2) / math.Sqrt(length); math.Abs(deviation-0.5) > 0.01 {
			t.Errorf("%s: the deviation is %v", kind, deviation)
		}
	}
}

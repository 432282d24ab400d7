package memory

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/codebook"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// fixture is a network, and its codes as plain numbers for the oracles.
type fixture struct {
	t     testing.TB
	codes [][]float64
	bank  *bank.Snapshot
	cache Cache
}

func newFixture(t testing.TB, kind pattern.Kind, codes [][]float64) *fixture {
	t.Helper()
	shape := pattern.Shape{Length: len(codes[0]), Kind: kind}
	batch := bank.NewBatch(shape)
	for i, code := range codes {
		bits, values, err := pattern.Spelling{Values: code}.Code(shape)
		if err == nil {
			err = batch.Add(bank.Code{ID: idOf(i), Bits: bits, Values: values})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	b := bank.New(shape, nil)
	b.Upsert(batch)
	return &fixture{t: t, codes: codes, bank: b.Snapshot()}
}

var unknown = math.NaN()

func idOf(i int) string { return fmt.Sprintf("%05d", i) }

// parseOptions takes JSON in which ' stands for ".
func parseOptions(t testing.TB, format string, args ...any) (options Options) {
	t.Helper()
	text := fmt.Appendf(nil, format, args...)
	for i := range text {
		if text[i] == '\'' {
			text[i] = '"'
		}
	}
	err := json.Unmarshal(text, &options, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true))
	if err != nil {
		t.Fatal(err)
	}
	return options
}

func (f *fixture) recaller(format string, args ...any) *Recaller {
	f.t.Helper()
	r, err := New(f.bank, parseOptions(f.t, format, args...), &f.cache)
	if err != nil {
		f.t.Fatal(err)
	}
	return r
}

// probe reads values, in which NaN is unknown.
func (f *fixture) probe(values []float64) pattern.Probe {
	f.t.Helper()
	if f.bank.Shape().Kind == pattern.Binary {
		values = slices.Clone(values)
		for t := range values {
			if values[t] == 0 {
				values[t] = unknown
			}
		}
	}
	probe, err := pattern.Spelling{Values: values}.Probe(f.bank.Shape())
	if err != nil {
		f.t.Fatal(err)
	}
	return probe
}

func (f *fixture) recall(r *Recaller, inputs ...[]float64) []Result {
	f.t.Helper()
	probes := make([]pattern.Probe, len(inputs))
	for i, input := range inputs {
		probes[i] = f.probe(input)
	}
	results, err := r.Recall(f.t.Context(), probes)
	if err != nil {
		f.t.Fatal(err)
	}
	return results
}

func (f *fixture) trace(r *Recaller, input []float64) (steps []Step, result Result) {
	f.t.Helper()
	result, err := r.Trace(f.t.Context(), f.probe(input), []Extra{Sum, Spectrum}, func(step Step) error {
		steps = append(steps, step)
		return nil
	})
	if err != nil {
		f.t.Fatal(err)
	}
	return steps, result
}

// numbers returns a state as numbers.
func numbers(t testing.TB, state pattern.Spelling, length int) []float64 {
	t.Helper()
	if state.Values != nil {
		return state.Values
	}
	signs := pattern.NewBits(length)
	if err := pattern.ParseHex(signs, length, state.Hex); err != nil {
		t.Fatal(err)
	}
	return valuesOf(pattern.Probe{Signs: signs}, length)
}

func fill(length int, draw func() float64) []float64 {
	values := make([]float64, length)
	for t := range values {
		values[t] = draw()
	}
	return values
}

func drawCodes(count, length int, draw func() float64) [][]float64 {
	codes := make([][]float64, count)
	for i := range codes {
		codes[i] = fill(length, draw)
	}
	return codes
}

func coin(rng *rand.Rand) func() float64 {
	return func() float64 { return float64(2*rng.IntN(2) - 1) }
}

func orthogonalCodes(t testing.TB, count, length int) [][]float64 {
	t.Helper()
	rows, err := codebook.New(t.Context(), length, count)
	if err != nil {
		t.Fatal(err)
	}
	codes := make([][]float64, count)
	for i, row := range rows {
		codes[i] = valuesOf(pattern.Probe{Signs: row}, length)
	}
	return codes
}

func flipped(rng *rand.Rand, code []float64, share float64) []float64 {
	noisy := slices.Clone(code)
	for _, t := range rng.Perm(len(code))[:int(share*float64(len(code))+0.5)] {
		noisy[t] = -noisy[t]
	}
	return noisy
}

// mix returns the sum of the first codes, by the given weights.
func mix(codes [][]float64, weights ...float64) []float64 {
	sum := make([]float64, len(codes[0]))
	for i, weight := range weights {
		for t := range sum {
			sum[t] += weight * codes[i][t]
		}
	}
	return sum
}

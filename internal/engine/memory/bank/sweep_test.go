package bank

import (
	"context"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

func sweepsAt(codes *Snapshot, probe pattern.Probe, floors ...float64) (sweeps []Sweep) {
	for _, floor := range floors {
		sweeps = append(sweeps, Sweep{Codes: codes, Probe: probe, Floor: floor})
	}
	return sweeps
}

// sweepAll returns what each sweep finds, in the form that keep gives it.
func sweepAll[Found, Kept any](
	t *testing.T, run func(context.Context, []Sweep, Taker[Found]) error, sweeps []Sweep, keep func(Found) Kept,
) [][]Kept {
	t.Helper()
	kept := make([][]Kept, len(sweeps))
	err := run(t.Context(), sweeps, func(i int, found Found) bool {
		kept[i] = append(kept[i], keep(found))
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return kept
}

func TestEachSweepHasItsOwnCodesAndStopsWhenItIsTold(t *testing.T) {
	t.Run("Variances", func(t *testing.T) { checkSweepsApart(t, Variances) })
	t.Run("InReach", func(t *testing.T) { checkSweepsApart(t, InReach) })
}

func checkSweepsApart[Found any](t *testing.T, run func(context.Context, []Sweep, Taker[Found]) error) {
	const count = 1000
	shape := analogueShape(12)
	codes := draw(uniformSource(seeded(1), shape), count)
	m := newModel(t, shape, codes[:count-10])
	m.upsert(t, codes[count-10:])
	sweeps := make([]Sweep, 3*boundedProbes)
	want := make([]int, len(sweeps))
	wanted := func(i int) int { return 1 + 13*i }
	for i := range sweeps {
		sweeps[i] = Sweep{Codes: m.Snapshot(), Probe: exactProbe(codes[i])}
		if i%2 == 0 {
			sweeps[i].Codes = m.Snapshot().Without(codes[9*i].ID)
		}
		want[i] = min(wanted(i), sweeps[i].Codes.Len())
	}
	for range 3 { // The later rounds find the squares built.
		got := make([]int, len(sweeps))
		err := run(t.Context(), sweeps, func(i int, _ Found) bool {
			got[i]++
			return got[i] < wanted(i)
		})
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("the sweeps found %v codes, want %v: %v", got, want, err)
		}
	}
}

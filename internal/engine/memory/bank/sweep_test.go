package bank

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// sweepAt returns what a probe finds at each floor, all end to end.
func sweepAt[T float32 | float64](
	t *testing.T, run func(context.Context, []Sweep[T]) error, codes *Snapshot, probe pattern.Probe, floors ...float64,
) [][]float64 {
	t.Helper()
	all := make([][]float64, len(floors))
	sweeps := make([]Sweep[T], len(floors))
	for i, floor := range floors {
		sweeps[i] = Sweep[T]{Codes: codes, Probe: probe, Floor: floor, Take: func(found []T) bool {
			for _, value := range found {
				all[i] = append(all[i], float64(value))
			}
			return true
		}}
	}
	if err := run(t.Context(), sweeps); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestSweepsThatReadTogetherKeepTheirOwnCodesAndEnds(t *testing.T) {
	const count, length = 9000, 128
	shape := analogueShape(length)
	codes := draw(uniformSource(seeded(1), shape), count)
	m := newModel(t, shape, codes)
	var snapshots []*Snapshot
	for i := range boundedProbes + 5 {
		m.delete(t, []string{codes[i].ID, codes[count-1-i].ID})
		m.upsert(t, codes[i:][:1])
		snapshots = append(snapshots, m.Snapshot())
	}
	shared := m.Snapshot().shared
	probe := exactProbe(codes[0])
	t.Run("Variances", func(t *testing.T) { checkSweeps(t, Variances, &shared.variances, snapshots, probe, 1) })
	t.Run("InReach", func(t *testing.T) { checkSweeps(t, InReach, &shared.reaches, snapshots, probe, length) })
}

// checkSweeps sweeps each snapshot, first all in one call and then each in its own. A
// sweep finds so many numbers for a code. Every third wants no more once it has some.
func checkSweeps[T float32 | float64](
	t *testing.T, run func(context.Context, []Sweep[T]) error, queue *scanQueue[Sweep[T]],
	snapshots []*Snapshot, probe pattern.Probe, perCode int,
) {
	got := make([]int, len(snapshots))
	want := make([]int, len(snapshots))
	sweeps := make([]Sweep[T], len(snapshots))
	for i, codes := range snapshots {
		sweeps[i] = Sweep[T]{Codes: codes, Probe: probe, Take: func(found []T) bool {
			got[i] += len(found)
			return true
		}}
		want[i] = perCode * codes.Len()
		if i%3 == 0 {
			sweeps[i].Take = func([]T) bool {
				got[i]++
				return false
			}
			want[i] = 1
		}
	}
	if err := run(t.Context(), sweeps); err != nil || !slices.Equal(got, want) {
		t.Errorf("in one call, the sweeps found %v, want %v: %v", got, want, err)
	}

	clear(got)
	occupy(queue)
	var calls sync.WaitGroup
	for i := range sweeps {
		calls.Go(func() { _ = run(t.Context(), sweeps[i:][:1]) })
	}
	awaitWaiting(queue, len(sweeps))
	queue.leave()
	calls.Wait()
	if !slices.Equal(got, want) {
		t.Errorf("in a queue, the sweeps found %v, want %v", got, want)
	}
}

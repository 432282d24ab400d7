package parallel_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/engram/engram/internal/engine/parallel"
)

func TestEachTaskRunsOnceOnAFreeWorker(t *testing.T) {
	runs, working := make([]int, 10_000), make([]atomic.Bool, parallel.MaxCores())
	err := parallel.Do(t.Context(), len(runs), func(worker, task int) {
		if working[worker].Swap(true) {
			t.Errorf("worker %d has two tasks at once", worker)
		}
		runs[task]++
		working[worker].Store(false)
	})
	if err != nil || slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		t.Errorf("tasks ran %d to %d times, error %v", slices.Min(runs), slices.Max(runs), err)
	}
}

func TestNoTaskStartsAfterCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var ran atomic.Int64
	err := parallel.Do(ctx, 10_000, func(int, int) { ran.Add(1); cancel() })
	if !errors.Is(err, context.Canceled) || ran.Load() > int64(parallel.Cores()) {
		t.Errorf("%d tasks ran, error %v", ran.Load(), err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	_ = parallel.Do(t.Context(), 100, func(int, int) { panic("broken") })
}

// Package parallel shares the processor's cores among big computations.
//
// A computation always runs on its caller's goroutine and borrows the cores
// that are idle, so one big job uses them all and many do not crowd each other.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

var busy atomic.Int64 // goroutines now working for some Do

// Do calls run once for each task in [0, tasks) and waits for the calls to
// end. Calls that overlap in time have different workers, in [0, MaxCores()).
// Once ctx is done no task is started, and Do returns ctx's error.
func Do(ctx context.Context, tasks int, run func(worker, task int)) error {
	j := job{ctx: ctx, tasks: tasks, run: run}
	busy.Add(1)
	defer busy.Add(-1)

	var helpers sync.WaitGroup
	for worker := 1; worker < min(Cores(), tasks) && borrow(); worker++ {
		helpers.Go(func() { j.help(worker) })
		// The scheduler keeps the newest goroutine for its parent's core, and
		// an idle core sleeps some 60 µs before it takes that one.
		go func() {}()
	}
	for j.step(0) {
		continue
	}
	helpers.Wait()
	if cause := j.panicked.Load(); cause != nil {
		panic(*cause)
	}
	return ctx.Err()
}

type job struct {
	ctx      context.Context
	tasks    int
	run      func(worker, task int)
	next     atomic.Int64
	panicked atomic.Pointer[any]
}

// step runs the next task, and reports whether there was one.
func (j *job) step(worker int) bool {
	task := int(j.next.Add(1) - 1)
	if task >= j.tasks || j.ctx.Err() != nil {
		return false
	}
	j.run(worker, task)
	return true
}

// help works on a borrowed core until another computation needs it. A panic
// goes to the caller of Do, where it costs a request and not the process.
func (j *job) help(worker int) {
	defer func() {
		busy.Add(-1)
		if cause := recover(); cause != nil {
			j.panicked.Store(&cause)
		}
	}()
	for busy.Load() <= cores.Load() && j.step(worker) {
		continue
	}
}

func borrow() bool {
	if busy.Add(1) <= cores.Load() {
		return true
	}
	busy.Add(-1)
	return false
}

package search

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
)

// An index is quick only above some floor, and a search for the best few has none until it
// has met them. So if a bank's recent searches have ended at such floors, the next guesses
// one. A task that finds enough codes above its guess has found the best. Any other goes again.

const (
	// A guess is worth making if it cuts a search's cost to this share.
	guessedShare = 0.4
	// guessMargin is how much farther from a perfect score a guess lies than the floors that it follows.
	guessMargin = 0.1
	// So many of a group's tasks stand for all, when it is seen what an index would have saved.
	examinedTasks = 8
	// An index is built once it would have saved this share of its cost: a few such searches are a sure sign of more.
	buildEagerness = 1.0 / 8
)

// finalFloors remembers how a bank's searches ended, by the size of what they wanted.
type finalFloors struct {
	mu     sync.Mutex
	bySize [12]recentFloors
}

type recentFloors struct {
	floors [32]float64 // or NaN, where a guess would not have paid
	count  int
}

func (f *finalFloors) of(limits measure.Limits) *recentFloors {
	if limits.BestOnly {
		return &f.bySize[0]
	}
	return &f.bySize[min(bits.Len(uint(limits.TopK)), len(f.bySize)-1)]
}

func (f *finalFloors) add(limits measure.Limits, floor float64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	recent := f.of(limits)
	recent.floors[recent.count%len(recent.floors)] = floor
	recent.count++
}

// paying returns the recent floors at which a guess would have paid, in ascending order,
// if they are at least half. It reports false if no search has been seen.
func (f *finalFloors) paying(limits measure.Limits) (floors []float64, seen bool) {
	f.mu.Lock()
	recent := *f.of(limits)
	f.mu.Unlock()
	count := min(recent.count, len(recent.floors))
	for _, floor := range recent.floors[:count] {
		if !math.IsNaN(floor) {
			floors = append(floors, floor)
		}
	}
	if 2*len(floors) < count {
		return nil, true
	}
	slices.Sort(floors)
	return floors, count > 0
}

// runWithGuesses is run for tasks that have the same codes and limits.
func runWithGuesses(ctx context.Context, tasks []*task, borrowCores bool) {
	codes := tasks[0].codes
	if !hasBigSegment(codes) {
		pass(ctx, tasks, borrowCores)
		return
	}
	floors, seen := bank.Shared[finalFloors](codes).paying(tasks[0].limits)
	if !seen && len(tasks) > examinedTasks && Indexed(codes) {
		// A few tasks show what the others should guess.
		runWithGuesses(ctx, tasks[:examinedTasks], borrowCores)
		tasks = tasks[examinedTasks:]
		floors, _ = bank.Shared[finalFloors](codes).paying(tasks[0].limits)
	}
	rest := tasks
	for _, guess := range guessesFrom(floors, tasks[0], len(tasks)) {
		rest = tryGuesses(ctx, rest, slices.Repeat([]float64{guess}, len(rest)), borrowCores)
	}
	if guesses := sampledFloors(ctx, rest); guesses != nil {
		rest = tryGuesses(ctx, rest, guesses, borrowCores)
	}
	if len(rest) > 0 {
		run(ctx, rest, borrowCores)
	}
	if ctx.Err() == nil {
		examine(tasks)
	}
}

// hasBigSegment reports whether a search of the codes takes long enough to be worth any forethought.
func hasBigSegment(codes *bank.Snapshot) bool {
	return codes.Positions() >= measure.MinIndexedCodes || SharesScans(codes, 1)
}

// guessesFrom returns the floors to try in turn: one that nearly all recent searches
// reached, and before it one that half did, if that is far cheaper.
func guessesFrom(floors []float64, t *task, company int) (guesses []float64) {
	if len(floors) == 0 {
		return nil
	}
	lowered := func(floor float64) float64 { return floor - guessMargin*(1-floor) - measure.Resolution }
	bold := lowered(floors[len(floors)/2])
	safe := lowered(floors[0])
	p := newPlanner(t.codes)
	defer p.release()
	safeCost := p.estimate(t, safe, company)
	if bold > safe && p.estimate(t, bold, company) < guessedShare*safeCost {
		guesses = append(guesses, bold)
	}
	if safeCost < 2*guessedShare*p.estimate(t, t.Best.Floor(), company) {
		guesses = append(guesses, safe)
	}
	return guesses
}

// tryGuesses returns the tasks that found too few codes above their guesses, ready to go again.
func tryGuesses(ctx context.Context, tasks []*task, guesses []float64, borrowCores bool) (rest []*task) {
	if len(tasks) == 0 {
		return nil
	}
	for i, t := range tasks {
		t.Best.Raise(guesses[i])
	}
	run(ctx, tasks, borrowCores)
	for _, t := range tasks {
		if !t.Best.Satisfied() {
			t.Best.Reset(t.limits)
			rest = append(rest, t)
		}
	}
	return rest
}

// examine learns from some finished tasks what indexes would pay, and what to guess next time.
func examine(tasks []*task) {
	p := newPlanner(tasks[0].codes)
	defer p.release()
	examined := min(len(tasks), examinedTasks)
	for i := range examined {
		t := tasks[i*len(tasks)/examined]
		t.Best.Sorted()
		p.missingIndexes(t, len(tasks), func(m measure.Indexed, in *bank.Part, repaid float64) {
			m.Earn(t.codes, in, repaid*float64(len(tasks))/float64(examined)/buildEagerness)
		})
		floor := t.Best.Floor()
		if p.estimate(t, floor, len(tasks)) >= guessedShare*p.estimate(t, t.limits.Floor(), len(tasks)) {
			floor = math.NaN()
		}
		bank.Shared[finalFloors](t.codes).add(t.limits, floor)
	}
}

package mih

import (
	"context"
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	maxJoinChunks  = 256
	maxJoinKeyBits = 22
	joinTaskCodes  = 1 << 12
	// maxReported is the most pairs that are passed on at once.
	maxReported = 1 << 10
)

// ForJoin returns the geometry that would join some codes at the least cost, and that
// cost, which is infinite if none serves the radius. The codes lie end to end.
func ForJoin(rows []uint64, length, radius int, costOf func(Steps) float64) (best Geometry, least float64) {
	g := ForIndex(len(rows)/pattern.Words(length), length)
	g.measureCrowding(rows)
	g.longTests = true
	least = math.Inf(1)
	for g.chunks = max(2, radius/maxQuota+1); g.chunks <= min(maxJoinChunks, max(2, radius+1)); g.chunks++ {
		g.width = min(length/g.chunks, maxJoinKeyBits)
		for g.keyBits = 1; g.keyBits <= min(g.width, bits.Len(uint(g.codes))+2); g.keyBits++ {
			if cost := costOf(g.JoinSteps(radius)); cost < least {
				best = g
				least = cost
			}
		}
	}
	return best, least
}

// JoinSteps returns those of a join, in which each code looks up only the later ones.
func (g *Geometry) JoinSteps(radius int) Steps {
	each := g.LookupSteps(radius)
	half := float64(g.codes) / 2
	steps := g.BuildSteps()
	steps.Buckets = half * each.Buckets
	steps.Entries = half * each.Entries
	steps.Candidates = half * each.Candidates
	return steps
}

// JoinBytes returns the memory of a join, which has one table at a time.
func (g *Geometry) JoinBytes() int64 { return g.tableBytes(1) }

// Pair is two codes, by their numbers, and their distance.
type Pair struct {
	A, B     uint32
	Distance int
}

// Join reports each pair of codes within the radius once, unless ctx ends. It holds
// each bucket against those with a near and greater key, so it works in the cache.
//
// Calls of report may overlap. Each says what share of the work has been done since
// the last, and its pairs last until it returns.
func (g Geometry) Join(ctx context.Context, rows []uint64, radius int, report func(pairs []Pair, share float64)) {
	table := newTables(g, rows, 1)
	var allowances []allowance
	for chunk := 0; chunk < g.chunks && ctx.Err() == nil; chunk++ {
		allowances = append(allowances, table.allowance(chunk, radius))
		if allowances[chunk].inKey < 0 {
			report(nil, 1/float64(g.chunks))
			continue
		}
		table.fill(0, chunk)
		_ = parallel.Do(ctx, flat.CeilDiv(g.codes, joinTaskCodes), func(_, task int) { // The caller sees that ctx has ended.
			from := task * joinTaskCodes
			to := min(from+joinTaskCodes, g.codes)
			t := joinTask{tables: &table, chunk: chunk, radius: radius, allowances: allowances, report: report}
			t.run(ctx, uint32(from), uint32(to))
			report(t.found, float64(to-from)/float64(g.codes*g.chunks))
		})
	}
}

// joinTask holds some entries of a chunk's table against the later ones.
type joinTask struct {
	*tables
	chunk, radius int
	allowances    []allowance // of each chunk
	report        func(pairs []Pair, share float64)

	difference pattern.Bits
	runs       []simd.Run
	sifted     []simd.Sifted
	found      []Pair
}

func (t *joinTask) run(ctx context.Context, from, to uint32) {
	t.difference = pattern.NewBits(t.length)
	numberMask := t.numberMask()
	key, _ := t.split(t.row(int(t.entries[from]&numberMask)), t.chunk)
	for entry := from; entry < to; entry++ {
		for t.starts[key+1] <= entry {
			key++
		}
		if entry == from || entry == t.starts[key] {
			t.chooseRuns(key)
		}
		t.runs[0].Start = entry + 1
		if len(t.runs) == 1 && t.runs[0].Start == t.runs[0].End {
			continue
		}
		for i := range t.runs {
			t.runs[i].Pattern = t.tests[entry]
		}
		t.sifted = simd.Sift(t.sifted, t.tests, t.runs, t.tested)
		for _, s := range t.sifted {
			for ; s.Passed != 0; s.Passed &= s.Passed - 1 {
				t.verify(t.entries[entry]&numberMask, t.entries[s.First+uint32(bits.TrailingZeros32(s.Passed))]&numberMask)
			}
		}
		if len(t.sifted) > 64 && ctx.Err() != nil {
			return
		}
	}
}

// chooseRuns lists a key's own bucket, and then the near ones with a greater key.
func (t *joinTask) chooseRuns(key uint32) {
	allowed := t.allowances[t.chunk]
	t.runs = t.runs[:0]
	for _, flip := range t.flips[allowed.inKey] {
		if other := key ^ flip; other >= key && t.starts[other] < t.starts[other+1] {
			errors := allowed.inBoth - bits.OnesCount32(flip)
			t.runs = append(t.runs, simd.Run{Start: t.starts[other], End: t.starts[other+1], Errors: uint32(errors)})
		}
	}
}

// verify passes on two codes if they are near, and no earlier chunk has found them.
func (t *joinTask) verify(a, b uint32) {
	distance := 0
	other := t.row(int(b))
	for w, word := range t.row(int(a)) {
		t.difference[w] = word ^ other[w]
		distance += bits.OnesCount64(t.difference[w])
	}
	if distance > t.radius || t.foundEarlier() {
		return
	}
	t.found = append(t.found, Pair{A: min(a, b), B: max(a, b), Distance: distance})
	if len(t.found) == maxReported {
		t.report(t.found, 0)
		t.found = t.found[:0]
	}
}

// foundEarlier applies each earlier chunk's tests to the positions in which two codes differ.
func (t *joinTask) foundEarlier() bool {
	for chunk, allowed := range t.allowances[:t.chunk] {
		key, rest := t.split(t.difference, chunk)
		inKey := bits.OnesCount32(key)
		if inKey <= allowed.inKey && inKey+bits.OnesCount32(rest&t.tested) <= allowed.inBoth {
			return true
		}
	}
	return false
}

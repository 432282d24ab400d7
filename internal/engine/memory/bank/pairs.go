package bank

import (
	"context"
	"math"
	"slices"
	"sort"
	"sync"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/ram"
)

// Pair is two codes that lie near each other. A is the lesser id.
type Pair struct {
	A, B        string
	Correlation float64
	Distance    int
}

// Progress is told, now and then, what share of the search for pairs is done.
type Progress func(done float64) error

// reportedPairs is the most pairs that are passed on at once.
const reportedPairs = 1 << 10

// Pairs reports each pair of codes within the query's bounds once, in no order,
// whatever its TopK. It calls one function at a time, and stops at their first
// error. A list of pairs lasts until report returns.
func (s *Snapshot) Pairs(ctx context.Context, q Query, progress Progress, report func([]Pair) error) error {
	p, err := newPairing(ctx, s, q, progress)
	if err != nil {
		return err
	}
	pairs := make([]Pair, 0, reportedPairs)
	// add pairs a code with another and all the twins that follow that.
	add := func(l link) error {
		for a := p.id(l.a); l.b != noTwin; l.b = p.nextTwin[l.b] {
			b := p.id(l.b)
			pairs = append(pairs, Pair{A: min(a, b), B: max(a, b), Correlation: l.correlation, Distance: l.distance})
			if len(pairs) < cap(pairs) {
				continue
			}
			if err := report(pairs); err != nil {
				return err
			}
			pairs = pairs[:0]
		}
		return ctx.Err()
	}
	for code, twin := range p.nextTwin {
		if twin == noTwin {
			continue
		}
		if err := add(link{a: uint32(code), b: twin, correlation: 1}); err != nil {
			return err
		}
	}
	err = p.findLinks(ctx, func(l link) (err error) {
		for ; l.a != noTwin && err == nil; l.a = p.nextTwin[l.a] {
			err = add(l)
		}
		return err
	})
	if err != nil || len(pairs) == 0 {
		return err
	}
	return report(pairs)
}

// PairsCost is a rough guess at the least time that one core takes to find the pairs.
func (s *Snapshot) PairsCost() time.Duration {
	const perJoinedCode = 2_000 // nanoseconds
	return time.Duration(min(s.pairScanCost(), perJoinedCode*float64(s.count)))
}

// Rough costs of comparing every two codes, in nanoseconds on the scale of a join's.
const (
	pairProbeCost = 1_000  // for each code, to make a probe of it
	pairBitCost   = 0.0007 // for each position of each pair
	pairValueCost = 0.004  // the same, for analogue codes
)

// pairScanCost is about how many nanoseconds it takes to compare every two codes.
func (s *Snapshot) pairScanCost() float64 {
	return float64(s.count) * (pairProbeCost + s.probeScanCost()/2)
}

// probeScanCost is about how many nanoseconds it takes to compare one of a group of probes with every code.
func (s *Snapshot) probeScanCost() float64 {
	perPosition := pairBitCost
	if s.shape.Kind == pattern.Analogue {
		perPosition = pairValueCost
	}
	return perPosition * float64(max(s.shape.Length, 64)) * float64(s.count)
}

// link is a pair by the codes' numbers. A code's number is its position plus
// the sizes of the segments before its own.
type link struct {
	a, b        uint32
	correlation float64
	distance    int
}

const noTwin = math.MaxUint32

// pairing is one search for pairs. Codes with the same pattern are twins, and
// only the first of them is searched, so a crowd of copies costs next to nothing.
type pairing struct {
	distinct *Snapshot // the first of each set of twins, in the same parts
	query    Query
	firsts   []int    // the number of each part's position 0
	nextTwin []uint32 // by number
	// sets has what is connected so far, if only clusters are wanted.
	sets forest

	mu       sync.Mutex
	progress Progress
	visit    func(link) error
	done     float64
	fail     context.CancelCauseFunc
}

func newPairing(ctx context.Context, s *Snapshot, q Query, progress Progress) (*pairing, error) {
	const perPosition, perCode, perCore = 5, 16, 1 << 20
	if err := ram.Reserve(ctx, int64(perPosition*s.positions()+perCode*s.count+perCore*parallel.Cores())); err != nil {
		return nil, err
	}
	p := &pairing{distinct: s.view(), query: q, progress: progress}
	p.query.TopK = math.MaxInt32
	p.distinct.count = s.count
	p.nextTwin = slices.Repeat([]uint32{noTwin}, s.positions())
	first := 0
	for _, original := range s.parts {
		p.firsts = append(p.firsts, first)
		first += original.count
		original.live = original.splitMask(slices.Concat(original.live...))
		p.distinct.parts = append(p.distinct.parts, original)
	}
	p.setTwinsAside()
	return p, ctx.Err()
}

func (p *pairing) locate(number uint32) (*part, int) {
	i := sort.SearchInts(p.firsts, int(number)+1) - 1
	return &p.distinct.parts[i], int(number) - p.firsts[i]
}

func (p *pairing) id(number uint32) string {
	part, position := p.locate(number)
	return part.ids.text(position)
}

// eachCode visits the distinct codes in order of number. Each lasts until the next.
func (p *pairing) eachCode(visit func(number uint32, code *Code)) {
	var code Code
	for i := range p.distinct.parts {
		for c := (cursor{part: &p.distinct.parts[i]}); c.seek(c.position); c.position++ {
			c.read(&code)
			visit(uint32(p.firsts[i]+c.position), &code)
		}
	}
}

// setTwinsAside sorts the codes by a hash of their patterns, and compares those with the same.
func (p *pairing) setTwinsAside() {
	keys := make([]uint64, 0, p.distinct.count)
	p.eachCode(func(number uint32, code *Code) {
		hash := xxhash.Sum64(bytesOf(code.Bits)) ^ xxhash.Sum64(bytesOf(code.Values))
		keys = append(keys, hash<<32|uint64(number))
	})
	sortKeys(keys, make([]uint64, len(keys)), 56)

	type original struct {
		code   Code
		number uint32
	}
	var originals []original // of the current hash
	for i, key := range keys {
		if i == 0 || key>>32 != keys[i-1]>>32 {
			originals = originals[:0]
			if i+1 == len(keys) || key>>32 != keys[i+1]>>32 {
				continue
			}
		}
		part, position := p.locate(uint32(key))
		code := part.code(position)
		same := slices.IndexFunc(originals, func(o original) bool { return o.code.samePattern(&code) })
		if same < 0 {
			originals = append(originals, original{code, uint32(key)})
			continue
		}
		first := originals[same].number
		p.nextTwin[uint32(key)] = p.nextTwin[first]
		p.nextTwin[first] = uint32(key)
		p.setAside(uint32(key))
	}
}

// setAside takes a code out of those that are searched.
func (p *pairing) setAside(number uint32) {
	part, position := p.locate(number)
	block, lane := part.locate(position)
	part.live[block].remove(lane)
	p.distinct.count--
}

func bytesOf[T uint64 | float64](words []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

// findLinks visits each near pair of distinct codes once, one at a time.
func (p *pairing) findLinks(ctx context.Context, visit func(link) error) error {
	ctx, p.fail = context.WithCancelCause(ctx)
	defer p.fail(nil)
	p.visit = visit
	j, err := p.newJoin(ctx)
	switch {
	case err != nil:
		return err
	case j != nil:
		j.run(ctx)
	default:
		p.scan(ctx)
	}
	return context.Cause(ctx)
}

// linkBuffer gathers one task's links, so that tasks seldom wait for each other.
type linkBuffer struct {
	*pairing
	links []link
}

func (b *linkBuffer) add(l link) {
	b.links = append(b.links, l)
	if len(b.links) == reportedPairs {
		b.flush(0)
	}
}

// flush passes the links on, and counts a share of the work as done.
func (b *linkBuffer) flush(share float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done += share
	err := b.progress(min(b.done, 1))
	for i := 0; i < len(b.links) && err == nil; i++ {
		err = b.visit(b.links[i])
	}
	b.links = b.links[:0]
	if err != nil {
		b.fail(err)
		b.progress = func(float64) error { return err } // so that nothing more is visited
	}
}

// groupSize is how many codes are made into probes at a time.
func (p *pairing) groupSize() int {
	return max(1, min(maxGroupProbes, maxGroupPositions/8/p.distinct.shape.Length))
}

// scan sends the codes, a group at a time, as probes to the codes after them.
func (p *pairing) scan(ctx context.Context) {
	s := p.distinct
	size := p.groupSize()
	total := float64(s.positions())
	for i := range s.parts {
		_ = parallel.Do(ctx, ceilDiv(s.parts[i].count, size), func(_, task int) { // findLinks reports ctx's error
			from, to := task*size, min((task+1)*size, s.parts[i].count)
			found := linkBuffer{pairing: p}
			p.scanGroup(ctx, i, from, to, &found)
			// The work on a group goes with the number of codes after it.
			before, after := total-float64(p.firsts[i]+from), total-float64(p.firsts[i]+to)
			found.flush((before*before - after*after) / (total * total))
		})
	}
}

func (p *pairing) scanGroup(ctx context.Context, which, from, to int, found *linkBuffer) {
	s := p.distinct
	var (
		probes  []pattern.Probe
		numbers []int
		code    Code
	)
	for c := (cursor{part: &s.parts[which], position: from}); c.seekBefore(c.position, to); c.position++ {
		c.read(&code)
		probes = append(probes, code.Probe())
		numbers = append(numbers, p.firsts[which]+c.position)
	}
	if len(probes) == 0 {
		return
	}
	w := newWorker(s.newTasks(probes, p.query))
	defer w.release()
	first := 0 // of the part being visited
	for i, m := range w.matchers {
		m.results().sink = func(h Hit) {
			if other := first + h.position; other > numbers[i] {
				found.add(link{a: uint32(numbers[i]), b: uint32(other), correlation: h.Correlation, distance: h.Distance})
			}
		}
	}
	for i := which; i < len(s.parts); i++ {
		rest := span{segment: s.parts[i].segment, to: s.parts[i].blocks()}
		if i == which {
			rest.from, _ = s.parts[i].locate(from)
		}
		first = p.firsts[i]
		w.visit(ctx, rest)
	}
}

package mih

import (
	"context"
	"math/bits"
	"runtime"

	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	indexWidth     = 16
	maxIndexChunks = 32
	bucketBits     = 5 // A bucket of random codes has up to 1<<bucketBits of them.
	// Where codes differ in a smaller share of their positions, too many pass a short second test.
	crowded = 0.46
)

// ForIndex returns the geometry of an index of so many random codes.
func ForIndex(codes, length int) Geometry {
	return Geometry{
		codes:   codes,
		length:  length,
		chunks:  min(maxIndexChunks, length/indexWidth),
		width:   indexWidth,
		keyBits: min(max(1, bits.Len(uint(codes-1))-bucketBits), indexWidth),
		differ:  0.5,
	}
}

// FittedTo returns the geometry that suits the index's own codes, which lie end to end.
func (g Geometry) FittedTo(rows []uint64) Geometry {
	g.measureCrowding(rows)
	if g.differ < crowded && g.chunks >= 3 {
		g.longTests = true
		g.keyBits = min(g.keyBits+1, indexWidth)
	}
	// A probe is a damaged code, which has come some way from the others towards being random.
	g.differ += (0.5 - g.differ) / 4
	return g
}

// IndexBytes returns the memory of the index's tables.
func (g *Geometry) IndexBytes() int64 { return g.tableBytes(g.chunks) }

// Index has a table for every chunk.
type Index struct{ tables }

// NewIndex indexes some codes, which lie end to end. It keeps the rows.
func NewIndex(g Geometry, rows []uint64) *Index {
	x := &Index{newTables(g, rows, g.chunks)}
	_ = parallel.Do(context.Background(), g.chunks, func(_, chunk int) { x.fill(chunk, chunk) }) // This context never ends.
	return x
}

// Row returns the code with a number.
func (x *Index) Row(number int) pattern.Bits { return x.row(number) }

// Lookup searches an index. Each of its steps is a short loop over all that
// the one before found, so that the cache misses overlap. It is for one goroutine at a time.
type Lookup struct {
	buckets []simd.Run
	sifted  []simd.Sifted
	numbers []uint32
	listed  bitset.Set // empty between lookups
}

// Candidates returns the numbers of some codes, each once, among which are all those within
// radius of the probe. It gives up, and reports false, rather than return more than most.
func (l *Lookup) Candidates(x *Index, probe pattern.Bits, radius, most int) (numbers []uint32, ok bool) {
	const entriesPerCandidate = 100 // that take as long to test
	l.chooseBuckets(x, probe, radius)
	if l.open(x) > entriesPerCandidate*most || l.sift(x) > most {
		return nil, false
	}
	l.list(x)
	var fetched uint64
	for _, number := range l.numbers {
		fetched += x.rows[int(number)*len(probe)]
	}
	runtime.KeepAlive(fetched)
	return l.numbers, true
}

// chooseBuckets lists the buckets that pass the first test. Each one's Start is its key for now.
func (l *Lookup) chooseBuckets(x *Index, probe pattern.Bits, radius int) {
	l.buckets = l.buckets[:0]
	for chunk := range x.chunks {
		allowed := x.allowance(chunk, radius)
		if allowed.inKey < 0 {
			continue
		}
		key, rest := x.split(probe, chunk)
		key |= uint32(chunk) << x.keyBits
		for _, flip := range x.flips[allowed.inKey] {
			errors := allowed.inBoth - bits.OnesCount32(flip)
			l.buckets = append(l.buckets, simd.Run{Start: key ^ flip, Pattern: rest, Errors: uint32(errors)})
		}
	}
}

// open finds the buckets' entries, and counts them.
func (l *Lookup) open(x *Index) (entries int) {
	for i := range l.buckets {
		b := &l.buckets[i]
		b.Start, b.End = x.starts[b.Start], x.starts[b.Start+1]
		entries += int(b.End - b.Start)
	}
	return entries
}

// sift finds the entries that pass the second test, and counts them.
func (l *Lookup) sift(x *Index) (passed int) {
	l.sifted = simd.Sift(l.sifted, x.tests, l.buckets, x.tested)
	for _, s := range l.sifted {
		passed += bits.OnesCount32(s.Passed)
	}
	return passed
}

// list gathers their numbers, each once.
func (l *Lookup) list(x *Index) {
	l.numbers = l.numbers[:0]
	l.listed = flat.Resize(l.listed, flat.CeilDiv(x.codes, 64))
	for _, s := range l.sifted {
		for ; s.Passed != 0; s.Passed &= s.Passed - 1 {
			l.numbers = append(l.numbers, s.First+uint32(bits.TrailingZeros32(s.Passed)))
		}
	}
	// In a loop of their own, these reads do not wait for each other.
	numberMask := x.numberMask()
	for i, entry := range l.numbers {
		l.numbers[i] = x.entries[entry] & numberMask
	}
	distinct := 0
	for _, number := range l.numbers {
		l.numbers[distinct] = number
		distinct += flat.Bit(!l.listed.Has(int(number)))
		l.listed.Add(int(number))
	}
	l.numbers = l.numbers[:distinct]
	for _, number := range l.numbers {
		l.listed.Remove(int(number))
	}
}

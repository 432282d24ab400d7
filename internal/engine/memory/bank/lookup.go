package bank

import (
	"math/bits"
	"runtime"
	"sync"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// lookup searches an index. Each of its steps is a short loop over all that
// the one before found, so that the cache misses overlap.
type lookup struct {
	buckets   []simd.Run
	sifted    []simd.Sifted
	positions []uint32
	listed    mask // empty between lookups
}

var lookups = sync.Pool{New: func() any { return new(lookup) }}

// within returns the positions of the codes within radius of probe. It gives up
// rather than cost more than the allowance, as it may where many codes are alike.
func (l *lookup) within(x *index, probe pattern.Bits, radius int, allowance float64) (positions []uint32, ok bool) {
	if x.lookupCost(radius) >= allowance {
		return nil, false
	}
	l.chooseBuckets(x, probe, radius)
	if float64(l.open(x))*entryCost > allowance {
		return nil, false
	}
	if float64(l.sift(x))*x.candidateCost() > allowance {
		return nil, false
	}
	l.list(x)
	return l.verify(x, probe, radius), true
}

// chooseBuckets lists the buckets that pass the first test.
func (l *lookup) chooseBuckets(x *index, probe pattern.Bits, radius int) {
	l.buckets = l.buckets[:0]
	covered, _ := x.secondTest()
	for chunk := range x.chunks {
		if quota := quotaOf(chunk, x.chunks, radius); quota > 0 {
			key, rest := x.split(probe, chunk)
			errors := quota - 1
			for later := 1; later < covered; later++ {
				errors += quotaOf(chunk+later, x.chunks, radius)
			}
			own := simd.Run{Start: uint32(chunk)<<x.keyBits | key, Pattern: rest, Errors: uint32(errors)}
			l.addBuckets(own, x.keyBits, quota-1)
		}
	}
}

// addBuckets adds b, whose Start is its key for now, and each bucket whose key
// differs from that in at most flips of its lowest bits.
func (l *lookup) addBuckets(b simd.Run, lowest, flips int) {
	l.buckets = append(l.buckets, b)
	if flips == 0 {
		return
	}
	for place := range lowest {
		other := simd.Run{Start: b.Start ^ 1<<place, Pattern: b.Pattern, Errors: b.Errors - 1}
		if flips == 1 {
			l.buckets = append(l.buckets, other)
		} else {
			l.addBuckets(other, place, flips-1)
		}
	}
}

// open finds the buckets' entries, and counts them.
func (l *lookup) open(x *index) (entries int) {
	for i := range l.buckets {
		b := &l.buckets[i]
		b.Start, b.End = x.starts[b.Start], x.starts[b.Start+1]
		entries += int(b.End - b.Start)
	}
	return entries
}

// sift finds the entries that pass the second test, and counts them.
func (l *lookup) sift(x *index) (passed int) {
	_, tested := x.secondTest()
	l.sifted = simd.Sift(l.sifted, x.tests, l.buckets, tested)
	for _, s := range l.sifted {
		passed += bits.OnesCount32(s.Passed)
	}
	return passed
}

// list gathers their positions, each once.
func (l *lookup) list(x *index) {
	l.positions = l.positions[:0]
	l.listed = resize(l.listed, ceilDiv(x.codes, 64))
	for _, s := range l.sifted {
		for ; s.Passed != 0; s.Passed &= s.Passed - 1 {
			l.positions = append(l.positions, x.entries[int(s.First)+bits.TrailingZeros32(s.Passed)]&x.positionMask())
		}
	}
	distinct := 0
	for _, position := range l.positions {
		l.positions[distinct] = position
		distinct += bit(!l.listed.has(int(position)))
		l.listed.add(int(position))
	}
	l.positions = l.positions[:distinct]
	for _, position := range l.positions {
		l.listed.remove(int(position))
	}
}

// verify keeps the positions of the codes that are within radius.
func (l *lookup) verify(x *index, probe pattern.Bits, radius int) []uint32 {
	var fetched uint64
	for _, position := range l.positions {
		fetched += x.rows[int(position)*len(probe)]
	}
	runtime.KeepAlive(fetched)
	kept := l.positions[:0]
	for _, position := range l.positions {
		if probe.Distance(x.row(int(position))) <= radius {
			kept = append(kept, position)
		}
	}
	return kept
}

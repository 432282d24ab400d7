package bank

import (
	"context"
	"math/bits"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/pattern"
)

const (
	chunkBits  = 16
	maxChunks  = 32
	bucketBits = 5 // a bucket of random codes has up to 1<<bucketBits of them
)

// index finds a segment's codes within a small distance of a probe, by
// multi-index hashing (Norouzi, Punjani and Fleet) with a second test.
//
// The first positions form a ring of chunks. Share radius + 1 among them as
// quotas. A code within the radius has fewer errors than the quotas' total, so
// somewhere on the ring are a chunk with fewer errors than its quota and a next
// chunk such that the two have fewer than theirs. Each chunk has a table whose
// buckets apply the first test, and whose entries apply the second.
type index struct {
	geometry
	rows   []uint64
	tables []chunkTable
}

// geometry is the shape of a segment's index.
type geometry struct {
	codes, length, chunks int
	keyBits, positionBits int
}

type chunkTable struct {
	starts  []uint32 // of the bucket of each key, and the end of the last
	entries []uint32 // the bits that follow the key, and then a position
}

func geometryOf(s *segment) geometry {
	positionBits := bits.Len(uint(s.count - 1))
	return geometry{
		codes: s.count, length: s.shape.Length, chunks: min(maxChunks, s.shape.Length/chunkBits),
		keyBits: positionBits - bucketBits, positionBits: positionBits,
	}
}

func (g *geometry) bytes() int64 {
	return int64(g.codes)*int64(8*pattern.Words(g.length)) + int64(g.chunks)*4*int64(g.codes+1<<g.keyBits+1)
}

// split returns a row's key in a chunk's table, and the top of its entry.
func (g *geometry) split(row pattern.Bits, chunk int) (key, rest uint32) {
	next := chunk + 1
	if next == g.chunks {
		next = 0
	}
	pair := uint32(row[chunk>>2]>>(48-chunk&3*16))<<16 | uint32(uint16(row[next>>2]>>(48-next&3*16)))
	return pair >> ((32 - g.keyBits) & 31), pair << (g.keyBits & 31) &^ (1<<(g.positionBits&31) - 1)
}

// quota returns a chunk's share of radius + 1. Chunk may be one past the last.
func (g *geometry) quota(chunk, radius int) int {
	return (radius+1)*(chunk+1)/g.chunks - (radius+1)*chunk/g.chunks
}

func newIndex(s *segment) *index {
	x := &index{geometry: geometryOf(s)}
	words := pattern.Words(x.length)
	x.rows, x.tables = make([]uint64, ceilDiv(x.codes, 64)*64*words), make([]chunkTable, x.chunks)
	for first := 0; first < x.codes; first += 64 {
		block, i := s.locate(first)
		s.planes[block].rows(x.rows[first*words:], i/64)
	}
	_ = parallel.Do(context.Background(), x.chunks, func(_, chunk int) { x.tables[chunk] = x.newTable(chunk) })
	return x
}

func (x *index) newTable(chunk int) chunkTable {
	t := chunkTable{starts: make([]uint32, 1<<x.keyBits+1), entries: make([]uint32, x.codes)}
	next := t.starts[1:] // filling a bucket moves its start to the next one's
	for position := range x.codes {
		key, _ := x.split(x.row(position), chunk)
		next[key]++
	}
	startsFromCounts(next)
	for position := range x.codes {
		key, rest := x.split(x.row(position), chunk)
		t.entries[next[key]] = rest | uint32(position)
		next[key]++
	}
	return t
}

func (x *index) row(position int) pattern.Bits {
	return record(x.rows, int(uint(x.length+63)/64), position)
}

// lookup is the scratch memory of a search through an index.
type lookup struct {
	buckets   []bucket
	positions []uint32
	touched   uint32
}

type bucket struct {
	chunk      int32
	errors     int32 // that an entry may still have
	key, rest  uint32
	start, end uint32
}

// within returns the positions of the codes within radius of probe, some of
// them more than once. It gives up if a scan would be quicker, as it is where
// many codes are alike.
//
// Each step is a short loop over all that the last found, so that the cache
// misses overlap.
func (x *index) within(l *lookup, probe pattern.Bits, radius int) (positions []uint32, ok bool) {
	if x.saving(radius) <= 0 {
		return nil, false
	}
	l.buckets = l.buckets[:0]
	for chunk := range x.chunks {
		if quota := x.quota(chunk, radius); quota > 0 {
			b := bucket{chunk: int32(chunk), errors: int32(quota + x.quota(chunk+1, radius) - 1)}
			b.key, b.rest = x.split(probe, chunk)
			l.addBuckets(b, x.keyBits, quota-1)
		}
	}
	if float64(l.open(x))*entryCost > x.scanCost() {
		return nil, false
	}
	l.sift(x)
	if float64(len(l.positions))*candidateCost > x.scanCost() {
		return nil, false
	}
	kept := 0
	for _, position := range l.positions {
		if probe.Distance(x.row(int(position))) <= radius {
			l.positions[kept] = position
			kept++
		}
	}
	return l.positions[:kept], true
}

// addBuckets adds b, and each bucket whose key differs from b's in at most
// flips of its lowest bits.
func (l *lookup) addBuckets(b bucket, lowest, flips int) {
	l.buckets = append(l.buckets, b)
	if flips == 0 {
		return
	}
	b.errors--
	for bit := range lowest {
		other := b
		other.key ^= 1 << bit
		l.addBuckets(other, bit, flips-1)
	}
}

// open finds the buckets' entries, and counts them.
func (l *lookup) open(x *index) (entries int) {
	for i := range l.buckets {
		b := &l.buckets[i]
		starts := x.tables[b.chunk].starts
		b.start, b.end = starts[b.key], starts[b.key+1]
		entries += int(b.end - b.start)
	}
	return entries
}

// sift keeps the positions of the entries that pass the second test.
func (l *lookup) sift(x *index) {
	var touched uint32
	for i := range l.buckets {
		b := &l.buckets[i]
		entries := x.tables[b.chunk].entries
		last := uint32(len(entries) - 1)
		touched += entries[min(b.start, last)] + entries[min(b.start+16, last)] + entries[min(b.end, last)]
	}
	l.touched = touched
	l.positions = l.positions[:0]
	for _, b := range l.buckets {
		for _, entry := range x.tables[b.chunk].entries[b.start:b.end] {
			if bits.OnesCount32((entry^b.rest)>>(x.positionBits&31)) <= int(b.errors) {
				l.positions = append(l.positions, entry&(1<<(x.positionBits&31)-1))
			}
		}
	}
}

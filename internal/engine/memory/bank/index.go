package bank

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/simd"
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
//
// The same holds for the first three chunks from that place. Where codes crowd
// into few buckets, too many pass the second test, and so it covers three.
type index struct {
	geometry
	rows []uint64
	// These hold the chunks' tables one after another.
	starts  []uint32 // of the bucket of each key, and the end of the last
	entries []uint32 // the bits that follow the key, and then a position
	tests   []uint32 // the entries, or if the tests are long more bits for each
}

// geometry is the shape of a segment's index.
type geometry struct {
	codes, length, chunks int
	keyBits, positionBits int
	longTests             bool
}

func geometryOf(s *segment) geometry {
	positionBits := bits.Len(uint(s.count - 1))
	return geometry{
		codes: s.count, length: s.shape.Length, chunks: min(maxChunks, s.shape.Length/chunkBits),
		keyBits: positionBits - bucketBits, positionBits: positionBits,
	}
}

// forCrowds returns the geometry with long tests, and twice the buckets.
func (g *geometry) forCrowds() geometry {
	long := *g
	long.longTests = true
	long.keyBits = min(chunkBits, g.keyBits+1)
	return long
}

func (g *geometry) bytes() int64 {
	tables := int64(g.chunks) * 4 * int64(g.codes*(1+bit(g.longTests))+1<<g.keyBits)
	return int64(g.codes)*int64(8*pattern.Words(g.length)) + tables
}

// split returns a row's key in a chunk's table, and the bits that follow it on the ring.
func (g *geometry) split(row pattern.Bits, chunk int) (key, rest uint32) {
	var three uint64
	for range 3 {
		three = three<<chunkBits | uint64(uint16(row[chunk>>2]>>(48-chunk&3*chunkBits)))
		chunk++
		if chunk == g.chunks {
			chunk = 0
		}
	}
	return uint32(three >> ((48 - g.keyBits) & 63)), uint32(three >> ((16 - g.keyBits) & 63))
}

// secondTest returns how many chunks it covers, and which bits of an index's tests it takes.
func (g *geometry) secondTest() (chunks int, tested uint32) {
	if g.longTests {
		return 3, math.MaxUint32
	}
	return 2, ^g.positionMask()
}

// crowded reports whether a sample of the codes share keys several times as often as random ones.
func (g *geometry) crowded(s *segment) bool {
	const groups, sampled, often = 16, 16 * 64, 3
	words := pattern.Words(g.length)
	rows := make([]uint64, sampled*words)
	for group := range groups {
		block, i := s.locate(group * s.count / groups)
		s.planes[block].rows(rows[group*64*words:], i/64)
	}
	counts := make([]uint16, 1<<g.keyBits)
	pairs := 0
	for chunk := range g.chunks {
		clear(counts)
		for row := range slices.Chunk(rows, words) {
			key, _ := g.split(row, chunk)
			pairs += int(counts[key])
			counts[key]++
		}
	}
	return pairs > often*(g.chunks*sampled*sampled/2>>g.keyBits)
}

// quotaOf returns a chunk's share of radius + 1. Chunk may go on round the ring.
func quotaOf(chunk, chunks, radius int) int {
	return (radius+1)*(chunk+1)/chunks - (radius+1)*chunk/chunks
}

func newIndex(s *segment, g geometry) *index {
	x := &index{geometry: g}
	x.rows = s.unsliced()
	x.starts = make([]uint32, x.chunks<<x.keyBits+1)
	x.entries = make([]uint32, x.chunks*x.codes+simd.SiftStep)
	x.tests = x.entries
	if x.longTests {
		x.tests = make([]uint32, len(x.entries))
	}
	_ = parallel.Do(context.Background(), x.chunks, func(_, chunk int) { x.fillTable(chunk) })
	return x
}

func (x *index) fillTable(chunk int) {
	next := record(x.starts[1:], 1<<x.keyBits, chunk) // filling a bucket moves its start to the next one's
	for position := range x.codes {
		key, _ := x.split(x.row(position), chunk)
		next[key]++
	}
	startsFromCounts(next, uint32(chunk*x.codes))
	for position := range x.codes {
		key, rest := x.split(x.row(position), chunk)
		x.tests[next[key]] = rest
		x.entries[next[key]] = rest&^x.positionMask() | uint32(position)
		next[key]++
	}
}

func (g *geometry) positionMask() uint32 { return 1<<(g.positionBits&31) - 1 }

func (x *index) row(position int) pattern.Bits {
	return record(x.rows, int(uint(x.length+63)/64), position)
}

package bank

import (
	"context"
	"math/bits"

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
type index struct {
	geometry
	rows []uint64
	// These hold the chunks' tables one after another.
	starts  []uint32 // of the bucket of each key, and the end of the last
	entries []uint32 // the bits that follow the key, and then a position
}

// geometry is the shape of a segment's index.
type geometry struct {
	codes, length, chunks int
	keyBits, positionBits int
}

func geometryOf(s *segment) geometry {
	positionBits := bits.Len(uint(s.count - 1))
	return geometry{
		codes: s.count, length: s.shape.Length, chunks: min(maxChunks, s.shape.Length/chunkBits),
		keyBits: positionBits - bucketBits, positionBits: positionBits,
	}
}

func (g *geometry) bytes() int64 {
	return int64(g.codes)*int64(8*pattern.Words(g.length)) + int64(g.chunks)*4*int64(g.codes+1<<g.keyBits)
}

// split returns a row's key in a chunk's table, and the top of its entry.
func (g *geometry) split(row pattern.Bits, chunk int) (key, rest uint32) {
	next := chunk + 1
	if next == g.chunks {
		next = 0
	}
	pair := uint32(row[chunk>>2]>>(48-chunk&3*16))<<16 | uint32(uint16(row[next>>2]>>(48-next&3*16)))
	return pair >> ((32 - g.keyBits) & 31), pair << (g.keyBits & 31) &^ g.positionMask()
}

// quotaOf returns a chunk's share of radius + 1. Chunk may be one past the last.
func quotaOf(chunk, chunks, radius int) int {
	return (radius+1)*(chunk+1)/chunks - (radius+1)*chunk/chunks
}

func newIndex(s *segment) *index {
	x := &index{geometry: geometryOf(s)}
	x.rows = s.unsliced()
	x.starts = make([]uint32, x.chunks<<x.keyBits+1)
	x.entries = make([]uint32, x.chunks*x.codes+simd.SiftStep)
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
		x.entries[next[key]] = rest | uint32(position)
		next[key]++
	}
}

func (g *geometry) positionMask() uint32 { return 1<<(g.positionBits&31) - 1 }

func (x *index) row(position int) pattern.Bits {
	return record(x.rows, int(uint(x.length+63)/64), position)
}

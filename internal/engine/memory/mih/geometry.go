// Package mih finds binary codes within a small Hamming distance by multi-index
// hashing (Norouzi, Punjani and Fleet), with a second test. An [Index] answers
// probes, and [Geometry.Join] finds the near pairs of a set.
//
// The first positions form a ring of chunks. Share radius + 1 among them as
// quotas. A code within the radius has fewer errors than the quotas' total. So
// somewhere on the ring is a chunk with fewer errors than its quota, and the same
// holds for that chunk and the next together, and for those and a third.
//
// Each chunk has a table. Its buckets apply the first test, to the chunk's key.
// Its entries hold the bits that follow the key, and apply the second test.
package mih

import (
	"math"
	"math/bits"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// maxQuota bounds a chunk's quota. Beyond it the buckets are too many.
const maxQuota = 4

// Geometry is the shape of the tables of some codes.
type Geometry struct {
	codes, length int
	chunks, width int
	keyBits       int
	// longTests gives each entry's test a word of its own. Otherwise it shares one with the code's number.
	longTests bool
	// differ is the chance that two codes differ at a position. It is ½ for random
	// codes, and less for those that crowd into few buckets.
	differ float64
}

// Serves reports whether the tables can find the codes within a radius.
func (g *Geometry) Serves(radius int) bool {
	return g.chunks >= 2 && radius < maxQuota*g.chunks
}

func (g *Geometry) numberMask() uint32 { return 1<<bits.Len(uint(g.codes-1)) - 1 }

// split returns a row's key in a chunk's table, and the bits that follow it on the ring.
func (g *Geometry) split(row pattern.Bits, chunk int) (key, rest uint32) {
	window := row.Window(chunk * g.width)
	if left := (g.chunks - chunk) * g.width; left < 64 {
		window = window&^(math.MaxUint64>>left) | row[0]>>left
	}
	return uint32(window >> ((64 - g.keyBits) & 63)), uint32(window >> ((32 - g.keyBits) & 63))
}

// secondTest returns how many chunks it covers, and which bits of an entry it takes.
func (g *Geometry) secondTest() (chunks int, tested uint32) {
	room := 32
	if !g.longTests {
		room = bits.LeadingZeros32(g.numberMask())
	}
	// A chunk brings its whole quota with it, so it counts only if most of it is tested.
	chunks = min(max(2, (g.keyBits+room+g.width/4)/g.width), g.chunks)
	return chunks, ^(math.MaxUint32 >> min(room, chunks*g.width-g.keyBits))
}

// allowance is the most errors that pass a chunk's first test, and both its tests together.
type allowance struct{ inKey, inBoth int }

func (t *tables) allowance(chunk, radius int) allowance {
	quotasBefore := func(chunk int) int { return (radius + 1) * chunk / t.chunks }
	first := quotasBefore(chunk)
	return allowance{inKey: quotasBefore(chunk+1) - first - 1, inBoth: quotasBefore(chunk+t.covered) - first - 1}
}

// flips lists the changes that make a key into each of those near it: flips[n] has
// those of up to n bits, starting with no change.
type flips [maxQuota][]uint32

func newFlips(keyBits int) (f flips) {
	all := []uint32{0}
	f[0] = all
	for n := 1; n < maxQuota; n++ {
		for _, fewer := range f[n-1] {
			for bit := bits.Len32(fewer); bit < keyBits && bits.OnesCount32(fewer) == n-1; bit++ {
				all = append(all, fewer|1<<bit)
			}
		}
		f[n] = all
	}
	return f
}

// tables holds the tables of some chunks, one after another.
type tables struct {
	Geometry
	covered int    // the chunks of the second test
	tested  uint32 // and its bits
	flips   flips
	rows    []uint64
	starts  []uint32 // of the bucket of each key, and the end of the last
	entries []uint32 // the bits that follow the key, and then a code's number
	tests   []uint32 // the entries, or if the tests are long more bits for each
}

func (g *Geometry) tableBytes(count int) int64 {
	return 4 * int64(count) * int64(g.codes*(1+flat.Bit(g.longTests))+1<<g.keyBits)
}

func newTables(g Geometry, rows []uint64, count int) tables {
	t := tables{Geometry: g, flips: newFlips(g.keyBits), rows: rows}
	t.covered, t.tested = g.secondTest()
	t.starts = make([]uint32, count<<g.keyBits+1)
	t.entries = make([]uint32, count*g.codes+simd.SiftStep)
	t.tests = t.entries
	if g.longTests {
		t.tests = make([]uint32, len(t.entries))
	}
	return t
}

// fill sorts the codes into one of the tables, by a chunk.
func (t *tables) fill(table, chunk int) {
	next := flat.Row(t.starts[1:], 1<<t.keyBits, table) // Filling a bucket moves its start to the next one's.
	clear(next)
	for number := range t.codes {
		key, _ := t.split(t.row(number), chunk)
		next[key]++
	}
	flat.StartsFromCounts(next, uint32(table*t.codes))
	numberMask := t.numberMask()
	for number := range t.codes {
		key, rest := t.split(t.row(number), chunk)
		t.tests[next[key]] = rest
		t.entries[next[key]] = rest&^numberMask | uint32(number)
		next[key]++
	}
}

func (t *tables) row(number int) pattern.Bits {
	return flat.Row(t.rows, int(uint(t.length+63)/64), number)
}

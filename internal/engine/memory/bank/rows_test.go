package bank

import (
	"reflect"
	"runtime"
	"testing"

	"github.com/engram/engram/internal/engine/simd"
)

// wantRows reads every live code's row by itself and in its block.
func wantRows(tb testing.TB, s *Snapshot, want []Code) {
	tb.Helper()
	patterns := map[string]*Row{}
	for _, c := range want {
		patterns[c.ID] = c.Row()
	}
	var reader RowReader
	for _, p := range s.Parts() {
		for block := range p.Blocks() {
			reader.Each(p.Segment, block*p.BlockCodes(), p.Live(block), func(position int, row *Row) {
				id := p.ID(position)
				if !reflect.DeepEqual(row, patterns[id]) || !reflect.DeepEqual(p.Code(position).Row(), row) {
					tb.Fatalf("the row of %s is %v, want %v", id, row, patterns[id])
				}
				delete(patterns, id)
			})
		}
	}
	if len(patterns) > 0 {
		tb.Fatalf("%d rows were not read", len(patterns))
	}
}

func TestManyReadsEarnLongCodesTheirRows(t *testing.T) {
	shape := binaryShape(2000)
	m := newModel(t, shape, draw(uniformSource(seeded(5), shape), maxKeptRowBytes/patternBytes(shape)+1))
	s := m.Snapshot()
	s.Get("c1")
	if s.parts[0].HasRows() {
		t.Fatal("one read has earned the rows")
	}
	wantRows(t, s, m.sorted())
	for !s.parts[0].HasRows() {
		s.Get("c1")
		runtime.Gosched()
	}
	wantRows(t, s, m.sorted())
}

// A segment is cut short if its heavy codes come first.
func TestASegmentThatWasCutShort(t *testing.T) {
	shape := binaryShape(70)
	codes := newModel(t, shape, draw(uniformSource(seeded(14), shape), 700)).sorted()
	short := newSegment(shape, extent{codes: 500_000})
	for i := range codes {
		short.add(&codes[i], 500_000)
	}
	short.seal()
	s := &Snapshot{shape: shape, parts: newParts([]*Segment{short}, nil), count: len(codes)}
	wantRows(t, s, codes)
	if planes, live := short.Planes(0).Columns()*simd.ColumnWords, len(s.parts[0].Live(0)); planes != live {
		t.Errorf("the planes have %d words, and the live set %d", planes, live)
	}
}

func TestWhatIsDerivedKeepsToTheBudget(t *testing.T) {
	budget := &countingBudget{}
	shape := binaryShape(64)
	codes := draw(uniformSource(seeded(1), shape), 10)
	b := New(shape, budget)
	b.Upsert(batchOf(t, shape, codes))
	build := func(s *Snapshot) {
		p := &s.Parts()[0]
		DerivedOf[int](p.Segment).Get(p, 1, func() (*int, int64) { return new(7), 100 })
	}
	want := func(when string, bytes int64) {
		t.Helper()
		if taken := budget.taken.Load(); taken != bytes {
			t.Fatalf("%s: %d bytes are taken, want %d", when, taken, bytes)
		}
	}
	build(b.Snapshot())
	want("once built", 100)
	b.DropIndexes()
	want("once dropped", 0)
	old := b.Snapshot()
	build(old)
	b.Upsert(batchOf(t, shape, codes))
	want("once the codes are replaced", 0)
	build(old)
	want("on an old snapshot", 100)
	for try := 0; try < 100 && budget.taken.Load() != 0; try++ {
		liveHeap()
	}
	want("once that is collected", 0)
}

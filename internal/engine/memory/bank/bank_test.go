package bank

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/limits"
)

// check holds everything that a snapshot shows against the model.
func (m *model) check(tb testing.TB) {
	tb.Helper()
	s, want := m.Snapshot(), m.sorted()
	wantCodes(tb, s, want)
	for i, c := range want {
		if i%(1+len(want)/20) != 0 {
			continue
		}
		if got, ok := s.Get(c.ID); !ok || !s.Has(c.ID) || !reflect.DeepEqual(got, c) {
			tb.Fatalf("Get gives %v, want %v", got, c)
		}
		if _, ok := s.Get(c.ID + "?"); ok {
			tb.Fatalf("Get finds %q", c.ID+"?")
		}
		if got := len(slices.Collect(s.StartingWith("", c.ID))); got != len(want)-i-1 {
			tb.Fatalf("%d codes follow code %d of %d", got, i, len(want))
		}
		prefix := c.ID[:1+i%len(c.ID)]
		starting := slices.DeleteFunc(slices.Clone(want), func(c Code) bool { return !strings.HasPrefix(c.ID, prefix) })
		if got := slices.Collect(s.StartingWith(prefix, "")); !reflect.DeepEqual(got, starting) {
			tb.Fatalf("%d codes start with %q, want %d", len(got), prefix, len(starting))
		}
	}
	if batch := batchOf(tb, m.shape, want); s.TextBytes() != batch.TextBytes() || s.LiveBytes() != batch.Bytes() {
		tb.Fatalf("%d bytes are live and %d are text, want %d and %d",
			s.LiveBytes(), s.TextBytes(), batch.Bytes(), batch.TextBytes())
	}
}

func sameCode(a, b Code) bool { return a.ID == b.ID && a.sameContent(&b) }

func wantCodes(tb testing.TB, s *Snapshot, want []Code) {
	tb.Helper()
	if got := slices.Collect(s.All()); s.Len() != len(want) || !slices.EqualFunc(got, want, sameCode) {
		tb.Fatalf("the snapshot counts %d codes and lists %d, which are not the %d wanted",
			s.Len(), len(got), len(want))
	}
}

func TestAnyMixOfWrites(t *testing.T) {
	shapes := []pattern.Shape{binaryShape(5), binaryShape(70), binaryShape(256), analogueShape(2), analogueShape(19)}
	for seed, shape := range shapes {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			rng := seeded(seed)
			m, next := newModel(t, shape, nil), uniformSource(rng, shape)
			for step := range 60 {
				old, oldCodes := m.Snapshot(), m.sorted()
				codes, ids := draw(next, rng.IntN(1<<rng.IntN(11))), rng.Perm(1200)
				names := make([]string, len(codes))
				for i := range codes {
					names[i] = strconv.Itoa(ids[i])
					codes[i].ID = names[i]
					if rng.IntN(3) == 0 {
						codes[i].Metadata = fmt.Appendf(nil, `{"step":%d}`, step)
					} else if rng.IntN(9) == 0 {
						codes[i].Output = []byte(`{"hex":"ff"}`)
					}
				}
				if rng.IntN(5) < 2 {
					m.delete(t, append(names, names...))
				} else {
					m.upsert(t, codes)
				}
				m.check(t)
				wantCodes(t, old, oldCodes)
			}
		})
	}
}

func TestSingleWritesCopyLittleAndReclaimSpace(t *testing.T) {
	const count = 5000
	rng, shape := seeded(1), binaryShape(256)
	codes := draw(uniformSource(rng, shape), count)
	m, whole := newModel(t, shape, nil), batchOf(t, shape, codes).Bytes()
	seen, copied := map[*Segment]bool{}, 0
	for i := range 3 * count {
		m.upsert(t, codes[i%count:][:1])
		s := m.Snapshot()
		for _, p := range s.parts {
			if !seen[p.Segment] {
				seen[p.Segment], copied = true, copied+p.count
			}
		}
		if len(s.parts) > 10 || s.Bytes() > 2*whole {
			t.Fatalf("after %d writes: %d segments of %d bytes, for codes of %d", i, len(s.parts), s.Bytes(), whole)
		}
	}
	if each := copied / (3 * count); each > 20 {
		t.Errorf("a write copies %d codes on average", each)
	}
	for _, c := range codes {
		m.delete(t, []string{c.ID})
	}
	if bytes := m.Snapshot().Bytes(); bytes != 0 {
		t.Errorf("an emptied bank takes %d bytes", bytes)
	}
}

func TestBatchLargerThanASegment(t *testing.T) {
	const count = maxSegmentCodes + 2
	shape := binaryShape(64)
	b, batch := New(shape, nil), NewBatch(shape)
	for i := range uint64(count) {
		if err := batch.Add(Code{ID: strconv.FormatUint(1e7+i, 10), Bits: pattern.Bits{i}}); err != nil {
			t.Fatal(err)
		}
	}
	b.Upsert(batch)
	s, next := b.Snapshot(), uint64(0)
	for c := range s.All() {
		if c.Bits[0] != next {
			t.Fatalf("code %d is %v", next, c)
		}
		next++
	}
	if next != count || len(s.parts) != 2 {
		t.Fatalf("%d codes in %d segments", next, len(s.parts))
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestBytesIsTheMemoryTaken(t *testing.T) {
	for _, tc := range []struct {
		shape       pattern.Shape
		count, most int
	}{
		{binaryShape(256), 100_000, 5_000_000},
		{binaryShape(limits.Length), 100, 1_400_000},
		{analogueShape(256), 2000, 5_800_000},
		{analogueShape(limits.Length), 3, 3_200_000},
	} {
		b, before := New(tc.shape, nil), liveHeap()
		batch := batchOf(t, tc.shape, draw(uniformSource(seeded(1), tc.shape), tc.count))
		b.Upsert(batch)
		taken, told := liveHeap()-before, b.Snapshot().Bytes()

		if told != batch.Bytes() || told > int64(tc.most) || taken > told*11/10 || taken < told*9/10 {
			t.Errorf("%d of %v: the batch says %d bytes, the snapshot %d and the heap %d",
				tc.count, tc.shape, batch.Bytes(), told, taken)
		}
	}
}

func TestReadersSeeWholeWrites(t *testing.T) {
	const count = 300
	shape := binaryShape(64)
	version := func(v uint64) *Batch {
		return batchOf(t, shape,
			draw(func() Code { return Code{Bits: pattern.Bits{v}, Metadata: []byte(`{"a":1}`)} }, count))
	}
	b, done := New(shape, nil), make(chan struct{})
	b.Upsert(version(0))
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			for {
				s := where(t, b.Snapshot(), `{"a":1}`)
				codes := slices.Collect(s.All())
				if len(codes) != count || slices.ContainsFunc(codes, func(c Code) bool { return c.Bits[0] != codes[0].Bits[0] }) {
					t.Error("a reader saw part of a write")
					return
				}
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	for v := range uint64(300) {
		b.Upsert(version(v))
	}
	close(done)
	readers.Wait()
}

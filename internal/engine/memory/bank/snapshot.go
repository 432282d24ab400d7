package bank

import (
	"iter"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Snapshot is a set of codes that never changes. Any number of goroutines may
// use one, whatever is written to its bank meanwhile.
type Snapshot struct {
	shape  pattern.Shape
	shared *shared
	parts  []Part
	count  int
	whole  *Snapshot // that a filter took these codes from, or nil

	// untidy says that the write left some rewriting for later.
	untidy     bool
	filtered   [rememberedFilters]atomic.Pointer[filtered]
	filterings atomic.Uint32 // which picks the one to forget
}

// shared is what all the snapshots of one bank have in common.
type shared struct {
	budget Budget
	values sync.Map // of other packages, by their types
}

// Shared returns the one value of a type that all the snapshots of a bank have in
// common. It starts as the zero value. Goroutines must agree on how to share it.
func Shared[T any](s *Snapshot) *T { return valueOf[T](&s.shared.values) }

func valueOf[T any](values *sync.Map) *T {
	key := (*T)(nil)
	value, ok := values.Load(key)
	if !ok {
		value, _ = values.LoadOrStore(key, new(T))
	}
	return value.(*T)
}

// Parts returns the segments that hold the codes, heaviest first. The caller must not change them.
func (s *Snapshot) Parts() []Part { return s.parts }

// Positions counts the codes in the snapshot's segments, live or not.
func (s *Snapshot) Positions() int {
	codes := 0
	for i := range s.parts {
		codes += s.parts[i].count
	}
	return codes
}

// Shape returns the shape of the codes.
func (s *Snapshot) Shape() pattern.Shape { return s.shape }

// Len returns the number of codes.
func (s *Snapshot) Len() int { return s.count }

// Bytes returns the memory that the snapshot holds on to, apart from indexes.
func (s *Snapshot) Bytes() int64 {
	var total int64
	for _, p := range s.parts {
		total += p.bytes
	}
	return total
}

// LiveBytes is what [Batch.Bytes] would be for the same codes. Unlike Bytes it
// does not depend on the writes that led here. It ignores [Snapshot.Where].
func (s *Snapshot) LiveBytes() int64 { return footprint(s.shape, s.liveExtent()) }

// PatternBytes returns the size of the codes' patterns, each value in 32 bits
// where all of a code's fit. It ignores [Snapshot.Where].
func (s *Snapshot) PatternBytes() int64 { return s.liveExtent().patternBytes(s.shape) }

// TextBytes returns the total length of the codes' ids, outputs and metadata.
// It ignores [Snapshot.Where].
func (s *Snapshot) TextBytes() int64 { return s.liveExtent().textBytes() }

func (s *Snapshot) liveExtent() extent {
	var total extent
	for i := range s.parts {
		total = total.plus(s.parts[i].liveExtent())
	}
	return total
}

// Has reports whether a code has this id.
func (s *Snapshot) Has(id string) bool {
	_, _, ok := lookUp(s.parts, id, 0)
	return ok
}

// Get returns the code with this id.
func (s *Snapshot) Get(id string) (Code, bool) { return s.GetAt(id, 0) }

// GetAt is Get, and is quicker if the hint is the code's position in its segment.
func (s *Snapshot) GetAt(id string, hint int) (Code, bool) {
	which, position, ok := lookUp(s.parts, id, hint)
	if !ok {
		return Code{}, false
	}
	s.noteRead(&s.parts[which])
	return s.parts[which].Code(position), true
}

// All yields the codes in byte order of their ids.
func (s *Snapshot) All() iter.Seq[Code] { return s.StartingWith("", "") }

// IDs returns the codes' ids, in no order.
func (s *Snapshot) IDs() []string {
	ids := make([]string, 0, s.count)
	for _, p := range s.parts {
		for block, live := range p.live {
			for i := range live.All() {
				ids = append(ids, p.ids.text(block*p.blockCodes+i))
			}
		}
	}
	return ids
}

// CodeBytes returns the memory of a pattern that Get returns.
func (s *Snapshot) CodeBytes() int64 {
	if s.shape.Kind == pattern.Analogue {
		return 8 * int64(s.shape.Length)
	}
	return int64(patternBytes(s.shape))
}

// CursorBytes returns about the memory that a walk through the codes holds.
func (s *Snapshot) CursorBytes() int64 {
	if s.shape.Kind == pattern.Analogue {
		return s.CodeBytes()
	}
	return int64(len(s.parts)) * 64 * s.CodeBytes()
}

// StartingWith is All for the ids that start with prefix and are greater than after.
func (s *Snapshot) StartingWith(prefix, after string) iter.Seq[Code] {
	successor := after + "\x00"
	return func(yield func(Code) bool) {
		for c := range inOrder(s.parts, max(prefix, successor)) {
			if !strings.HasPrefix(c.ID, prefix) || !yield(*c) {
				return
			}
		}
	}
}

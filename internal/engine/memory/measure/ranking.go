package measure

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/flat"
)

// Limits say which codes a search wants. The bounds are inclusive.
type Limits struct {
	TopK        int      // the most codes for each probe
	MinScore    *float64 // if set
	MaxDistance *int     // if set; it means nothing to an analogue network
	// BestOnly wants only the codes that tie for best. A near code then proves
	// that nothing farther matters, which an index can confirm without a scan.
	BestOnly bool
}

// Floor returns the least score that is wanted.
func (l Limits) Floor() float64 {
	if l.MinScore == nil {
		return -1
	}
	return min(max(*l.MinScore-Resolution, -1), 2)
}

// Admits reports whether a fit lies within the bounds.
func (l Limits) Admits(fit Fit) bool {
	return fit.Score >= l.Floor() && (l.MaxDistance == nil || fit.Distance <= *l.MaxDistance)
}

// Entry is a code in a ranking.
type Entry struct {
	Fit
	Segment  *bank.Segment
	Position int
}

// Ranking keeps the best codes that lie within some limits. It gathers nearly twice
// as many as it needs before it sorts them, which costs less than a heap.
type Ranking struct {
	size        int
	maxDistance int
	bestOnly    bool
	floor       float64
	entries     []Entry
	full        bool      // The first size entries are in order, and any others are better than the last of them.
	assured     []float64 // a min-heap of what some different codes are sure to exceed
	// Sink, if set, takes every entry within the bounds, and none is kept.
	Sink func(Entry)
}

// Reset empties the ranking. It lets go of the segments, which one that is kept for reuse would keep alive.
func (r *Ranking) Reset(l Limits) {
	clear(r.entries)
	*r = Ranking{
		size:        l.TopK,
		maxDistance: math.MaxInt32,
		bestOnly:    l.BestOnly,
		floor:       l.Floor(),
		entries:     r.entries[:0],
		assured:     r.assured[:0],
	}
	if l.MaxDistance != nil {
		r.maxDistance = *l.MaxDistance
	}
}

// Floor returns the least score that is still of use. It rises as the search goes on.
func (r *Ranking) Floor() float64 { return r.floor }

// Raise drops any later code that scores under a floor.
func (r *Ranking) Raise(floor float64) {
	if floor > r.floor {
		r.floor = floor
		r.full = false
	}
}

// wanted returns how many codes it takes to raise the floor to their score.
func (r *Ranking) wanted() int {
	if r.bestOnly {
		return 1
	}
	return r.size
}

// Satisfied reports whether the ranking has so many codes that none under its floor could be among the best.
func (r *Ranking) Satisfied() bool { return len(r.entries) >= r.wanted() }

// losesTies reports whether every code from a position on would lose a tie at the floor.
func (r *Ranking) losesTies(s *bank.Segment, first int) bool {
	return r.full && first < s.Len() && compareIDs(&r.entries[r.size-1], &Entry{Segment: s, Position: first}) < 0
}

// Offer keeps an entry if it may be among the best.
func (r *Ranking) Offer(e Entry) {
	switch {
	case e.Score < r.floor || e.Distance > r.maxDistance:
		return
	case e.Score == r.floor && r.losesTies(e.Segment, e.Position):
		return
	case r.Sink != nil:
		r.Sink(e)
		return
	case r.bestOnly && (len(r.entries) == 0 || e.Score > r.entries[0].Score):
		r.keep(0)
		r.floor = e.Score
	}
	r.entries = append(r.entries, e)
	if len(r.entries)-r.size >= r.size*3/4 {
		r.Sorted()
	}
}

// Sorted returns the best entries, in order. They last until the next call of any method.
func (r *Ranking) Sorted() []Entry {
	sortEntries(r.entries)
	if len(r.entries) >= r.size {
		r.keep(r.size)
		last := r.entries[r.size-1].Score
		r.full = last >= r.floor
		r.floor = max(r.floor, last)
	}
	return r.entries
}

func (r *Ranking) keep(n int) {
	r.entries = slices.Delete(r.entries, n, len(r.entries))
	r.full = false
}

// assure notes that one more code, which will be offered, scores over least.
// Once enough codes are sure of some score, that is the floor.
func (r *Ranking) assure(least float64) {
	if least <= r.floor || r.Sink != nil {
		return
	}
	if len(r.assured) < r.wanted() {
		r.assured = append(r.assured, least)
		if len(r.assured) < r.wanted() {
			return
		}
		slices.Sort(r.assured) // which makes a heap
	} else {
		replaceLeast(r.assured, least)
	}
	r.Raise(r.assured[0])
}

// replaceLeast puts a value in place of a min-heap's least.
func replaceLeast(heap []float64, value float64) {
	at := 0
	for child := 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) {
			child += flat.Bit(heap[child+1] < heap[child])
		}
		if heap[child] >= value {
			break
		}
		heap[at] = heap[child]
		at = child
	}
	heap[at] = value
}

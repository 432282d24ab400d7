package bank

import "slices"

// ranking keeps the best hits that lie within a query's bounds. It gathers half
// as many again as it needs before it sorts them, which costs less than a heap.
type ranking struct {
	size        int
	maxDistance int
	bestOnly    bool    // only hits that tie for best are kept
	floor       float64 // a hit that correlates less is of no use
	hits        []Hit
	full        bool // the first size hits are in order, and any others are better than the last of them
	// sink, if set, takes every hit within the bounds, and none is kept.
	sink func(Hit)
}

func (r *ranking) reset(q Query, length int) {
	*r = ranking{size: q.TopK, maxDistance: length, bestOnly: q.BestOnly, floor: -1, hits: r.hits[:0]}
	if q.MaxDistance != nil {
		r.maxDistance = min(length, *q.MaxDistance)
	}
	if q.MinCorrelation != nil {
		r.floor = min(max(*q.MinCorrelation-Resolution, -1), 2)
	}
}

// losesTies reports whether every code from a position on would lose a tie at the floor.
func (r *ranking) losesTies(s *segment, first int) bool {
	return r.full && first < s.count && r.hits[r.size-1].precedes(s, first)
}

// offer keeps a hit if it may be among the best.
func (r *ranking) offer(h Hit) {
	switch {
	case h.Correlation < r.floor || h.Distance > r.maxDistance:
		return
	case h.Correlation == r.floor && r.losesTies(h.segment, h.position):
		return
	case r.sink != nil:
		r.sink(h)
		return
	case r.bestOnly && h.Correlation > r.floor:
		r.keep(0)
		r.floor = h.Correlation
	}
	r.hits = append(r.hits, h)
	if len(r.hits)-r.size >= r.size/2 {
		sortHits(r.hits)
		r.keep(r.size)
		r.floor = max(r.floor, r.hits[r.size-1].Correlation)
	}
}

func (r *ranking) keep(n int) {
	r.hits = slices.Delete(r.hits, n, len(r.hits))
	r.full = n == r.size
}

// best returns a copy of the best hits, in order.
func (r *ranking) best() []Hit {
	sortHits(r.hits)
	return append([]Hit(nil), r.hits[:min(len(r.hits), r.size)]...)
}

func (r *ranking) results() *ranking { return r }

// finish lets go of the segments, which a pooled ranking would keep alive.
func (r *ranking) finish() {
	clear(r.hits)
	r.sink = nil
}

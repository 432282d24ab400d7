package bank

import "slices"

// Hit is a code that a search found.
type Hit struct {
	// Correlation is the cosine between the probe and the code over the probe's
	// known positions, or 0 if the code is 0 at all of them. See [Resolution].
	Correlation float64
	// Distance counts the known positions whose signs differ. It is 0 in an
	// analogue network.
	Distance int

	segment  *segment
	position int
}

// ID returns the code's id.
func (h Hit) ID() string { return h.segment.ids.text(h.position) }

// Output returns the code's output.
func (h Hit) Output() []byte { return h.segment.outputs.at(h.position) }

// Metadata returns the code's metadata.
func (h Hit) Metadata() []byte { return h.segment.metadata.at(h.position) }

// Code returns the whole code. Unlike the other methods it may cost a cache
// miss for every position.
func (h Hit) Code() Code { return h.segment.code(h.position) }

// SameCode reports whether two hits in one snapshot are on the same code.
func (h Hit) SameCode(other Hit) bool {
	return h.segment == other.segment && h.position == other.position
}

// worse returns 1 if h ranks below a hit on another code, and 0 if above. Which
// it is cannot be predicted, so the usual case has no branch.
func (h *Hit) worse(other *Hit) int {
	later := bit(h.position > other.position)
	if h.segment != other.segment && h.Correlation == other.Correlation {
		later = bit(other.precedes(h.segment, h.position))
	}
	return bit(h.Correlation < other.Correlation) | bit(h.Correlation <= other.Correlation)&later
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// precedes reports whether h's id is less than that of another code.
func (h *Hit) precedes(s *segment, position int) bool {
	if h.segment == s {
		return h.position < position
	}
	return h.ID() < s.ids.text(position)
}

// ranking keeps the best hits that lie within a query's bounds.
type ranking struct {
	size        int
	maxDistance int
	bestOnly    bool    // only hits that tie for best are kept
	floor       float64 // a hit that correlates less is of no use
	hits        []Hit   // once there are size of them, a heap with the worst on top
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

func (r *ranking) full() bool { return len(r.hits) == r.size }

// offer keeps a hit if it is among the best so far.
func (r *ranking) offer(h Hit) {
	if h.Correlation < r.floor || h.Distance > r.maxDistance {
		return
	}
	if r.bestOnly && h.Correlation > r.floor {
		r.hits = slices.Delete(r.hits, 0, len(r.hits))
		r.floor = h.Correlation
	}
	switch {
	case r.sink != nil:
		r.sink(h)
		return
	case !r.full():
		r.hits = append(r.hits, h)
		if !r.full() {
			return
		}
		heapify(r.hits)
	case r.hits[0].worse(&h) != 0:
		sink(r.hits, 0, h)
	}
	r.floor = r.hits[0].Correlation
}

func heapify(hits []Hit) {
	for i := len(hits)/2 - 1; i >= 0; i-- {
		sink(hits, i, hits[i])
	}
}

// sink puts h into the heap at i or below.
func sink(heap []Hit, i int, h Hit) {
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) {
			child += heap[child+1].worse(&heap[child])
		}
		if h.worse(&heap[child]) != 0 {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = h
}

// sorted returns a copy of the hits, best first.
func (r *ranking) sorted() []Hit {
	hits := append([]Hit(nil), r.hits...)
	heapify(hits)
	for last := len(hits) - 1; last > 0; last-- {
		h := hits[last]
		hits[last] = hits[0]
		sink(hits[:last], 0, h)
	}
	return hits
}

func (r *ranking) results() *ranking { return r }

// finish lets go of the segments, which a pooled ranking would keep alive.
func (r *ranking) finish() {
	clear(r.hits)
	r.sink = nil
}

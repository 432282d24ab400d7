package bank

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
)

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

// Fetch brings the hits' ids and metadata into the cache. They lie far apart, and
// in so short a loop the misses overlap, which they would not as each was used.
func Fetch(hits []Hit) {
	var sum byte
	for i := range hits {
		sum += hits[i].ID()[0]
		if metadata := hits[i].Metadata(); len(metadata) > 0 {
			sum += metadata[0]
		}
	}
	runtime.KeepAlive(sum)
}

// SameCode reports whether two hits in one snapshot are on the same code.
func (h Hit) SameCode(other Hit) bool {
	return h.segment == other.segment && h.position == other.position
}

// precedes reports whether h's id is less than that of another code.
func (h *Hit) precedes(s *segment, position int) bool {
	if h.segment == s {
		return h.position < position
	}
	return h.ID() < s.ids.text(position)
}

// CompareHits orders hits as a search does: by correlation, and then by id.
func CompareHits(a, b Hit) int {
	switch {
	case a.Correlation > b.Correlation:
		return -1
	case a.Correlation < b.Correlation:
		return 1
	case a.segment == b.segment:
		return cmp.Compare(a.position, b.position)
	}
	return strings.Compare(a.ID(), b.ID())
}

// hitSorter is the scratch memory of sortHits.
type hitSorter struct {
	unsorted []Hit
	starts   []uint32
}

var hitSorters = sync.Pool{New: func() any { return new(hitSorter) }}

// sortHits puts the best first. Many hits are first dealt into buckets by their
// correlation. That keeps ties in the order of the scan, which is mostly that
// of their ids, so little is left to compare.
func sortHits(hits []Hit) {
	const few = 32
	if len(hits) <= few {
		slices.SortFunc(hits, CompareHits)
		return
	}
	best, worst := hits[0].Correlation, hits[0].Correlation
	for i := range hits {
		best = max(best, hits[i].Correlation)
		worst = min(worst, hits[i].Correlation)
	}
	perBucket := float64(len(hits)-1) / max(best-worst, Resolution)
	bucketOf := func(h *Hit) int { return int((best - h.Correlation) * perBucket) }

	s := hitSorters.Get().(*hitSorter)
	defer hitSorters.Put(s)
	s.unsorted = append(s.unsorted[:0], hits...)
	defer clear(s.unsorted) // or the pool would keep their segments alive
	s.starts = resize(s.starts, len(hits))
	clear(s.starts)
	for i := range s.unsorted {
		s.starts[bucketOf(&s.unsorted[i])]++
	}
	startsFromCounts(s.starts, 0)
	for i := range s.unsorted {
		next := &s.starts[bucketOf(&s.unsorted[i])]
		hits[*next] = s.unsorted[i]
		*next++
	}
	start := uint32(0)
	for _, end := range s.starts { // filling a bucket has moved its start to its end
		if end-start > 1 {
			slices.SortFunc(hits[start:end], CompareHits)
		}
		start = end
	}
}

package measure

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/engram/engram/internal/engine/memory/flat"
)

// compareEntries orders entries by score, the best first, and then by id.
func compareEntries(a, b Entry) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return compareIDs(&a, &b)
}

func compareIDs(a, b *Entry) int {
	if a.Segment == b.Segment {
		return cmp.Compare(a.Position, b.Position)
	}
	return strings.Compare(a.Segment.ID(a.Position), b.Segment.ID(b.Position))
}

// sorter is the scratch memory of sortEntries.
type sorter struct {
	unsorted []Entry
	starts   []uint32
}

var sorters = sync.Pool{New: func() any { return new(sorter) }}

// sortEntries puts the best first. Many entries are first dealt into buckets by their
// score. That keeps ties in the order of the scan, which is mostly that of their
// ids, so little is left to compare.
func sortEntries(entries []Entry) {
	const few = 32
	if len(entries) <= few {
		slices.SortFunc(entries, compareEntries)
		return
	}
	best, worst := entries[0].Score, entries[0].Score
	for i := range entries {
		best = max(best, entries[i].Score)
		worst = min(worst, entries[i].Score)
	}
	perBucket := float64(len(entries)-1) / max(best-worst, Resolution)
	bucketOf := func(e *Entry) int { return int((best - e.Score) * perBucket) }

	s := sorters.Get().(*sorter)
	defer sorters.Put(s)
	s.unsorted = append(s.unsorted[:0], entries...)
	defer clear(s.unsorted) // Otherwise the pool would keep their segments alive.
	s.starts = flat.Resize(s.starts, len(entries))
	clear(s.starts)
	for i := range s.unsorted {
		s.starts[bucketOf(&s.unsorted[i])]++
	}
	flat.StartsFromCounts(s.starts, 0)
	for i := range s.unsorted {
		next := &s.starts[bucketOf(&s.unsorted[i])]
		entries[*next] = s.unsorted[i]
		*next++
	}
	start := uint32(0)
	for _, end := range s.starts { // Filling a bucket has moved its start to its end.
		if bucket := entries[start:end]; !tieInOrder(bucket) {
			slices.SortFunc(bucket, compareEntries)
		}
		start = end
	}
}

// tieInOrder reports whether the entries all tie, and lie in order in one segment.
func tieInOrder(entries []Entry) bool {
	for i := 1; i < len(entries); i++ {
		a, b := &entries[i-1], &entries[i]
		if a.Score != b.Score || a.Segment != b.Segment || a.Position > b.Position {
			return false
		}
	}
	return true
}

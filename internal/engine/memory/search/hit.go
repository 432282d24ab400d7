package search

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/engram/engram/internal/engine/memory/measure"
)

// Hit is a code that a search found. It is a plain value, which refers to no snapshot.
type Hit struct {
	ID string
	// Metadata is a JSON object, or nil. It must not be changed.
	Metadata []byte
	measure.Fit
	// Shift is the s at which numpy.roll(code, s) fits best, if the query has a MaxShift.
	Shift int
}

// CompareHits orders hits as a search does: by score, the best first, and then by id.
func CompareHits(a, b Hit) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return strings.Compare(a.ID, b.ID)
}

// hitsOf also brings the hits' ids and metadata into the cache. They lie far apart, and
// in so short a loop the misses overlap, which they would not as each was used.
func hitsOf(entries []measure.Entry) []Hit {
	hits := make([]Hit, len(entries))
	for i, e := range entries {
		hits[i] = Hit{ID: e.Segment.ID(e.Position), Metadata: e.Segment.Metadata(e.Position), Fit: e.Fit}
	}
	var fetched byte
	for i := range hits {
		fetched += hits[i].ID[0]
		if len(hits[i].Metadata) > 0 {
			fetched += hits[i].Metadata[0]
		}
	}
	runtime.KeepAlive(fetched)
	return hits
}

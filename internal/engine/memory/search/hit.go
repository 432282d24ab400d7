package search

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/engram/engram/internal/engine/memory/bank"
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
	hint  int // for Code
}

// Code returns the hit's whole code, from the codes that were searched.
func (h Hit) Code(codes *bank.Snapshot) bank.Code {
	code, _ := codes.GetAt(h.ID, h.hint)
	return code
}

// CompareHits orders hits as a search does: by score, the best first, and then by id.
func CompareHits(a, b Hit) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return strings.Compare(a.ID, b.ID)
}

func hitsOf(entries []measure.Entry) []Hit {
	hits := make([]Hit, len(entries))
	// The ids lie far apart. In so short a loop their cache misses overlap.
	for i := range entries {
		hits[i].ID = entries[i].Segment.ID(entries[i].Position)
	}
	for i := range entries {
		hits[i].Metadata = entries[i].Segment.Metadata(entries[i].Position)
		hits[i].Fit = entries[i].Fit
		hits[i].hint = entries[i].Position
	}
	return hits
}

// Fetch brings the text of the hits' ids and metadata into the cache, sooner than using each in turn would.
func Fetch(hits []Hit) {
	var fetched byte
	for i := range hits {
		fetched += hits[i].ID[0]
		if len(hits[i].Metadata) > 0 {
			fetched += hits[i].Metadata[0]
		}
	}
	runtime.KeepAlive(fetched)
}

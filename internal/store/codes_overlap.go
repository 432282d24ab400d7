package store

import (
	"bytes"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
)

// holderOf returns the network's codes if they include all of the batch just as
// it is, or else nil. That may be slow to find, so it is done before the write.
func (s *Store) holderOf(name string, batch *bank.Batch) *bank.Snapshot {
	n, err := destination(s.state.Load(), name, batch)
	if err != nil || n.Codes.Len() < batch.Len() {
		return nil
	}
	for code := range batch.All() {
		if old, found := n.Codes.Get(code.ID); !found || !sameContents(old, code) {
			return nil
		}
	}
	return n.Codes
}

func sameContents(a, b bank.Code) bool {
	identical := func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
	return slices.Equal(a.Bits, b.Bits) && slices.EqualFunc(a.Values, b.Values, identical) &&
		bytes.Equal(a.Output, b.Output) && bytes.Equal(a.Metadata, b.Metadata)
}

// overlap is the part of a batch that replaces stored codes.
type overlap struct {
	with  *bank.Snapshot
	codes int
	bytes int64 // of the batch's RAM that the replaced codes make up for
}

// overlapOf lets a code that replaces another count only for the difference in
// their text, so that a full store takes one of the same size.
func overlapOf(codes *bank.Snapshot, batch *bank.Batch) *overlap {
	o := &overlap{with: codes}
	for code := range batch.All() {
		if old, found := codes.Get(code.ID); found {
			o.codes++
			o.bytes += int64(len(old.ID) + len(old.Output) + len(old.Metadata))
		}
	}
	if o.codes > 0 {
		o.bytes += int64(float64(batch.Bytes()-batch.TextBytes()) * (float64(o.codes) / float64(batch.Len())))
	}
	return o
}

package bank

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

func TestTheSampleIsTheLowestLiveTickets(t *testing.T) {
	shape := pattern.Shape{Length: 64, Kind: pattern.Binary}
	b := New(shape, nil)
	var ids []string
	for _, size := range []int{6000, 700, 40, 1} {
		batch := NewBatch(shape)
		for range size {
			ids = append(ids, fmt.Sprint(len(ids)))
			if err := batch.Add(Code{ID: ids[len(ids)-1], Bits: pattern.Bits{uint64(len(ids))}}); err != nil {
				t.Fatal(err)
			}
		}
		b.Upsert(batch)
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(xxhash.Sum64String(a), xxhash.Sum64String(b)) })
	// Deleting the lowest uses up the big segment's shortlist before it is rewritten.
	for ; len(ids) > 150; ids = ids[150:] {
		var got []string
		for _, drawn := range b.Snapshot().sample() {
			got = append(got, drawn.segment.ids.text(drawn.position))
		}
		if want := ids[:min(len(ids), 256)]; !slices.Equal(got, want) {
			t.Fatalf("with %d codes the sample is %v, want %v", len(ids), got, want)
		}
		b.Delete(ids[:150])
	}
}

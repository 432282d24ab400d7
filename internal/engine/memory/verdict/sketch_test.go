package verdict

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func sketchOf(entries []Entry[int]) Sketch[int] {
	sorted := slices.SortedFunc(slices.Values(entries), func(a, b Entry[int]) int {
		return cmp.Or(cmp.Compare(a.Hash, b.Hash), a.Code-b.Code)
	})
	sorted = slices.CompactFunc(sorted, func(a, b Entry[int]) bool { return a.Hash == b.Hash })
	return sorted[:min(len(sorted), SketchSize)]
}

func TestTheSketchesOfShardsMergeIntoThatOfTheWhole(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, codes := range []int{0, 1, 5, 300, SketchSize, 8000, 30_000} {
		var whole []Entry[int]
		shards := make([][]Entry[int], 1+rng.IntN(7))
		for code := range codes {
			entry, shard := Entry[int]{Hash: rng.Uint32N(uint32(codes)), Code: code}, rng.IntN(len(shards))
			whole = append(whole, entry)
			shards[shard] = append(shards[shard], entry)
		}
		var merged Sketch[int]
		for _, shard := range shards {
			merged = merged.Merge(sketchOf(shard), cmp.Less)
		}
		if !slices.Equal(merged, sketchOf(whole)) {
			t.Errorf("%d codes in %d shards give another sketch", codes, len(shards))
		}
	}
}

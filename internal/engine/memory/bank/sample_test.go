package bank

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/verdict"
)

func TestTheSketchHasTheLeastIDOfEachLowestHash(t *testing.T) {
	shape, rng := pattern.Shape{Length: 64, Kind: pattern.Binary}, rand.New(rand.NewPCG(1, 1))
	b := New(shape, nil)
	var codes []Code
	for _, size := range []int{30_000, 3000, 40, 1} {
		batch := NewBatch(shape)
		for range size {
			codes = append(codes, Code{ID: fmt.Sprint(len(codes)), Bits: pattern.Bits{rng.Uint64N(20_000)}})
			if err := batch.Add(codes[len(codes)-1]); err != nil {
				t.Fatal(err)
			}
		}
		b.Upsert(batch)
	}
	slices.SortFunc(codes, func(x, y Code) int {
		return cmp.Or(cmp.Compare(x.patternHash(), y.patternHash()), cmp.Compare(x.ID, y.ID))
	})
	// Deleting the lowest uses up the big segment's shortlist before it is rewritten.
	const deleted = 3000
	for ; len(codes) > deleted; codes = codes[deleted:] {
		distinct := slices.CompactFunc(slices.Clone(codes), func(x, y Code) bool { return x.patternHash() == y.patternHash() })
		s := b.Snapshot()
		isCode := func(e verdict.Entry[Place], c Code) bool {
			return s.parts[e.Code.Part].ID(int(e.Code.Position)) == c.ID
		}
		if !slices.EqualFunc(s.Sketch(), distinct[:min(len(distinct), verdict.SketchSize)], isCode) {
			t.Fatalf("with %d codes the sketch is wrong", len(codes))
		}
		var ids []string
		for _, code := range codes[:deleted] {
			ids = append(ids, code.ID)
		}
		if len(codes) == 33_041 && math.Abs(s.Sketch().Distinct()/float64(len(distinct))-1) > 0.05 {
			t.Errorf("%d distinct patterns are estimated as %v", len(distinct), s.Sketch().Distinct())
		}
		b.Delete(ids)
	}
}

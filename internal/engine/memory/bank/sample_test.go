package bank

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/population"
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

func TestThePopulationIsFittedAgainOnlyWhenASampledPatternChanges(t *testing.T) {
	shape := pattern.Shape{Length: 64, Kind: pattern.Binary}
	random := rand.New(rand.NewPCG(1, 2))
	biased := func() pattern.Bits { return pattern.Bits{random.Uint64() & random.Uint64()} }
	write := func(b *Bank, codes ...Code) *population.Model {
		batch := NewBatch(shape)
		for _, code := range codes {
			if err := batch.Add(code); err != nil {
				t.Fatal(err)
			}
		}
		b.Upsert(batch)
		return b.Snapshot().Population()
	}
	codes := make([]Code, 100) // so few that all are sampled
	for i := range codes {
		codes[i] = Code{ID: fmt.Sprint(i), Bits: biased()}
	}
	b := New(shape, nil)
	model := write(b, codes...)
	for i := range codes {
		codes[i].Metadata = []byte(`{"seen":true}`)
		if write(b, codes[i]) != model {
			t.Fatalf("new metadata for code %d had the model fitted again", i)
		}
		codes[i].Bits = biased()
		model = write(b, codes[i])
		probe := pattern.Probe{Signs: pattern.Bits{codes[i].Bits[0] ^ 0xf0f}}
		got := model.Chance(probe, codes[i].Probe(), len(codes))
		want := write(New(shape, nil), codes...).Chance(probe, codes[i].Probe(), len(codes))
		if got != want {
			t.Fatalf("after a new pattern for code %d the chance is %g, but %g in a new bank", i, got, want)
		}
	}
}

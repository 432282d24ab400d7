package verdict

import (
	"math/rand/v2"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/strangers"
)

func BenchmarkModel(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, set := range map[string]strangers.Set{
		"fair bits":  strangers.Repeated(rng, 1000, 256, 1, 0.05),
		"256 bits":   strangers.Repeated(rng, 1000, 128, 2, 0.05),
		"128 values": strangers.Clustered(rng, 1000, 20),
	} {
		shape := pattern.Shape{Length: len(set.Stored[0]), Kind: set.Kind}
		codes := make([]Code, len(set.Stored))
		for i, values := range set.Stored {
			codes[i].Pattern = probeOf(b, set.Kind, values)
		}
		fit := func() *Model { return Fit(shape, len(codes), func(i int) Code { return codes[i] }) }
		b.Run("fit "+name, func(b *testing.B) {
			for b.Loop() {
				fit()
			}
		})
		b.Run("chance "+name, func(b *testing.B) {
			model, probe := fit(), probeOf(b, set.Kind, set.Copies[0])
			for b.Loop() {
				model.Chance(probe, codes[0].Pattern, float64(len(codes)))
			}
		})
	}
}

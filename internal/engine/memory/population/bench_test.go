package population

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/strangers"
)

func BenchmarkModel(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, set := range []strangers.Set{
		strangers.Repeated(rng, maxSample, 128, 2, 0.1),
		strangers.Repeated(rng, maxSample, 256, 8, 0.1),
		strangers.Clustered(rng, maxSample, 20),
	} {
		shape := pattern.Shape{Length: len(set.Stored[0]), Kind: set.Kind}
		asProbe := func(values []float64) pattern.Probe {
			probe, err := pattern.Spelling{Values: values}.Probe(shape)
			if err != nil {
				b.Fatal(err)
			}
			return probe
		}
		var codes []pattern.Probe
		for _, values := range set.Stored {
			codes = append(codes, asProbe(values))
		}
		b.Run(fmt.Sprint("fit ", shape), func(b *testing.B) {
			for b.Loop() {
				Fit(shape, codes)
			}
		})
		model, probe := Fit(shape, codes), asProbe(set.Copies[0])
		b.Run(fmt.Sprint("chance ", shape), func(b *testing.B) {
			for b.Loop() {
				model.Chance(probe, codes[0], len(codes))
			}
		})
	}
}

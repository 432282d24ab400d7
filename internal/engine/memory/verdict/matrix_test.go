package verdict

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv/strangers"
)

func probeOf(t testing.TB, kind pattern.Kind, values []float64) pattern.Probe {
	t.Helper()
	probe, err := pattern.Spelling{Values: values}.Probe(pattern.Shape{Length: len(values), Kind: kind})
	if err != nil {
		t.Fatal(err)
	}
	return probe
}

func pearsonWhereKnown(probe, code []float64) float64 {
	var x, y []float64
	for t, value := range probe {
		if !math.IsNaN(value) {
			x, y = append(x, value), append(y, code[t])
		}
	}
	return stat.Correlation(x, y, nil)
}

func TestCorrelationsArePearsonsOverWhatAProbeKnows(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, set := range []strangers.Set{
		strangers.Biased(rng, 70, 100, 0.3, 0.1), strangers.Biased(rng, 256, 64, 0.6, 0.1), strangers.Clustered(rng, 33, 3),
	} {
		length := len(set.Stored[0])
		things := make([]thing, len(set.Stored))
		for i, values := range set.Stored {
			code := probeOf(t, set.Kind, values)
			things[i].point = newPoint(length, code, code)
		}
		soft := set.WithProbes(rng, strangers.Gaussian(0.5))
		for sort, probes := range []strangers.Set{set, soft, set.WithProbes(rng, strangers.Hide(0.3)), soft.WithProbes(rng, strangers.Hide(0.3))} {
			probe := probeOf(t, set.Kind, probes.Copies[0])
			p, got := newPoint(length, probe, probe), make([]float32, len(things))
			newMatrix(things).correlate(got, &p)
			for i, code := range set.Stored {
				want := pearsonWhereKnown(probes.Copies[0], code)
				alone := p.correlation(new(newPoint(length, probeOf(t, set.Kind, code), probe)))
				if !(math.Abs(float64(got[i])-want) < 1e-5 && math.Abs(alone-want) < 1e-5) {
					t.Fatalf("%s probe of sort %d, code %d: %v, and %v alone, want %v", set.Kind, sort, i, got[i], alone, want)
				}
			}
		}
	}
}

package quantise

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// unitVectors crowd round one direction by so much.
func unitVectors(rng *rand.Rand, count, length int, mean float64) [][]float64 {
	vectors := make([][]float64, count)
	for i := range vectors {
		vectors[i] = make([]float64, length)
		for t := range length {
			vectors[i][t] = mean + rng.NormFloat64()/float64(1+t)
		}
		pattern.Normalise(vectors[i], vectors[i])
	}
	return vectors
}

// In few dimensions the rounding errors often line up, so the bounds are nearly reached.
func TestEachDotProductLiesBetweenItsBounds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, length := range []int{1, 2, 3, 5, 64} {
		vectors := unitVectors(rng, 500, length, float64(length%2))
		codes := New(length, len(vectors), 512, func(dst []float64, i int) { copy(dst, vectors[i]) })
		for _, probe := range unitVectors(rng, 50, length, 0) {
			bounds := []Bounds{{Probe: new(Probe), Floor: -1}}
			bounds[0].Probe.Aim(probe, codes)
			codes.Bound(bounds, 0)
			for i, vector := range vectors {
				least, most := bounds[0].Least(i), bounds[0].Most(i)
				if exact := floats.Dot(probe, vector); !bounds[0].Reached.Has(i) || exact <= least || exact > most || most-least > 0.1 {
					t.Fatalf("length %d: %v is said to lie between %v and %v", length, exact, least, most)
				}
			}
		}
	}
}

func TestAProjectionBoundsDotProductsClosely(t *testing.T) {
	const length = 200
	rng := rand.New(rand.NewPCG(1, 1))
	vectors := unitVectors(rng, 400, length, 0.01)
	// One vector spans too few axes, and so bounds less closely.
	for sampled, closeness := range map[int]float64{1: 1, 300: 0.1} {
		p := NewProjection(length, sampled, func(dst []float64, i int) { copy(dst, vectors[i]) })
		var projector Projector
		meanGap := 0.0
		a, b := make([]float64, p.Width()), make([]float64, p.Width())
		for i := 1; i < len(vectors); i++ {
			for _, other := range [][]float64{vectors[i], vectors[i-1]} {
				projector.Project(a, p, vectors[i])
				projector.Project(b, p, other)
				gap := floats.Dot(a, b) - floats.Dot(vectors[i], other)
				if gap < -ProjectionSlack/2 {
					t.Fatalf("fitted to %d vectors, the bound falls short by %v", sampled, -gap)
				}
				meanGap += gap / float64(len(vectors))
			}
		}
		if meanGap > closeness {
			t.Errorf("fitted to %d vectors, the bound is out by %v on average", sampled, meanGap)
		}
	}
}

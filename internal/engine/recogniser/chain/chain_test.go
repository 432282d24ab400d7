package chain

import (
	"math"
	"math/rand/v2"
	"testing"
)

// bestChain tries every tempo for each segment from the kth on, the first of which starts at a heard frame.
func bestChain(a *Aligner, k, start int) float64 {
	s, first := a.segment(k)
	best := math.Inf(-1)
	for i, span := range s.spans {
		end := start + span - 1
		if end < 0 || end >= a.heard+overhang {
			continue
		}
		total := -float64(a.cost(s, i))
		for j := range s.length {
			if t := start + place(j, s.length, span); t >= 0 && t < a.heard {
				total += float64(a.votes.Row(first + j)[lead+t])
			}
		}
		last := k == a.segmentCount()-1
		if last || end >= a.heard-1 {
			best = max(best, total)
		}
		if !last {
			best = max(best, total+bestChain(a, k+1, end+1))
		}
	}
	return best
}

func TestChainEqualsBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var a Aligner
	for range 200 {
		a.Reset(Events, 0.2, 0.1, 1+rng.IntN(15), 1+rng.IntN(35))
		for j := range a.taught {
			for t := range a.heard {
				a.votes.Row(j)[lead+t] = float32(math.Pow(rng.Float64(), 4)) / float32(a.taught)
			}
		}
		want := 0.0
		for k := range a.segmentCount() {
			for start := -lead; start < a.heard+overhang; start++ {
				want = max(want, bestChain(&a, k, start))
			}
		}
		if got := a.Best(Edges{}, Edges{}); math.Abs(got-want) > 1e-5 {
			t.Fatalf("%d frames in %d: the chain collects %v, want %v", a.taught, a.heard, got, want)
		}
	}
}

func TestPathFollowsAPlantedLine(t *testing.T) {
	var a Aligner
	a.Reset(Events, 0.2, 0.1, 20, 50)
	for j := range a.taught {
		a.votes.Row(j)[lead+10+j] = 1 / float32(a.taught)
	}
	a.Best(Edges{}, Edges{})
	path := a.Path()
	for j, s := range path {
		if s.Taught != j || s.Heard != 10+j {
			t.Fatalf("step %d is %+v", j, s)
		}
	}
	if len(path) != a.taught {
		t.Errorf("the path has %d steps, want %d", len(path), a.taught)
	}
}

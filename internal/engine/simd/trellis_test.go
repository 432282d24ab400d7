package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

// bestPath tries every path that is in a cell after so many frames, and returns the best one's score and first cell.
func bestPath(initial []float32, fits [][]float32, moves *Moves, cell int) (score float64, origin int32) {
	if len(fits) == 0 || cell < MaxMove {
		return float64(initial[cell]), int32(cell)
	}
	last, earlier := fits[len(fits)-1], fits[:len(fits)-1]
	score, origin = bestPath(initial, earlier, moves, cell)
	score += float64(max(last[cell]*moves.Weights[0]-moves.Costs[0], moves.Wait))
	for k := 1; k <= MaxMove; k++ {
		s, o := bestPath(initial, earlier, moves, cell-k)
		s -= float64(moves.Costs[k])
		for _, fit := range last[cell-k+1 : cell+1] {
			s += float64(fit * moves.Weights[k])
		}
		if s > score {
			score, origin = s, o
		}
	}
	return score, origin
}

func TestAdvanceFindsTheBestOfAllPaths(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 4))
		for cells := MaxMove + TrellisBlock; cells < 40; cells += TrellisBlock {
			initial := normals(random, cells)
			trellis := Trellis{Scores: append([]float32(nil), initial...)}
			for j := range cells {
				trellis.Tags = append(trellis.Tags, int32(j))
			}
			moves := &Moves{
				Costs:   [MaxMove + 1]float32(normals(random, MaxMove+1)),
				Weights: [...]float32{0.5, 1, 0.75, 0.7},
				Wait:    -0.3,
			}
			var fits [][]float32
			for range 5 {
				fits = append(fits, normals(random, cells))
				trellis.Advance(fits[len(fits)-1], moves)
			}
			for j := range cells {
				score, origin := bestPath(initial, fits, moves, j)
				if math.Abs(score-float64(trellis.Scores[j])) > 1e-4 || origin != trellis.Tags[j] {
					t.Fatalf("cell %d has %v from %d, want %v from %d",
						j, trellis.Scores[j], trellis.Tags[j], score, origin)
				}
			}
		}
	})
}

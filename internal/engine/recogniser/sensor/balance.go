package sensor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	// balancedExamples bounds those that balance compares, each with every other.
	balancedExamples = 30
	// Each step up extraWeights must save stepCost in confusion.
	stepCost = 0.3
	// assumedRival stands in for the distance to another word, if there is none.
	assumedRival = 0.5
)

// extraWeights are those that the level and the roughness may have, where the slope and the swing have 1.
var extraWeights = []float64{0, 0.3, 1, 3, 10}

// balance chooses how much each block of features counts. A channel's level is the signal in a held
// pose and a nuisance in a drawing, and its roughness is the signal in a shake and noise elsewhere.
// Each counts only as far as the examples are told apart better for it.
func (c *calibration) balance(f *FrontEnd) {
	distances := c.blockDistances(f)
	f.blocks = slices.Clone(f.blocks)
	least := math.Inf(1)
	for i, levelWeight := range extraWeights {
		for j, roughWeight := range extraWeights {
			weights := []float64{slope: 1, roughness: roughWeight, swing: 1, level: levelWeight}
			floats.Scale(1/floats.Sum(weights), weights)
			if loss := c.confusion(distances, weights) + stepCost*float64(i+j); loss < least {
				least = loss
				for b, weight := range weights {
					f.blocks[b].weight = weight
				}
			}
		}
	}
}

// blockDistances returns the distance in each block between every two of the first examples, along their best path.
func (c *calibration) blockDistances(f *FrontEnd) [][][sampleBlockCount]float64 {
	examples := c.examples(f)
	examples = examples[:min(len(examples), balancedExamples)]
	vectors := make([]simd.Rows, len(examples))
	distances := make([][][sampleBlockCount]float64, len(examples))
	for i, t := range c.tables[:len(examples)] {
		vectors[i] = simd.NewRows(t.last-t.first, f.Tuning.Dimensions)
		for r, row := range t.rows[t.first:t.last] {
			f.embed(vectors[i].Row(r), row)
		}
		distances[i] = make([][sampleBlockCount]float64, len(examples))
		for j := range i {
			var products [sampleBlockCount]float64
			pairs := 1e-9
			examples[i].Pairs(examples[j], func(own, others int) {
				for b := range products {
					from, to := b*(f.width+1), (b+1)*(f.width+1)
					products[b] += float64(simd.Dot(vectors[i].Row(own)[from:to], vectors[j].Row(others)[from:to]))
				}
				pairs++
			})
			for b, product := range products {
				distances[i][j][b] = 1 - product/pairs/f.blocks[b].weight
			}
			distances[j][i] = distances[i][j]
		}
	}
	return distances
}

// confusion returns about how many examples are no nearer to their own word than to
// another, with blocks of some weights.
func (c *calibration) confusion(distances [][][sampleBlockCount]float64, weights []float64) (loss float64) {
	for i, row := range distances {
		own, other := math.Inf(1), math.Inf(1)
		for j := range row {
			distance := floats.Dot(row[j][:], weights) + distanceFloor
			switch {
			case c.words[j] != c.words[i]:
				other = min(other, distance)
			case j != i:
				own = min(own, distance)
			}
		}
		if math.IsInf(own, 1) {
			own = assumedSpread
		}
		if math.IsInf(other, 1) {
			other = assumedRival
		}
		loss += math.Log1p(math.Pow(own/other, 4))
	}
	return loss
}

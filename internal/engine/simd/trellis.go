package simd

// MaxMove is the most cells by which a path through a Trellis advances at once.
const MaxMove = 3

// TrellisBlock is the unit of cells that Advance works in.
const TrellisBlock = 8

// Trellis is one column of dynamic time warping: for each cell, the score of
// the best path that ends there, and a tag that the path carries along.
// The first MaxMove cells are only read, so the caller starts paths in them.
type Trellis struct {
	Scores []float32
	Tags   []int32
}

// Moves price the ways into a cell.
type Moves struct {
	Costs   [MaxMove + 1]float32 // Costs[k] is charged for advancing by k cells.
	Weights [MaxMove + 1]float32 // Weights[k] multiplies the fits that such a move gains.
	Wait    float32              // Staying in a cell gains at least this.
}

// Advance extends every path by one frame, whose fit to cell j is fits[j]. A
// move gains the weighted fits of the cells that it enters or stays in, less its cost. Of equal
// moves the shortest wins. The cells after the first MaxMove are a multiple of TrellisBlock.
func (t Trellis) Advance(fits []float32, moves *Moves) {
	cells := len(t.Scores) - MaxMove
	if cells <= 0 || cells%TrellisBlock != 0 || len(t.Tags) != len(t.Scores) || len(fits) < len(t.Scores) {
		panic("simd: bad lengths for Advance")
	}
	t.advance(fits, moves)
}

func (t Trellis) advanceGo(fits []float32, moves *Moves) {
	for j := len(t.Scores) - 1; j >= MaxMove; j-- {
		best := t.Scores[j] + max(float32(fits[j]*moves.Weights[0])-moves.Costs[0], moves.Wait)
		tag := t.Tags[j]
		var sum float32
		for k := 1; k <= MaxMove; k++ {
			sum += fits[j-k+1]
			score := float32(sum*moves.Weights[k]) - moves.Costs[k] + t.Scores[j-k]
			if score > best {
				best = score
				tag = t.Tags[j-k]
			}
		}
		t.Scores[j] = best
		t.Tags[j] = tag
	}
}

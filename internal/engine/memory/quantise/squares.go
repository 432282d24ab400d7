package quantise

import (
	"math"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// Squares is the values of some unit vectors, squared and rounded down. They
// bound a code's norm over the positions that a partial probe knows.
type Squares struct {
	blocks []simd.Panels
}

// NewSquares takes the same arguments as New, and as many Bytes.
func NewSquares(length, codes, blockCodes int, source Source) *Squares {
	s := &Squares{blocks: newBlocks(length, codes, blockCodes)}
	unit := make([]float64, length)
	levels := make([]uint8, padToQuads(length))
	for i := range codes {
		source(unit, i)
		peak := pattern.Peak(unit)
		perStep := math.MaxUint8 / (peak * peak)
		for t, v := range unit {
			levels[t] = uint8(int(v * v * perStep))
		}
		s.blocks[i/blockCodes].Set(i%blockCodes, levels, [...]float32{float32(1 / perStep), 0, 0, 0})
	}
	return s
}

// Norms works out lower bounds on the squared norms of codes over some positions.
type Norms struct {
	kernel simd.PanelProbe
	bounds Bounds
}

// Of returns a bound for each code of a block, over the positions where known is 1.
// The bounds last until the next call.
func (n *Norms) Of(squares *Squares, block int, known []float64) []float32 {
	n.kernel.Factors[0] = 1 - float32Slack
	n.kernel.Weights = flat.Resize(n.kernel.Weights, padToQuads(len(known)))
	clear(n.kernel.Weights)
	for t, weight := range known {
		n.kernel.Weights[t] = int8(weight)
	}
	panels := &squares.blocks[block]
	simd.ScorePanels(panels, n.bounds.scoring(&n.kernel, panels, 0))
	n.bounds.Release()
	return n.bounds.values
}

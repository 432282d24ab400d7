package measure

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/bitslice"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/simd"
)

// strip is the columns [from, to) of a block of planes.
type strip struct {
	block, from, to int
}

// first returns the position of the strip's first code.
func (at strip) first(p *bank.Part) int { return at.block*p.BlockCodes() + at.from*simd.ColumnCodes }

func (at strip) live(p *bank.Part) bitset.Set {
	return p.Live(at.block)[at.from*simd.ColumnWords : at.to*simd.ColumnWords]
}

func (at strip) planes(p *bank.Part) bitslice.Block { return p.Planes(at.block).Crop(at.from, at.to) }

// eachStrip takes the searches to each strip of up to so many columns in which they have live codes.
func eachStrip(ctx context.Context, searches []*Search, span Span, columns int, visit func(*Search, strip)) {
	for block := span.From; block < span.To && ctx.Err() == nil; block++ {
		width := span.Planes(block).Columns()
		for from := 0; from < width; from += columns {
			at := strip{block: block, from: from, to: min(width, from+columns)}
			for _, s := range searches {
				if !at.live(s.Part).Empty() {
					visit(s, at)
				}
			}
		}
	}
}

// planeWork counts the bits that a search fetches from memory, which its company
// shares, then the bits that it sums, the codes, and the planes.
func planeWork(p *bank.Part, fetched, summed, company int) Work {
	codes := float64(flat.CeilDiv(p.Len(), simd.ColumnCodes) * simd.ColumnCodes)
	shared := float64(min(p.Shape().Length, company*fetched)) / float64(company)
	return Work{codes * shared, codes * float64(summed), codes, float64(summed)}
}

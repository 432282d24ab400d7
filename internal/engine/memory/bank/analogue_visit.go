package bank

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

// boundedProbes is how many probes have their bounds for a block at one time.
const boundedProbes = 6 * simd.PanelProbes

type analogueVisitor = visitor[*analogueMatcher]

// visitAnalogue takes the probes to each block of a span.
func (w *workspace) visitAnalogue(ctx context.Context, visitors []analogueVisitor, s span) {
	for block := s.from; block < s.to && ctx.Err() == nil; block++ {
		bounded := partition(visitors, func(v analogueVisitor) bool {
			return v.packed && !v.sparse && !v.live[block].empty()
		})
		for group := range slices.Chunk(visitors[:bounded], boundedProbes) {
			w.boundBlock(group, s.segment, block)
		}
		for _, v := range visitors[bounded:] {
			for i := range v.live[block].all() {
				v.matcher.offerCode(s.segment, block*s.blockCodes+i)
			}
		}
	}
}

func (w *workspace) boundBlock(visitors []analogueVisitor, s *segment, block int) {
	var scorings [boundedProbes]simd.Scoring
	for i, v := range visitors {
		scorings[i] = v.matcher.bounding(&w.bounds[i], &s.quantised, block)
	}
	simd.ScorePanels(&s.quantised.blocks[block], scorings[:len(visitors)]...)
	for i, v := range visitors {
		v.matcher.sift(w, &w.bounds[i], v.part, block)
	}
}

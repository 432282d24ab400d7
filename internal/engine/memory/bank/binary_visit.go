package bank

import (
	"context"
	"math/bits"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

// A screen copies the codes, which only so many probes and codes repay.
const (
	minScreenedProbes = 8
	minScreenedCodes  = 1 << 12
)

type binaryVisitor = visitor[*binaryMatcher]

// visitBinary takes each probe the quickest way through a span: by its index,
// through a screen with the other plain probes, or else by sums of its own.
func (w *workspace) visitBinary(ctx context.Context, visitors []binaryVisitor, s span) {
	if s.index != nil {
		sharers := ceilDiv(len(visitors), 32) // a scan is shared only among the few that give up
		visitors = slices.DeleteFunc(visitors, func(v binaryVisitor) bool {
			return v.matcher.lookUp(v.part, s.index, sharers)
		})
	}
	screened := 0
	if len(visitors) >= minScreenedProbes && s.count >= minScreenedCodes {
		screened = partition(visitors, func(v binaryVisitor) bool { return v.matcher.plain() && !v.sparse })
	}
	if screened >= minScreenedProbes {
		w.screenSpan(ctx, visitors[:screened], s)
		visitors = visitors[screened:]
	}
	for block := s.from; block < s.to && len(visitors) > 0 && ctx.Err() == nil; block++ {
		w.sumBlock(visitors, s.segment, block)
	}
}

// partition moves the elements that pass a test to the front, and counts them.
func partition[E any](s []E, test func(E) bool) int {
	n := 0
	for i := range s {
		if test(s[i]) {
			s[n], s[i] = s[i], s[n]
			n++
		}
	}
	return n
}

// strip is the columns [from, to) of a block.
type strip struct {
	block, from, to int
}

// first returns the position of the strip's first code.
func (s strip) first(in *segment) int { return s.block*in.blockCodes + s.from*simd.ColumnCodes }

func (s strip) live(p *part) mask {
	return p.live[s.block][s.from*simd.ColumnWords : s.to*simd.ColumnWords]
}

// sumBlock gives a lone probe the whole block, whose long planes come quickest
// from memory. Several probes take it a strip at a time, which stays in the cache.
func (w *workspace) sumBlock(visitors []binaryVisitor, s *segment, block int) {
	columns := s.columns(block)
	step := columns
	if len(visitors) > 1 {
		step = s.stripColumns
	}
	for from := 0; from < columns; from += step {
		at := strip{block: block, from: from, to: min(columns, from+step)}
		for _, v := range visitors {
			if v.live[block] != nil && !at.live(v.part).empty() {
				v.matcher.scan(w, v.part, at)
			}
		}
	}
}

// screenSpan scans a span for plain probes. Each is called back only for the
// columns that hold a code within its limit.
func (w *workspace) screenSpan(ctx context.Context, visitors []binaryVisitor, s span) {
	length := s.shape.Length
	lists := make([][]uint32, len(visitors))
	for i, v := range visitors {
		lists[i] = v.matcher.distance.lists
	}
	w.screen.Reset(length, bits.Len(uint(length+length/2)), lists)
	setBound := func(probe, first int) {
		m := visitors[probe].matcher
		w.screen.SetBound(probe, m.distance.bound(m.limitFrom(s.segment, first)))
	}
	for probe := range visitors {
		setBound(probe, s.from*s.blockCodes)
	}
	for block := s.from; block < s.to && ctx.Err() == nil; block++ {
		if !slices.ContainsFunc(visitors, func(v binaryVisitor) bool { return !v.live[block].empty() }) {
			continue
		}
		codes := &s.planes[block]
		w.screen.Run(codes.bits.Slice(0, length), codes.zeros, func(probe, column int, totals simd.Planes) {
			v := visitors[probe]
			at := strip{block: block, from: column, to: column + totals.Columns()}
			w.costs.adopt(&v.matcher.distance, totals)
			v.matcher.offerNearest(w, v.part, at)
			setBound(probe, at.first(s.segment)+totals.Columns()*simd.ColumnCodes)
		})
	}
}

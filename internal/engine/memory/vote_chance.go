package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
)

// setChances gives each group the false-match probability of its best hit.
func (r *Recaller) setChances(ctx context.Context, probes []pattern.Probe, groups []*Group) error {
	type try struct{ probe, shift int }
	byTry := map[try][]*Group{}
	for _, g := range groups {
		t := try{probe: g.Probe, shift: g.Best.Shift}
		byTry[t] = append(byTry[t], g)
	}
	for t, groups := range byTry {
		probe := probes[t.probe].Rolled(r.codes.Shape().Length, -t.shift)
		codes := r.codesFor(probe)
		slices.SortFunc(groups, func(x, y *Group) int { return search.CompareHits(x.Best, y.Best) })
		fitOf := func(g *Group) fit {
			return r.newFit(codes, probe, g.Best, r.codeOf(g.Best), len(probes), defaultMaxFalseMatch)
		}
		var failed error
		ofSigns := risingBounds(len(groups), func(i int) float64 {
			chance, err := fitOf(groups[i]).chanceOfSigns(ctx)
			failed = cmp.Or(failed, err)
			return chance
		})
		if err := cmp.Or(failed, ctx.Err()); err != nil {
			return err
		}
		for i, g := range groups {
			g.FalseMatchProbability = max(ofSigns[i], fitOf(g).chanceOfKind())
		}
	}
	return nil
}

// risingBounds returns bounds on n chances that rise in turn. Working one out may
// take a search of the codes. So where two are close, the later serves for all between.
func risingBounds(n int, boundOf func(int) float64) []float64 {
	const closeRatio = 1.5
	bounds := make([]float64, n)
	var fillBetween func(first, last int)
	fillBetween = func(first, last int) {
		if last-first < 2 || bounds[last] <= closeRatio*bounds[first] {
			for i := first + 1; i < last; i++ {
				bounds[i] = bounds[last]
			}
			return
		}
		middle := (first + last) / 2
		bounds[middle] = boundOf(middle)
		fillBetween(first, middle)
		fillBetween(middle, last)
	}
	bounds[0] = boundOf(0)
	if n > 1 {
		bounds[n-1] = boundOf(n - 1)
		fillBetween(0, n-1)
	}
	return bounds
}

//go:build !purego

package simd

type kernelScoring = struct {
	scores  *float32
	reached *uint64
	weights *int8
	factors *[PanelTerms]float32
	start   int32
	floor   float32
}

func (s *Scoring) forKernel() kernelScoring {
	return kernelScoring{&s.Scores[0], &s.Reached[0], &s.Probe.Weights[0], &s.Probe.Factors, s.Probe.Start, s.Floor}
}

// scorePanels does the first of the scorings, or more, and returns how many.
func scorePanels(p *Panels, s []Scoring) int {
	levels, terms, panels := &p.levels[0], &p.terms[0], p.Len()/PanelCodes
	switch {
	case active == avx512 && len(s) > 1:
		scorePanelsTwiceAVX512(levels, terms, panels, p.quads, [...]kernelScoring{s[0].forKernel(), s[1].forKernel()})
		return 2
	case active == avx512:
		scorePanelsAVX512(levels, terms, panels, p.quads, [...]kernelScoring{s[0].forKernel()})
	case active == avx2:
		scorePanelsAVX2(levels, terms, panels, p.quads, [...]kernelScoring{s[0].forKernel()})
	default:
		scorePanelsGo(p, &s[0])
	}
	return 1
}

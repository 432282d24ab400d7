//go:build !purego

package simd

func scorePanels(scores []float32, reached []uint64, p *Panels, probe *PanelProbe, floor float32) {
	switch active {
	case avx512:
		scorePanelsAVX512(&scores[0], reached, &p.levels[0], &p.terms[0], probe.Weights, probe.Start, &probe.Factors, floor)
	case avx2:
		scorePanelsAVX2(&scores[0], reached, &p.levels[0], &p.terms[0], probe.Weights, probe.Start, &probe.Factors, floor)
	default:
		scorePanelsGo(scores, reached, p, probe, floor)
	}
}

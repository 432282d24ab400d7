//go:build !amd64 || purego

package simd

func scorePanels(scores []float32, reached []uint64, p *Panels, probe *PanelProbe, floor float32) {
	scorePanelsGo(scores, reached, p, probe, floor)
}

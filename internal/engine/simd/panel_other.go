//go:build !amd64 || purego

package simd

func scorePanels(p *Panels, scorings []Scoring) { scorePanelsGo(p, scorings) }

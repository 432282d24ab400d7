//go:build !(amd64 || arm64) || purego

package simd

const levelFlip = 0

func scorePanels(p *Panels, scorings []Scoring) { scorePanelsGo(p, scorings) }

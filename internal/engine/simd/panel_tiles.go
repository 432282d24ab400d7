//go:build (amd64 || arm64) && !purego

package simd

import "unsafe"

// panelKernel is scorePanelGo for a tile of adjacent Scorings. Meanwhile it
// prefetches from ahead bytes past levels, and moves on by pace bytes a quad.
type panelKernel func(levels *uint8, terms *float32, quads, panel int, tile *byte, ahead, pace int)

const (
	quadBytes      = 4 * PanelCodes
	panelLookAhead = 4096 // bytes, for a lone probe, which reads a panel straight through
)

// scorePanels gives a panel to every tile of probes while it is in the cache.
// The tiles share out the fetching of the next, so that memory is never idle.
func scorePanels(p *Panels, scorings []Scoring) {
	kernels := panelKernels[activeMultiplier]
	if kernels == nil {
		scorePanelsGo(p, scorings)
		return
	}
	tiles := (len(scorings) + len(kernels) - 1) / len(kernels)
	size, larger := len(scorings)/tiles, len(scorings)%tiles
	pace := (quadBytes + tiles - 1) / tiles
	distance := panelLookAhead
	if len(scorings) > 1 {
		distance = max(distance, p.quads*quadBytes)
	}
	for panel := range p.Len() / PanelCodes {
		levels, terms := &p.levels[panel*p.quads*quadBytes], &p.terms[panel*PanelTerms*PanelCodes]
		first := 0
		for tile := range tiles {
			probes := size
			if tile < larger {
				probes++
			}
			ahead := distance + tile*pace*p.quads
			kernels[probes-1](levels, terms, p.quads, panel, (*byte)(unsafe.Pointer(&scorings[first])), ahead, pace)
			first += probes
		}
	}
}

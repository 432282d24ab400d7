//go:build !amd64 || purego

package simd

func scorePanels(p *Panels, s []Scoring) int {
	scorePanelsGo(p, &s[0])
	return 1
}

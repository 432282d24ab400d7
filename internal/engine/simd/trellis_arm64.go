//go:build !purego

package simd

func (t Trellis) advance(fits []float32, moves *Moves) {
	if active == plainGo {
		t.advanceGo(fits, moves)
		return
	}
	advanceNEON(&t.Scores[0], &t.Tags[0], &fits[0], len(t.Scores)-MaxMove, &moves.Costs[0])
}

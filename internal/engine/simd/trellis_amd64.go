//go:build !purego

package simd

func (t Trellis) advance(fits []float32, moves *Moves) {
	scores, tags, cells := &t.Scores[0], &t.Tags[0], len(t.Scores)
	switch active {
	case avx512:
		advanceAVX512(scores, tags, &fits[0], cells, &moves.Costs[0], &moves.Weights[0], moves.Wait)
	case avx2:
		advanceAVX2(scores, tags, &fits[0], cells, &moves.Costs[0], &moves.Weights[0], moves.Wait)
	default:
		t.advanceGo(fits, moves)
	}
}

package features

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/chain"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	// repeatFrames is the least length of a part that may be a repetition. Briefer ones, such as knocks, make a rhythm.
	repeatFrames = 20
	// repeatSimilarity is the least similarity of two parts that are one thing said twice.
	repeatSimilarity = 0.45

	// Two frames whose vectors have the cosine c agree by ((c + cosineBias) / (1 + cosineBias))², times their weights.
	cosineBias = 0.25
	// cutCredit is the agreement granted to frames that a part may have lost, when it starts or stops at full loudness.
	cutCredit = 0.12
	// tempoCredit makes up for the slopes in a vector, which change with the tempo.
	tempoCredit    = 0.08
	frameStiffness = 0.15
	// lengthTrust is the share of a difference in length that is put down to the tempo.
	lengthTrust = 0.5
)

// repeats reports whether the parts of a word are one thing said several times, and not a phrase.
func (w Word) repeats(clip []Frame) bool {
	if len(w.Parts) < 2 {
		return false
	}
	layout := LayoutOf(clip[w.Start:w.End])
	var parts [2]Sequence
	for i, span := range w.Parts[:2] {
		if span.End-span.Start < repeatFrames {
			return false
		}
		w.Span = Span{span.Start, min(span.End, span.Start+chain.MaxFrames*Stride)}
		parts[i] = w.Spectrogram(clip, layout).Encode()
	}
	return similarity(parts[0], parts[1]) >= repeatSimilarity
}

// similarity returns how well two sequences agree along their best chain, from 0 to about 1.
func similarity(first, second Sequence) float64 {
	aligner := chain.Borrow()
	defer aligner.Return()
	stretch := chain.LogStretch(len(first.Vectors), len(second.Vectors))
	votes := aligner.Reset(chain.Frames, frameStiffness, lengthTrust*stretch, len(first.Vectors), len(second.Vectors))
	norms := root(simd.Dot(first.Weights, first.Weights) * simd.Dot(second.Weights, second.Weights))
	for j := range first.Vectors {
		row := votes.From(j, 0).Data
		for t := range second.Vectors {
			agreement := max(0, simd.Dot(first.Vectors[j][:], second.Vectors[t][:])+cosineBias) / (1 + cosineBias)
			row[t] = agreement * agreement * first.Weights[j] * second.Weights[t] / norms
		}
	}
	return aligner.Best(first.cuts(), second.cuts()) * (1 + tempoCredit*stretch*stretch)
}

// cuts returns the credit at each end. The outermost frames are fades, so the ones next to them show a cut.
func (s Sequence) cuts() chain.Edges {
	credit := func(weight float32) float32 { return cutCredit * float32(min(1, math.Pow(float64(weight), 4))) }
	return chain.Edges{Start: credit(s.Weights[1]), End: credit(s.Weights[len(s.Weights)-2])}
}

package features

import (
	"math"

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

	// longestPart is the most vectors of a part that are compared.
	longestPart = 512
	// segmentFrames is the number of vectors that share one tempo.
	segmentFrames = 4
	// overhang is the most vectors by which a segment may outlast the second part.
	overhang = 2
)

// stretches are the ratios of length that a segment may take.
var stretches = [...]float64{0.35, 0.55, 0.75, 1, 1.33, 1.78, 2.38}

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
		w.Span = Span{span.Start, min(span.End, span.Start+longestPart*Stride)}
		parts[i] = w.Spectrogram(clip, layout).Encode()
	}
	return similarity(parts[0], parts[1]) >= repeatSimilarity
}

// similarity returns how well two sequences agree along their best chain, from 0 to about 1.
func similarity(first, second Sequence) float64 {
	stretch := min(max(math.Log(float64(len(second.Vectors))/float64(len(first.Vectors))), -math.Ln2), math.Ln2)
	votes := make([][]float32, len(first.Vectors))
	norms := root(simd.Dot(first.Weights, first.Weights) * simd.Dot(second.Weights, second.Weights))
	for j := range first.Vectors {
		votes[j] = make([]float32, len(second.Vectors))
		for t := range second.Vectors {
			agreement := max(0, simd.Dot(first.Vectors[j][:], second.Vectors[t][:])+cosineBias) / (1 + cosineBias)
			votes[j][t] = agreement * agreement * first.Weights[j] * second.Weights[t] / norms
		}
	}
	return bestChain(votes, lengthTrust*stretch, first.cuts(), second.cuts()) * (1 + tempoCredit*stretch*stretch)
}

// edges holds a number for the start and for the end of a part.
type edges struct{ start, end float32 }

// cuts returns the credit at each end. The outermost frames are fades, so the ones next to them show a cut.
func (s Sequence) cuts() edges {
	credit := func(weight float32) float32 { return cutCredit * float32(min(1, math.Pow(float64(weight), 4))) }
	return edges{start: credit(s.Weights[1]), end: credit(s.Weights[len(s.Weights)-2])}
}

// bestChain cuts the first part into segments, lays each along a straight line in the second, and
// returns the most votes, up to 1, that a chain of such lines collects. A line pays for its departure
// from an overall stretch, which is a log. Either part may run on past the other, and earns its edges' credit for that.
func bestChain(votes [][]float32, overall float64, first, second edges) float64 {
	rows, columns := len(votes), len(votes[0])
	totals := make([]float32, columns+overhang) // of the best chain so far that ends in each column
	for t := range columns {
		totals[t] = first.start * float32(t+1) / float32(columns)
	}
	var best float32
	segments := max(1, (rows+segmentFrames/2)/segmentFrames)
	for k := range segments {
		from, to := k*rows/segments, (k+1)*rows/segments
		totals = extend(totals, second.start*float32(from)/float32(rows), votes[from:to], overall, rows)
		for t, total := range totals {
			if to == rows || t >= columns-1 {
				total += second.end * float32(rows-to) / float32(rows)
				best = max(best, total+first.end*float32(max(0, columns-1-t))/float32(columns))
			}
		}
	}
	return float64(min(best, 1))
}

// extend returns the totals of chains that go on through a segment of a part with so many rows.
// A chain that starts before the first column starts with a credit.
func extend(totals []float32, credit float32, segment [][]float32, overall float64, rows int) []float32 {
	extended := make([]float32, len(totals))
	length := len(segment)
	for _, stretch := range stretches {
		span := max(1, int(float64(length)*stretch+0.5))
		weight := float32(math.Sqrt(float64(span) / float64(length)))
		departure := float32(math.Log(stretch) - overall)
		cost := frameStiffness * departure * departure * float32(length) / float32(rows)
		for t := range extended {
			total := credit
			if t >= span {
				total = totals[t-span]
			}
			for j, row := range segment {
				if column := t + 1 - span + (2*j+1)*span/(2*length); 0 <= column && column < len(row) {
					total += weight * row[column]
				}
			}
			extended[t] = max(extended[t], total-cost)
		}
	}
	return extended
}

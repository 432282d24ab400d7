package population

import (
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	maxSample = 256
	// A sample of long codes is smaller, so that reading it stays quick.
	maxSampleBits   = 1 << 21
	maxSampleValues = 1 << 20
)

// SampleSize returns the most codes that [Fit] takes.
func SampleSize(shape pattern.Shape) int {
	if shape.Kind == pattern.Analogue {
		return min(maxSample, maxSampleValues/shape.Length)
	}
	return min(maxSample, maxSampleBits/shape.Length)
}

// Bytes returns about the memory that the model of so many codes takes.
func Bytes(shape pattern.Shape, codes int) int64 {
	codes = min(codes, SampleSize(shape))
	if shape.Kind == pattern.Analogue {
		return int64(codes * 2 * 4 * roundUp(shape.Length, simd.DotBlock))
	}
	return int64(codes * 2 * 8 * pattern.Words(shape.Length))
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// sample holds some codes in the form that is quickest to compare.
type sample interface {
	size() int
	// distances sets dst to the distances of code i from the first codes.
	distances(dst []float32, i int)
	// keep drops all codes but the listed ones, which are in order. It comes before any comparison.
	keep(codes []int)
	compare(dst *comparison, probe, best pattern.Probe)
}

func newSample(shape pattern.Shape, codes []pattern.Probe) sample {
	if shape.Kind == pattern.Analogue {
		return newAnalogueSample(shape, codes)
	}
	return newBinarySample(shape, codes)
}

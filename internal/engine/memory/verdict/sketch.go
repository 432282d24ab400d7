package verdict

import "math"

// SketchSize is the most entries that a sketch has. A model reads the first 256,
// and the rest only to get past a crowd of near copies.
const SketchSize = 4_096

// Sketch is a bottom-k sample: the distinct patterns of lowest hash, in order of
// hash. It depends only on which patterns are stored. T is a code, or where one lies.
type Sketch[T any] []Entry[T]

// Entry is a code and the hash of its pattern.
type Entry[T any] struct {
	Hash uint32
	Code T
}

// Merge returns the sketch of two sets of codes together, such as two segments
// or two shards. Of two codes with one hash, it keeps the lesser.
func (s Sketch[T]) Merge(other Sketch[T], less func(a, b T) bool) Sketch[T] {
	if len(s) == 0 {
		return other
	}
	merged := make(Sketch[T], 0, min(len(s)+len(other), SketchSize))
	for len(s) > 0 && len(other) > 0 && len(merged) < SketchSize {
		if other[0].Hash < s[0].Hash || other[0].Hash == s[0].Hash && less(other[0].Code, s[0].Code) {
			s, other = other, s
		}
		if other[0].Hash == s[0].Hash {
			other = other[1:]
		}
		merged = append(merged, s[0])
		s = s[1:]
	}
	if len(s) == 0 {
		s = other
	}
	return append(merged, s[:min(len(s), SketchSize-len(merged))]...)
}

// Distinct returns the number of distinct patterns. From SketchSize on it is an
// estimate, with a standard error of 1.6%.
func (s Sketch[T]) Distinct() float64 {
	if len(s) < SketchSize {
		return float64(len(s))
	}
	return (SketchSize - 1) * math.MaxUint32 / float64(s[SketchSize-1].Hash)
}

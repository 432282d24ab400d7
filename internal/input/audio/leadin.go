package audio

import (
	"slices"
)

// leadIn counts the samples that a codec puts before the audio and that are still to be
// dropped, so that times stay true. It is dropped from only the first of joined files:
// dropped samples escape the limit on a clip's length, so their number must be bounded.
type leadIn int

// drop removes as much of the lead-in as it can from the start of samples[from:].
func (l *leadIn) drop(samples []float32, from int) []float32 {
	n := min(int(*l), len(samples)-from)
	*l -= leadIn(n)
	return slices.Delete(samples, from, from+n)
}

// Package features turns sound into the events that word recognisers hear.
//
// Samples are mono, at [Rate], and within ±1. They pass through these steps,
// each of which clips and streams share:
//
//	samples → [Frame]     mel power every 10 ms ([Analyser])
//	frames  → [Word]      the strongest burst of sound ([FindWord])
//	frames  → [Sequence]  unit vectors of cepstra and their slopes ([Spectrogram.Encode])
//	vectors → [Event]     the peaks of fixed projections ([Sequence.Peaks])
//
// Two sounds can be compared only on the same [Layout] of bands.
package features

// Event says that a channel fired.
type Event struct {
	Channel  int
	Time     float64 // in seconds
	Strength float64 // above 0
}

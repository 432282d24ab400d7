// Package features analyses sound into mel frames, finds the word in a clip,
// and makes the events of the front end peaks.
//
// Samples are mono, at [Rate], and within ±1. Clips and streams share the first
// step, which feeds the encoder. The others need a whole clip.
//
//	samples → [Frame]     mel power every 10 ms ([Analyser])
//	frames  → [Word]      the strongest burst of sound ([FindWord])
//	frames  → [Sequence]  unit vectors of cepstra and their slopes ([Spectrogram.Encode])
//	vectors → [Event]     the peaks of fixed projections ([PeakEvents])
//
// Users store the events as examples, so no constant on that path may change.
package features

// Event says that a channel fired.
type Event struct {
	Channel  int     `json:"channel"`
	Time     float64 `json:"time"`     // in seconds
	Strength float64 `json:"strength"` // above 0
}

// Package trial measures how well words are recognised, on recordings that nothing
// was fitted to. The accuracy tests run it on the engine, and bench/accuracy and bench/sensors through HTTP.
package trial

import (
	"context"
	"fmt"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/testenv/corpus"
)

// Example is a sound and the word that it holds.
type Example struct {
	Word  string
	Sound corpus.Sound
}

// Subject is a recogniser under test, with default settings.
type Subject interface {
	// Teach replaces all that has been taught. It passes over an example that is refused for holding no word.
	Teach(ctx context.Context, examples []Example) error
	// Configure sets phrases, and wake words if there are any, until the next Teach.
	Configure(ctx context.Context, phrases phrase.Set, wake []string) error
	// Recognise returns the text of a clip's match or else its first candidate, and whether there is a match.
	Recognise(ctx context.Context, clip corpus.Sound) (word string, matched bool, err error)
	// Listen returns the detections in a stream, each with its text as its word.
	Listen(ctx context.Context, stream corpus.Sound) ([]hypothesis.Hypothesis, error)
}

// Figure is a count of events, in a number of tries or of hours.
type Figure struct {
	Name   string
	Count  int
	Of     float64
	Hourly bool
}

// Rate returns the count as a percentage, or for an hour.
func (f Figure) Rate() float64 {
	if f.Hourly {
		return float64(f.Count) / f.Of
	}
	return 100 * float64(f.Count) / f.Of
}

func (f Figure) String() string {
	if f.Hourly {
		return fmt.Sprintf("%.2f an hour (%d in %.1f h)", f.Rate(), f.Count, f.Of)
	}
	return fmt.Sprintf("%.1f%% (%d of %.0f)", f.Rate(), f.Count, f.Of)
}

// count adds a try, and an event if there was one.
func (f *Figure) count(happened bool) {
	f.Of++
	if happened {
		f.Count++
	}
}

// Trial takes some measurements of a subject.
type Trial func(ctx context.Context, s Subject) ([]Figure, error)

// Part is a named trial, which Prepare reads or makes the sounds for.
type Part struct {
	Name    string
	Needs   []string // programs
	Prepare func(ctx context.Context) (Trial, error)
}

// Parts lists every trial.
var Parts = []Part{
	{"wake", []string{"sox"}, prepareWake},
	{"words", nil, prepareWords},
	{"threshold", nil, prepareThreshold},
	{"near", []string{"espeak-ng"}, prepareNear},
	{"signals", nil, prepareSignals},
	{"digits", nil, prepareDigits},
	{"remote", []string{"espeak-ng"}, prepareRemote},
}

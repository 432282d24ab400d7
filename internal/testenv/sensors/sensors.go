// Package sensors makes events and samples to teach and to test with, from real speech,
// real gestures and chance. The accuracy tests, the benchmarks and the fitting of the verdicts share it.
package sensors

import (
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

// Sensor is a source of events, or of samples if it has a rate.
type Sensor struct {
	Channels int
	Rate     float64
}

// Take is one clip of a word. It has events or rows.
type Take struct {
	Word   string
	Events []features.Event
	Rows   [][]float64
}

// Set is the takes of some words by one person with one sensor.
type Set struct {
	Sensor
	Words [][]Take
}

// Session is one recogniser: what it is taught, and what it is asked.
type Session struct {
	Sensor
	Teach, Test []Take
	Untaught    []Take // of other words
}

// Session teaches the first few takes of the first few words, and keeps the later takes of every word to ask about.
func (s Set) Session(words, examples int) Session {
	session := Session{Sensor: s.Sensor}
	for i, takes := range s.Words {
		if i < words {
			session.Teach = append(session.Teach, takes[:examples]...)
			session.Test = append(session.Test, takes[examples:]...)
		} else {
			session.Untaught = append(session.Untaught, takes[examples:]...)
		}
	}
	return session
}

// ShuffledWords returns the set with its words in a random order.
func (s Set) ShuffledWords(random *rand.Rand) Set {
	s.Words = shuffled(s.Words, random)
	return s
}

// Shuffled returns the set with its words, and the takes of each, in a random order.
func (s Set) Shuffled(random *rand.Rand) Set {
	s = s.ShuffledWords(random)
	for i, takes := range s.Words {
		s.Words[i] = shuffled(takes, random)
	}
	return s
}

func shuffled[T any](items []T, random *rand.Rand) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// Map returns the set as another sensor would give it.
func (s Set) Map(to Sensor, convert func(Take) Take) Set {
	mapped := Set{Sensor: to, Words: make([][]Take, len(s.Words))}
	for i, takes := range s.Words {
		for _, take := range takes {
			converted := convert(take)
			converted.Word = take.Word
			mapped.Words[i] = append(mapped.Words[i], converted)
		}
	}
	return mapped
}

// Part is one half of a corpus.
type Part int

// The verdicts are fitted on one part, and the figures are measured on the other.
const (
	Reported Part = iota
	Fitted
)

func half[T any](items []T, p Part) []T { return items[int(p)*len(items)/2:][:len(items)/2] }

func between(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

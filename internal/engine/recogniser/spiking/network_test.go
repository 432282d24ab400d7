package spiking

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/fault"
)

// school has taught a network some random words, one example each.
type school struct {
	testing.TB
	random   *rand.Rand
	words    []string
	patterns [][]features.Event
	network  *Network
}

func newSchool(tb testing.TB, seed uint64, count, channels int, seconds float64) *school {
	s := &school{TB: tb, random: rand.New(rand.NewPCG(seed, 77))}
	var examples []Example
	for i := range count {
		pattern := make([]features.Event, channels)
		for channel := range pattern {
			pattern[channel] = features.Event{Channel: channel, Time: seconds * s.random.Float64(), Strength: 1}
		}
		s.patterns = append(s.patterns, pattern)
		examples = append(examples, Example{ID: wordName(i), Word: wordName(i), Events: inOrder(pattern)})
		s.words = append(s.words, wordName(i))
	}
	s.network = New(examples)
	slices.Sort(s.words)
	return s
}

func wordName(i int) string { return fmt.Sprint("word", i) }

func inOrder(events []features.Event) []features.Event {
	return slices.SortedStableFunc(slices.Values(events), byTime)
}

// listening fills in the options that a recogniser would.
func (s *school) listening(o Options) Options {
	if o.Words == nil {
		o.Words = s.words
	}
	o.Threshold = 0.5
	return o
}

// result is a ranking, and its first if that reaches the threshold.
type result struct {
	Match      *hypothesis.Hypothesis
	Candidates []hypothesis.Hypothesis
}

// say returns a word stretched in time, with 10 ms of jitter.
func (s *school) say(word int, stretch, start float64) []features.Event {
	events := slices.Clone(s.patterns[word])
	for i := range events {
		events[i].Time = start + stretch*events[i].Time + 0.01*s.random.NormFloat64()
	}
	return events
}

func (s *school) shuffled(events []features.Event) []features.Event {
	s.random.Shuffle(len(events), func(i, j int) { events[i].Time, events[j].Time = events[j].Time, events[i].Time })
	return events
}

func (s *school) hear(events []features.Event, o Options) result {
	s.Helper()
	o = s.listening(o)
	ranked, err := s.network.Recognise(s.Context(), inOrder(events), o)
	if err != nil {
		s.Fatal(err)
	}
	if ranked[0].Score < o.Threshold {
		return result{Candidates: ranked}
	}
	return result{&ranked[0], ranked}
}

func matched(r result, word int) bool { return r.Match != nil && r.Match.Word == wordName(word) }

func TestWordsAreHeardAtAnyTempoAndShuffledOnesAreNot(t *testing.T) {
	for _, size := range []struct {
		channels int
		seconds  float64
	}{{40, 0.5}, {40, 0.3}, {40, 60}, {MinRows, 0.5}, {200, 0.5}} {
		for i, stretch := range []float64{0.6, 1, 1.4} {
			s := newSchool(t, uint64(size.channels+i), 10, size.channels, size.seconds)
			heard := 0
			accepted := 0
			for trial := range 100 {
				word := trial % 10
				o := Options{Seed: uint64(trial)}
				if matched(s.hear(s.say(word, stretch, 0), o), word) {
					heard++
				}
				if s.hear(s.shuffled(s.say(word, stretch, 0)), o).Match != nil {
					accepted++
				}
			}
			if heard < 95 || accepted > 5 {
				t.Errorf("%+v × %v: %d%% heard, %d%% of shuffles accepted", size, stretch, heard, accepted)
			}
		}
	}
}

// Currents that all start together, or are restarted all the time, are alike too.
func TestABurstOrAHailOfEventsIsNoWord(t *testing.T) {
	s := newSchool(t, 10, 10, 40, 0.5)
	var hail []features.Event
	for range 5000 {
		hail = append(hail, features.Event{Channel: s.random.IntN(40), Time: 2 * s.random.Float64(), Strength: 1})
	}
	for _, events := range [][]features.Event{s.say(0, 0, 0), hail} {
		if r := s.hear(events, Options{}); r.Match != nil {
			t.Errorf("%d events matched %+v", len(events), r.Match)
		}
	}
}

func TestCuttingTheLateralConnectionsSilencesGamma(t *testing.T) {
	s := newSchool(t, 1, 10, 40, 0.5)
	for trial := range 100 {
		events := s.say(trial%10, 0.6+0.008*float64(trial), 0)
		if r := s.hear(events, Options{Seed: uint64(trial), CutLateral: true}); r.Match != nil {
			t.Fatalf("trial %d matched %+v", trial, r.Match)
		}
	}
}

func TestAMatchSaysWhenAndHowFast(t *testing.T) {
	const unixTime = 1.8e9
	s := newSchool(t, 2, 10, 40, 0.5)
	strays := []features.Event{
		{Channel: 1, Strength: 1},
		{Channel: 2, Time: unixTime - 0.3, Strength: 1},
		{Channel: 3, Time: 2 * unixTime, Strength: 1},
	}
	for word, stretch := range []float64{0.6, 0.8, 1, 1.2, 1.4} {
		r := s.hear(append(s.say(word, stretch, unixTime), strays...), Options{})
		if !matched(r, word) {
			t.Fatalf("× %v: got %+v", stretch, r)
		}
		start := unixTime + stretch*slices.MinFunc(s.patterns[word], byTime).Time
		end := unixTime + stretch*slices.MaxFunc(s.patterns[word], byTime).Time
		m := r.Match
		if math.Abs(m.Start-start) > 0.02 || math.Abs(m.End-end) > 0.02 || math.Abs(m.Tempo*stretch-1) > 0.06 {
			t.Errorf("× %v from %.3f to %.3f: got %+v", stretch, start, end, m)
		}
	}
}

func TestTheSeedDecidesTheNoiseAndOtherColumnsDoNotMatter(t *testing.T) {
	s := newSchool(t, 3, 10, 40, 0.5)
	events := s.say(4, 1, 0)
	all := s.hear(events, Options{Seed: 9})
	if again := s.hear(events, Options{Seed: 9}); !reflect.DeepEqual(again, all) {
		t.Errorf("one seed gave %+v and %+v", all, again)
	}
	if other := s.hear(events, Options{Seed: 10}); other.Match.Score == all.Match.Score {
		t.Errorf("two seeds gave the score %v", all.Match.Score)
	}
	alone := s.hear(events, Options{Seed: 9, Words: []string{wordName(4)}})
	if len(all.Candidates) != 10 || len(alone.Candidates) != 1 || *alone.Match != *all.Match {
		t.Errorf("alone %+v, with the others %+v", alone, all)
	}
}

func TestWhatCannotBeSimulatedIsRefused(t *testing.T) {
	few := newSchool(t, 5, 2, MinRows-1, 0.5)
	_, refusal := few.network.Recognise(t.Context(), inOrder(few.patterns[0]), few.listening(Options{}))
	if fault.KindOf(refusal) != fault.Invalid {
		t.Errorf("too few channels: got %v", refusal)
	}

	s := newSchool(t, 6, 10, 40, 0.5)
	var day []features.Event
	for second := range 86_400 {
		day = append(day, features.Event{Channel: second % 40, Time: float64(second), Strength: 1})
	}
	if _, err := s.network.Recognise(t.Context(), day, s.listening(Options{})); fault.KindOf(err) != fault.TooLarge {
		t.Errorf("a day of events: got %v", err)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, failure := s.network.Trace(cancelled, inOrder(s.patterns[0]), s.listening(Options{}))
	if !errors.Is(failure, context.Canceled) {
		t.Errorf("cancelled: got %v", failure)
	}
}

func BenchmarkRecognise(b *testing.B) {
	for _, columns := range []int{10, 1000} {
		b.Run(fmt.Sprint(columns, " columns"), func(b *testing.B) {
			s := newSchool(b, 1, columns, 40, 0.5)
			events := s.say(0, 1, 0)
			for b.Loop() {
				s.hear(events, Options{})
			}
		})
	}
}

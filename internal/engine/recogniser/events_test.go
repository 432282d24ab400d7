package recogniser

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/testenv/property"
)

var forty = Settings{Channels: 40}

// pattern is a word of events.
type pattern []features.Event

func randomPattern(rng *rand.Rand, seconds float64) (p pattern) {
	for range 40 {
		p = append(p, features.Event{Channel: rng.IntN(forty.Channels), Time: seconds * rng.Float64(), Strength: 1})
	}
	return p
}

func (p pattern) said(rng *rand.Rand, start, length, jitter float64) pattern {
	p = slices.Clone(p)
	for i := range p {
		p[i].Time = start + length*p[i].Time + jitter*rng.NormFloat64()
	}
	return p
}

func (p pattern) utterance(t *testing.T, s Settings) *Utterance {
	t.Helper()
	u, err := FromEvents(p, s)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// teachPatterns teaches one example each of ten words, named by their indices.
func teachPatterns(t *testing.T, rng *rand.Rand, s Settings, seconds float64) (*Vocabulary, []pattern) {
	v := New(s)
	patterns := make([]pattern, 10)
	for i := range patterns {
		patterns[i] = randomPattern(rng, seconds)
		v = v.With(NewExample(strconv.Itoa(i), strconv.Itoa(i), patterns[i].utterance(t, s)))
	}
	return v, patterns
}

func recognise(t *testing.T, v *Vocabulary, u *Utterance, words ...string) Result {
	t.Helper()
	result, err := v.Recognise(t.Context(), u, Options{Words: words})
	if err != nil {
		t.Error(err)
	}
	return result
}

func (r Result) word() string {
	if r.Match == nil {
		return ""
	}
	return r.Match.Word
}

func TestEventWordsAreRecognisedAtAnyTempoAndScale(t *testing.T) {
	for _, c := range []struct{ seconds, resolution, jitter float64 }{
		{0.4, 0, 0.01}, {1, 0, 0.01}, {3, 0, 0.01}, {60, 0, 0.01}, {86_400, 0, 0.01}, {600, 10, 10},
		{0.005, 1e-4, 1e-4},
	} {
		rng := rand.New(rand.NewPCG(1, 1))
		s := Settings{Channels: forty.Channels, Resolution: c.resolution}
		v, patterns := teachPatterns(t, rng, s, c.seconds)
		missed := 0
		accepted := 0
		for i, p := range patterns {
			for _, length := range []float64{0.5, 0.8, 1.3, 2} {
				const unix = 1.8e9
				heard := p.said(rng, unix, length, c.jitter)
				if m := recognise(t, v, heard.utterance(t, s)).Match; m == nil || m.Word != strconv.Itoa(i) {
					missed++
				} else if span := c.seconds * length; math.Abs(m.Tempo*length-1) > 0.2 || m.Start > unix+span/4 ||
					m.End < unix+span*3/4 {
					t.Errorf("%+v at %v times the length: %+v", c, length, m)
				}
				rng.Shuffle(len(heard), func(i, j int) { heard[i].Time, heard[j].Time = heard[j].Time, heard[i].Time })
				if recognise(t, v, heard.utterance(t, s)).Match != nil {
					accepted++
				}
			}
		}
		if missed > 1 || accepted > 1 {
			t.Errorf("%+v: of 40, %d were missed and %d accepted when shuffled", c, missed, accepted)
		}
	}
}

func TestAStrayEventCostsLittleHoweverFarAway(t *testing.T) {
	v, patterns := teachPatterns(t, rand.New(rand.NewPCG(2, 2)), forty, 0.8)
	u := append(patterns[3], features.Event{Time: -1e9, Strength: 1}).utterance(t, forty)
	if m := recognise(t, v, u).Match; m == nil || m.Word != "3" || math.Abs(m.Start) > 0.15 {
		t.Errorf("got %+v", m)
	}
}

func TestStrayEventsDoNotHideAShortWord(t *testing.T) {
	word := pattern{
		{Channel: 0, Time: 0, Strength: 1},
		{Channel: 1, Time: 0.2, Strength: 1},
		{Channel: 2, Time: 0.3, Strength: 1},
	}
	v := New(forty).With(NewExample("id", "word", word.utterance(t, forty)))
	for _, time := range []float64{-3, 4} {
		r := recognise(t, v, append(word, features.Event{Channel: 7, Time: time, Strength: 1}).utterance(t, forty))
		if r.word() != "word" {
			t.Errorf("a stray at %v s gave %+v", time, r)
		}
	}
}

func TestRhythmsOnOneChannelAreToldApart(t *testing.T) {
	s := Settings{Channels: 1}
	knocks := func(times ...float64) *Utterance {
		var p pattern
		for _, time := range times {
			p = append(p, features.Event{Time: time, Strength: 1})
		}
		return p.utterance(t, s)
	}
	v := New(s).
		With(NewExample("a", "early", knocks(0, 0.15, 0.3, 0.9, 1.5)),
			NewExample("b", "late", knocks(0, 0.6, 1.2, 1.35, 1.5)))
	if r := recognise(t, v, knocks(5, 5.72, 6.43, 6.62, 6.8)); r.word() != "late" {
		t.Errorf("got %+v", r)
	}
	if r := recognise(t, v, knocks(0, 0.9)); r.Match != nil {
		t.Errorf("two knocks gave %+v", r.Match)
	}
	if r := recognise(t, v, knocks(0, 0.375, 0.75, 1.125, 1.5)); r.Match != nil {
		t.Errorf("even knocks gave %+v", r.Match)
	}
}

func TestARhythmIsNotMatchedByOthersOfAsManyKnocks(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	s := Settings{Channels: 1}
	for _, knocks := range []int{5, 8} {
		rhythm := func() pattern {
			p := pattern{{Strength: 1}}
			for len(p) < knocks {
				p = append(p, features.Event{Time: p[len(p)-1].Time + 0.08 + 0.2*rng.ExpFloat64(), Strength: 1})
			}
			return p
		}
		missed := 0
		accepted := 0
		for range 100 {
			taught := rhythm()
			v := New(s).With(NewExample("id", "word", taught.utterance(t, s)))
			if recognise(t, v, taught.said(rng, 0, 0.7+rng.Float64(), 0.01).utterance(t, s)).Match == nil {
				missed++
			}
			if recognise(t, v, rhythm().utterance(t, s)).Match != nil {
				accepted++
			}
		}
		if missed > 8 || accepted > 8 {
			t.Errorf("of 100 rhythms of %d knocks, %d were missed and %d taken for another", knocks, missed, accepted)
		}
	}
}

func TestAnyExampleMatchesItselfWithFiniteNumbers(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		s := Settings{Channels: 3, Resolution: rapid.SampledFrom([]float64{1e-9, 0.01, 1e12}).Draw(t, "resolution")}
		u, err := FromEvents(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) features.Event {
			return features.Event{
				Channel:  rapid.IntRange(0, 2).Draw(t, "channel"),
				Time:     rapid.Float64Range(-maxMagnitude, maxMagnitude).Draw(t, "time"),
				Strength: rapid.Float64Range(1e-300, maxMagnitude).Draw(t, "strength"),
			}
		}), 1, 30).Draw(t, "events"), s)
		if err != nil {
			t.Fatal(err)
		}
		trace, err := New(s).With(NewExample("id", "word", u)).Trace(context.Background(), u, Options{})
		if err != nil || trace.Result.Match == nil {
			t.Fatalf("got %+v, %v", trace.Result, err)
		}
		text := fmt.Sprint(trace, *trace.Result.Match, *trace.Columns[0].Coincidence)
		if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Fatal(text)
		}
	})
}

func TestResultsDependOnlyOnTheExamplesHeld(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var examples []*Example
	var utterances []*Utterance
	for word := range 5 {
		p := randomPattern(rng, 0.7)
		for take := range 20 {
			u := p.said(rng, 0, 1, 0.03).utterance(t, forty)
			utterances = append(utterances, u)
			examples = append(examples, NewExample(fmt.Sprint(take, word), strconv.Itoa(word), u))
		}
	}
	fresh := New(forty).With(examples[10:]...)

	used := New(forty)
	for _, i := range rng.Perm(len(examples)) {
		used = used.With(examples[i])
		recognise(t, used, utterances[0])
	}
	var askers sync.WaitGroup
	for _, e := range examples[:10] {
		used = used.Without(e.ID)
	}
	for _, u := range utterances[:10] {
		askers.Go(func() {
			got, want := recognise(t, used, u), recognise(t, fresh, u)
			if !reflect.DeepEqual(got, want) || got.word() != "0" {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
	askers.Wait()
}

func TestOnlyTheWordsThatAreListenedForCompete(t *testing.T) {
	v, patterns := teachPatterns(t, rand.New(rand.NewPCG(4, 4)), forty, 0.8)
	for i, want := range []string{"", "1", "2"} {
		u := patterns[i].utterance(t, forty)
		got := recognise(t, v, u, "2", "1", "2")
		if got.word() != want || len(got.Candidates) != 2 {
			t.Errorf("word %d gave %+v", i, got)
		}
	}
	_, err := v.Recognise(t.Context(), patterns[0].utterance(t, forty), Options{Words: []string{"x"}})
	if fault.KindOf(err) != fault.Invalid {
		t.Errorf("an untaught word gave %v", err)
	}
}

func TestACounterExampleStopsANearMiss(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	v, patterns := teachPatterns(t, rng, forty, 0.8)
	near := slices.Concat(patterns[0][:28], randomPattern(rng, 0.8)[:12])
	heard := near.said(rng, 0, 1.1, 0.01).utterance(t, forty)
	wary := v.With(NewExample("not", "", near.utterance(t, forty)))
	before, after := recognise(t, v, heard), recognise(t, wary, heard)
	if before.word() != "0" || after.Match != nil || len(after.Candidates) != 10 {
		t.Errorf("got %+v before and %+v after", before, after)
	}
	if r := recognise(t, wary, patterns[0].said(rng, 0, 1.1, 0.01).utterance(t, forty)); r.word() != "0" {
		t.Errorf("the word itself gave %+v", r)
	}
}

func TestTracedCurrentsMeetOnlyInTheWordsColumn(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	v, patterns := teachPatterns(t, rng, forty, 0.8)
	trace, err := v.Trace(t.Context(), patterns[2].said(rng, 100, 1.4, 0).utterance(t, forty), Options{})
	if err != nil || len(trace.Columns) != 10 || trace.Columns[0].Word != "2" || len(trace.Events) != 40 {
		t.Fatalf("got %+v, %v", trace, err)
	}
	for i, column := range trace.Columns {
		met := 0
		for _, cell := range column.Cells {
			if math.Abs(cell.Current(column.MeetingTime)-(1-1.4*meetingLevel)) < 0.05 {
				met++
			}
		}
		if met >= 35 != (i == 0) {
			t.Errorf("%d currents meet in the column of word %s", met, column.Word)
		}
	}
}

func TestBadEventsAreRefusedByName(t *testing.T) {
	for want, e := range map[string]features.Event{
		"events[1]: channel":  {Channel: 40},
		"events[1]: time":     {Time: math.NaN()},
		"events[1]: strength": {Strength: -1},
	} {
		if _, err := FromEvents([]features.Event{{}, e}, forty); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%+v gave %v", e, err)
		}
	}
}

func TestWorkStopsWhenItIsCancelled(t *testing.T) {
	v, patterns := teachPatterns(t, rand.New(rand.NewPCG(7, 7)), forty, 0.8)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := v.Recognise(ctx, patterns[0].utterance(t, forty), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestTheThresholdIsTheLeastScoreThatMatches(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	v, patterns := teachPatterns(t, rng, forty, 0.5)
	u := patterns[0].said(rng, 0, 1, 0.01).utterance(t, forty)
	for _, model := range []Model{Coincidence, Spiking} {
		ask := func(u *Utterance, threshold float64) Result {
			result, err := v.Recognise(t.Context(), u, Options{Model: model, Threshold: &threshold})
			if err != nil {
				t.Fatal(err)
			}
			return result
		}
		reached := ask(u, 0).Match.Score
		if at, above := ask(u, reached), ask(u, reached+1e-6); at.word() != "0" || above.Match != nil {
			t.Errorf("%s: got %+v at its score and %+v above it", model, at, above)
		}
		if r := ask(pattern{}.utterance(t, forty), 0); r.Match != nil || len(r.Candidates) != 10 {
			t.Errorf("%s: no events gave %+v", model, r)
		}
	}
}

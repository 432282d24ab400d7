package recogniser

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/fault"
)

func inOrder(events []features.Event) []features.Event {
	slices.SortFunc(events, func(a, b features.Event) int { return cmp.Compare(a.Time, b.Time) })
	return events
}

// sweep returns word n, which fires each channel once in half a second.
func sweep(n int, start, stretch float64) []features.Event {
	random := rand.New(rand.NewPCG(uint64(n), 7))
	events := make([]features.Event, forty.Channels)
	for channel := range events {
		events[channel] = features.Event{Channel: channel, Time: start + stretch*random.Float64()/2, Strength: 1}
	}
	return inOrder(events)
}

func jittered(random *rand.Rand, events []features.Event) []features.Event {
	for i := range events {
		events[i].Time += 0.01 * random.NormFloat64()
	}
	return inOrder(events)
}

func withEvents(t testing.TB, v *Vocabulary, word string, events []features.Event) *Vocabulary {
	t.Helper()
	u, err := FromEvents(events, v.settings)
	if err != nil {
		t.Fatal(err)
	}
	return v.With(NewExample(word+strconv.Itoa(v.Len()), word, u))
}

func patterns(t testing.TB, count int) *Vocabulary {
	v := New(forty)
	for n := range count {
		v = withEvents(t, v, strconv.Itoa(n), sweep(n, 0, 1))
	}
	return v
}

// tell sends events, of which one with no strength is a bare time.
func tell(t testing.TB, s *Spotter, events ...[]features.Event) (got []Match) {
	t.Helper()
	for _, e := range slices.Concat(events...) {
		heard, err := s.Event(e)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, heard...)
	}
	return got
}

func clock(time float64) []features.Event { return []features.Event{{Time: time}} }

func TestPatternsAreHeardAtAnyTempoOnAnyClock(t *testing.T) {
	s := open(t, patterns(t, 10), Options{})
	random := rand.New(rand.NewPCG(1, 1))
	start := 1.8e9
	for i := range 100 {
		stretch := []float64{0.5, 0.7, 1, 1.4, 2}[i/20]
		said := jittered(random, sweep(i%10, start, stretch))
		got := tell(t, s, said, clock(said[len(said)-1].Time+0.5))
		wantWords(t, got, strconv.Itoa(i%10))
		wantNear(t, "start", got[0].Start, said[0].Time, 0.1)
		wantNear(t, "end", got[0].End, said[len(said)-1].Time, 0.1)
		wantNear(t, "tempo", got[0].Tempo, 1/stretch, 0.2/stretch)
		wantWords(t, tell(t, s, sweep(100+i, start+2, stretch), clock(start+4)))
		start += 4 + float64(i%2)*1e7
	}
}

func TestPatternsAreHeardAmidStrayEvents(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var events []features.Event
	var want []string
	for i := range 60 {
		events = append(events, jittered(random, sweep(i%10, float64(5*i), 0.8+0.5*random.Float64()))...)
		want = append(want, strconv.Itoa(i%10))
	}
	for range 300 * 20 {
		events = append(events, features.Event{Channel: random.IntN(40), Time: 300 * random.Float64(), Strength: 1})
	}
	s := open(t, patterns(t, 10), Options{})
	wantWords(t, append(tell(t, s, inOrder(events)), s.Flush()...), want...)
	wantSmall(t, s, 384<<10)
}

func TestLateEvents(t *testing.T) {
	v := patterns(t, 3)
	random := rand.New(rand.NewPCG(1, 3))
	events := slices.Concat(sweep(0, 10, 1), sweep(2, 10.5, 1), sweep(2, 11, 1))
	want := tell(t, open(t, v, Options{}), events, clock(20))
	wantWords(t, want, "0", "2", "2")

	for some := range slices.Chunk(events, 7) {
		random.Shuffle(len(some), func(i, j int) { some[i], some[j] = some[j], some[i] })
	}
	s := open(t, v, Options{})
	if got := tell(t, s, events, clock(20), clock(3)); !reflect.DeepEqual(got, want) {
		t.Errorf("heard %+v, want %+v", got, want)
	}
	for _, e := range []features.Event{{Time: 14, Strength: 1}, {Channel: 40, Time: 30, Strength: 1}} {
		if _, err := s.Event(e); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%+v gave %v", e, err)
		}
	}
	wantNear(t, "seconds", s.Seconds(), 10, 0.02)
}

func TestVeryLateEventsCountForAnUndecidedWord(t *testing.T) {
	v := patterns(t, 3)
	var prompt, late []features.Event
	for i, e := range sweep(2, 10, 1) {
		if i%4 == 3 {
			prompt = append(prompt, e)
		} else {
			late = append(late, e)
		}
	}
	end := prompt[len(prompt)-1].Time
	want := tell(t, open(t, v, Options{}), sweep(0, 9, 1), sweep(2, 10, 1), clock(12))
	wantWords(t, want, "0", "2")
	wantWords(t, tell(t, open(t, v, Options{}), sweep(0, 9, 1), prompt, clock(12)), "0")
	got := tell(t, open(t, v, Options{}), sweep(0, 9, 1), prompt, clock(end+0.26), late, clock(12))
	wantWords(t, got, "0", "2")
	wantNear(t, "score", got[1].Score, want[1].Score, 0.05)

	s := open(t, v, Options{})
	wantWords(t, append(tell(t, s, prompt, clock(end+0.26), late), s.Flush()...), "2")
}

func TestPatternsCompete(t *testing.T) {
	both := func(first, second int, start float64) []features.Event {
		return slices.Concat(sweep(first, start, 1), sweep(second, start+0.5, 1))
	}
	v := withEvents(t, withEvents(t, patterns(t, 2), "01", both(0, 1, 0)), "02", both(0, 2, 0))
	s := open(t, v, Options{})
	wantWords(t, tell(t, s, both(0, 1, 0), both(0, 2, 2), both(1, 0, 4), sweep(0, 7, 1), clock(8.2)), "01", "02", "1",
		"0", "0")
}

func TestSwappingAndFlushingEvents(t *testing.T) {
	events := slices.Concat(sweep(0, 0, 1), sweep(9, 0.5, 1), sweep(1, 1.5, 1))
	for at := 0; at < 80; at += 3 {
		s := open(t, patterns(t, 1), Options{})
		got := tell(t, s, events[:at])
		swap(t, s, patterns(t, 2))
		wantWords(t, slices.Concat(got, tell(t, s, events[at:]), s.Flush()), "0", "1")
	}
}

func TestSlowAndTinyPatterns(t *testing.T) {
	slow := Settings{Channels: 40, Resolution: 60}
	s := open(t, withEvents(t, New(slow), "day", sweep(0, 0, 86_400)), Options{})
	wantWords(t, tell(t, s, sweep(1, 0, 86_400), sweep(0, 1e5, 70_000), clock(1e19)), "day")

	tap := func(start float64, channels ...int) (events []features.Event) {
		for i, channel := range channels {
			events = append(events, features.Event{Channel: channel, Time: start + 0.15*float64(i), Strength: 1})
		}
		return events
	}
	v := withEvents(t, withEvents(t, withEvents(t, New(forty), "up", tap(0, 1, 2, 3, 4)), "down", tap(0, 4, 3, 2, 1)),
		"bell", tap(0, 9))
	wantWords(t,
		tell(t, open(t, v, Options{}), tap(0, 4, 3, 2, 1), tap(2, 9), tap(4, 1, 2, 3, 4), tap(6, 1), tap(8, 5, 6),
			clock(10)), "down", "bell", "up")
}

func TestAFloodOfEventsIsNotKept(t *testing.T) {
	s := open(t, patterns(t, 1), Options{})
	for i := range 100_000 {
		wantWords(t, tell(t, s, []features.Event{{Channel: i % 40, Time: 1, Strength: 1}}))
	}
	wantSmall(t, s, 1<<20)
}

func TestTheEventsOfSpeechAreSpotted(t *testing.T) {
	eventsOf := func(name string, start float64) []features.Event {
		events := slices.Clone(FromSamples(say(t, name)).Events(Peaks))
		for i := range events {
			events[i].Time += start
		}
		return events
	}
	v := New(Settings{Channels: features.Channels})
	v = withEvents(t, withEvents(t, v, "lights", eventsOf("lights-1", 0)), "lights", eventsOf("lights-2", 0))
	v = withEvents(t, v, "music", eventsOf("music-1", 0))
	wantWords(t,
		tell(t, open(t, v, Options{}), eventsOf("question", 0), eventsOf("untaught", 1), eventsOf("music-2", 2),
			clock(4)), "lights", "music")
}

func TestAnyEventsGiveDetectionsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	magnitude := func(least, most float64) float64 { return math.Pow(10, least+(most-least)*random.Float64()) }
	for range 150 {
		settings := Settings{Channels: 1 + random.IntN(5), Resolution: magnitude(-9, 3)}
		draw := func(count int, time float64) (events []features.Event) {
			for range count {
				time += settings.Resolution * magnitude(-2, 3) * float64(random.IntN(3))
				events = append(events, features.Event{
					Channel:  random.IntN(settings.Channels),
					Time:     time,
					Strength: magnitude(-20, 18),
				})
			}
			return events
		}
		v := withEvents(t, withEvents(t, New(settings), "a", draw(1+random.IntN(12), 0)), "b",
			draw(1+random.IntN(3), 5))
		s := open(t, v, Options{Threshold: new(random.Float64())})
		last := math.Inf(-1)
		for _, d := range append(tell(t, s, draw(60, -magnitude(0, 18))), s.Flush()...) {
			if !(d.Start <= d.End && last <= d.End && d.Score > 0 && d.Score <= 1 && d.Tempo > 0 &&
				!math.IsInf(d.Tempo, 0)) {
				t.Fatalf("heard %+v after %v", d, last)
			}
			last = d.End
		}
	}
}

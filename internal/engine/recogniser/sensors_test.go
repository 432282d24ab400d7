package recogniser_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/testenv/property"
	"github.com/engram/engram/internal/testenv/sensors"
)

var waves = sensors.Movements{Channels: 3, Rows: 60, Turns: 5, Slop: 0.15, Noise: 0.03, Drift: 1, Rest: 0.5}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func settingsOf(s sensors.Sensor) recogniser.Settings {
	return recogniser.Settings{Channels: s.Channels, Rate: s.Rate}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func utter(s sensors.Sensor, take sensors.Take) *recogniser.Utterance {
	if s.Rate > 0 {
		return must(recogniser.FromRows(slices.Concat(take.Rows...), settingsOf(s)))
	}
	return must(recogniser.FromEvents(take.Events, settingsOf(s)))
}

func teach(s sensors.Session) *recogniser.Vocabulary {
	v := recogniser.New(settingsOf(s.Sensor))
	for i, take := range s.Teach {
		v = v.With(recogniser.NewExample(strconv.Itoa(i), take.Word, utter(s.Sensor, take)))
	}
	return v
}

// heard returns the text of a clip's match, or nothing.
func heard(v *recogniser.Vocabulary, u *recogniser.Utterance, o recogniser.Options) string {
	if result := must(v.Recognise(context.Background(), u, o)); result.Match != nil {
		return result.Match.Text()
	}
	return ""
}

// wantMostRight asks that nine tenths of a session's tests be matched rightly,
// and at most a fifth of the others accepted.
func wantMostRight(t *testing.T, s sensors.Session) {
	t.Helper()
	v := teach(s)
	var missed, accepted int
	for _, take := range s.Test {
		if heard(v, utter(s.Sensor, take), recogniser.Options{}) != take.Word {
			missed++
		}
	}
	for _, take := range s.Untaught {
		if heard(v, utter(s.Sensor, take), recogniser.Options{}) != "" {
			accepted++
		}
	}
	if 10*missed > len(s.Test) || 5*accepted > len(s.Untaught) {
		t.Errorf("%d of %d were missed, and %d of %d others accepted", missed, len(s.Test), accepted, len(s.Untaught))
	}
}

func TestGesturesNeedNoSettings(t *testing.T) {
	for name, change := range map[string]func(*sensors.Movements){
		"as usual":          func(*sensors.Movements) {},
		"many channels":     func(m *sensors.Movements) { m.Channels = 130 },
		"a few rows":        func(m *sensors.Movements) { m.Rows, m.Rest = 14, 0 },
		"thousands of rows": func(m *sensors.Movements) { m.Rows, m.Noise = 1_500, 0.5 },
		"long rests":        func(m *sensors.Movements) { m.Rest = 40 },
		"far apart":         func(m *sensors.Movements) { m.Drift = 1e9 },
	} {
		t.Run(name, func(t *testing.T) {
			m := waves
			change(&m)
			wantMostRight(t, m.Set(seeded(1), 10, 8).Session(5, 3))
		})
	}
	t.Run("one example", func(t *testing.T) { wantMostRight(t, waves.Set(seeded(1), 10, 8).Session(5, 1)) })
	t.Run("one word", func(t *testing.T) { wantMostRight(t, waves.Set(seeded(1), 5, 23).Session(1, 3)) })
}

func TestLevelsShakesAndOneChannelAreRankedRightly(t *testing.T) {
	for name, set := range map[string]sensors.Set{
		"one channel": sensors.Movements{Channels: 1, Rows: 100, Turns: 8, Slop: 0.1, Noise: 0.03}.Set(seeded(2), 6, 8),
		"poses":       sensors.Poses(seeded(2), 6, 8), "shakes": sensors.Shakes(seeded(2), 6, 8),
	} {
		s := set.Session(6, 3)
		v := teach(s)
		wrong := 0
		for _, take := range s.Test {
			result := must(v.Recognise(t.Context(), utter(s.Sensor, take), recogniser.Options{}))
			if result.Candidates[0].Word != take.Word {
				wrong++
			}
		}
		if wrong > 2 {
			t.Errorf("%s: %d of %d were wrong", name, wrong, len(s.Test))
		}
	}
}

func TestAGestureMayBeMadeWhereNoExampleWas(t *testing.T) {
	m := waves
	m.Drift = 0
	s := m.Set(seeded(3), 10, 8).Session(5, 3)
	for _, take := range s.Test {
		for _, row := range take.Rows {
			row[0] += 1e4
		}
	}
	wantMostRight(t, s)
}

func TestEventsNeedNoSettings(t *testing.T) {
	for name, p := range map[string]sensors.Patterns{
		"sparse":        {Channels: 12, Events: 8, Jitter: 0.02},
		"dense":         {Channels: 16, Events: 3_000, Jitter: 0.003, Lost: 0.3},
		"many channels": {Channels: 4_096, Events: 300, Jitter: 0.02, Lost: 0.2, Strays: 0.3},
	} {
		t.Run(name, func(t *testing.T) { wantMostRight(t, p.Set(seeded(4), 10, 6).Session(5, 3)) })
	}
	t.Run("in a long background", func(t *testing.T) {
		random := seeded(5)
		set := sensors.Patterns{Channels: 30, Events: 150, Jitter: 0.02}.Set(random, 10, 6)
		wantMostRight(t, set.Map(set.Sensor, func(take sensors.Take) sensors.Take {
			for range 200 {
				stray := take.Events[random.IntN(len(take.Events))]
				stray.Time = 40*random.Float64() - 20
				take.Events = append(take.Events, stray)
			}
			return take
		}).Session(5, 3))
	})
}

// anySet draws a few words from any of the invented sensors, some of them hard to tell apart.
func anySet(t *rapid.T) sensors.Set {
	random := seeded(rapid.Uint64().Draw(t, "seed"))
	const words, takes = 4, 4
	channels := rapid.IntRange(1, 12).Draw(t, "channels")
	size := rapid.IntRange(1, 80).Draw(t, "size")
	slop := rapid.Float64Range(0, 1).Draw(t, "slop")
	switch rapid.IntRange(0, 4).Draw(t, "sensor") {
	case 0:
		return sensors.Knocks{Count: 1 + size%9, Shortest: 0.1, Longest: 1, Jitter: slop / 20}.Set(random, words, takes)
	case 1:
		p := sensors.Patterns{Channels: channels, Events: size, Jitter: slop / 10, Lost: slop / 3}
		return p.Set(random, words, takes)
	case 2:
		return sensors.Poses(random, words, takes)
	case 3:
		return sensors.Shakes(random, words, takes)
	}
	m := sensors.Movements{Channels: channels, Rows: 5 + size, Turns: 4, Slop: slop, Noise: slop / 4, Rest: 2}
	return m.Set(random, words, takes)
}

func TestATaughtExampleMatchesItsOwnWordUnlessTeachingWarned(t *testing.T) {
	var taught, warnedOf int
	property.Check(t, func(t *rapid.T) {
		s := anySet(t).Session(rapid.IntRange(1, 3).Draw(t, "words"), rapid.IntRange(1, 4).Draw(t, "examples"))
		v := recogniser.New(settingsOf(s.Sensor))
		warned := map[string]bool{}
		for i, take := range s.Teach {
			e := recogniser.NewExample(fmt.Sprintf("<%d>", i), take.Word, utter(s.Sensor, take))
			v = v.With(e)
			for _, w := range must(v.Review(context.Background(), e)) {
				warned[e.ID] = true
				for j := range i {
					id := fmt.Sprintf("<%d>", j)
					warned[id] = warned[id] || strings.Contains(w.Message, id)
				}
			}
		}
		for i, take := range s.Teach {
			taught++
			if warned[fmt.Sprintf("<%d>", i)] {
				warnedOf++
			} else if got := heard(v, utter(s.Sensor, take), recogniser.Options{}); got != take.Word {
				t.Fatalf("example %d of %q was heard as %q", i, take.Word, got)
			}
		}
	})
	if t.Logf("%d of %d were warned of", warnedOf, taught); 3*warnedOf > taught {
		t.Error("that is too many")
	}
}

func TestAnySamplesGiveFiniteNumbers(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		s := recogniser.Settings{
			Channels: rapid.IntRange(1, 3).Draw(t, "channels"),
			Rate:     rapid.SampledFrom([]float64{1e-6, 50, 1e6}).Draw(t, "rate"),
		}
		clip := func(least int) *recogniser.Utterance {
			count := s.Channels * rapid.IntRange(least, 30).Draw(t, "rows")
			values := rapid.SliceOfN(rapid.Float64Range(-1e19, 1e19), count, count).Draw(t, "values")
			return must(recogniser.FromRows(values, s))
		}
		v := recogniser.New(s)
		for i, word := range rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b"}), 0, 4).Draw(t, "words") {
			if e := recogniser.NewExample(strconv.Itoa(i), word, clip(0)); e.Check() == nil {
				v = v.With(e)
				must(v.Review(context.Background(), e))
			}
		}
		u := clip(0)
		trace := must(v.Trace(context.Background(), u, recogniser.Options{Threshold: new(0.0)}))
		spotter := must(v.Listen(context.Background(), recogniser.Options{Threshold: new(0.0)}))
		all := fmt.Append(nil, trace, trace.Samples, must(spotter.Rows(u.Rows())), spotter.Flush())
		for _, c := range trace.Columns {
			all = fmt.Append(all, c.Samples)
		}
		if text := string(all); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Fatal(text)
		}
	})
}

func texts(matches []recogniser.Match) (said []string) {
	for _, m := range matches {
		said = append(said, m.Text())
	}
	return said
}

func TestAStreamOfSamplesIsHeardAlikeInAnyChunks(t *testing.T) {
	s := waves.Set(seeded(6), 6, 5).Session(3, 3)
	v := teach(s)
	stream, planted := s.Stream(seeded(7))
	values := slices.Concat(stream.Rows...)
	var want []recogniser.Match
	for _, rows := range []int{len(values), 1, 7} {
		spotter := must(v.Listen(t.Context(), recogniser.Options{}))
		var got []recogniser.Match
		for chunk := range slices.Chunk(values, rows*s.Channels) {
			got = append(got, must(spotter.Rows(chunk))...)
		}
		if got = append(got, spotter.Flush()...); want == nil {
			want = got
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("in chunks of %d rows: heard %+v, want %+v", rows, got, want)
		}
	}
	if len(want) != len(planted) {
		t.Fatalf("heard %+v, want %+v", want, planted)
	}
	for i, p := range planted {
		if m := want[i]; m.Word != p.Word || !m.Overlaps(p.Span) {
			t.Errorf("heard %+v, want %+v", m, p)
		}
	}
}

func TestTeachingDuringAStreamOfSamplesLosesAndRepeatsNothing(t *testing.T) {
	set := waves.Set(seeded(6), 4, 4)
	s := set.Session(3, 3)
	s.Untaught = nil
	before, after := teach(s), teach(set.Session(4, 3))
	stream, planted := s.Stream(seeded(7))
	for at := 0; at < len(stream.Rows); at += 17 {
		spotter := must(before.Listen(t.Context(), recogniser.Options{}))
		got := must(spotter.Rows(slices.Concat(stream.Rows[:at]...)))
		if err := spotter.Swap(after, recogniser.Rules{}); err != nil {
			t.Fatal(err)
		}
		got = slices.Concat(got, must(spotter.Rows(slices.Concat(stream.Rows[at:]...))), spotter.Flush())
		if want := []string{planted[0].Word, planted[1].Word, planted[2].Word}; !slices.Equal(texts(got), want) {
			t.Errorf("taught at row %d: heard %v, want %v", at, texts(got), want)
		}
	}
}

// joined returns takes as one, each starting where the last ended.
func joined(takes ...sensors.Take) (whole sensors.Take) {
	for _, take := range takes {
		shift := make([]float64, len(take.Rows[0]))
		for c := range shift {
			if len(whole.Rows) > 0 {
				shift[c] = whole.Rows[len(whole.Rows)-1][c] - take.Rows[0][c]
			}
		}
		for _, row := range take.Rows {
			row = slices.Clone(row)
			for c := range row {
				row[c] += shift[c]
			}
			whole.Rows = append(whole.Rows, row)
		}
	}
	return whole
}

func TestGesturesMakePhrases(t *testing.T) {
	m := waves
	m.Rest = 0.2
	set := m.Set(seeded(8), 4, 4)
	v := teach(set.Session(3, 3))
	o := recogniser.Options{Rules: recogniser.Rules{Phrases: phrase.Set{
		"code": {{Words: []string{"0"}, Min: 1, Max: 1}, {Words: []string{"1", "2"}, Min: 2, Max: 2}},
	}}}
	say := func(words ...int) *recogniser.Utterance {
		var takes []sensors.Take
		for _, word := range words {
			takes = append(takes, set.Words[word][3])
		}
		return utter(set.Sensor, joined(takes...))
	}
	for want, u := range map[string]*recogniser.Utterance{
		"0 2 1": say(0, 2, 1), "0 1 1": say(0, 1, 1), "": say(0, 3, 1),
	} {
		spotter := must(v.Listen(t.Context(), o))
		streamed := strings.Join(texts(append(must(spotter.Rows(u.Rows())), spotter.Flush()...)), ",")
		if got := heard(v, u, o); got != want || streamed != want {
			t.Errorf("heard %q in a clip and %q in a stream, want %q", got, streamed, want)
		}
	}

	endless := say(slices.Repeat([]int{1, 2}, 40)...)
	spotter := must(v.Listen(t.Context(), o))
	must(spotter.Rows(endless.Rows()))
	if r := must(v.Recognise(t.Context(), endless, o)); r.Reason != recogniser.TooLong || len(spotter.Overruns()) != 1 {
		t.Errorf("an utterance past the limit gave %+v", r)
	}
}

func TestCounterExamplesOfSamples(t *testing.T) {
	set := waves.Set(seeded(9), 6, 5)
	v := teach(set.Session(2, 3))
	word, others := set.Words[0], []sensors.Take{set.Words[2][0], set.Words[3][0], set.Words[4][0], set.Words[5][0]}
	for name, c := range map[string]struct {
		take  sensors.Take
		holds bool
	}{
		"another gesture":      {others[0], false},
		"other movement":       {joined(others...), false},
		"the word":             {word[3], true},
		"the word, amid other": {joined(others[0], others[1], word[3], others[2], others[3]), true},
	} {
		e := recogniser.NewExample("counter", "", utter(set.Sensor, c.take))
		warnings := must(v.Review(t.Context(), e))
		if warned := len(warnings) == 1 && warnings[0].Code == recogniser.HoldsWord; warned != c.holds {
			t.Errorf("%s: got %v", name, warnings)
		}
		if got := heard(v.With(e), utter(set.Sensor, word[3]), recogniser.Options{}); (got == "") != c.holds {
			t.Errorf("%s: the word was then heard as %q", name, got)
		}
	}
}

func TestATraceLaysTheExampleOverTheSamples(t *testing.T) {
	s := waves.Set(seeded(10), 3, 4).Session(3, 3)
	trace := must(teach(s).Trace(t.Context(), utter(s.Sensor, s.Test[1]), recogniser.Options{}))
	misfit := func(c recogniser.Column) (sum float64) {
		for i, x := range c.Samples.Values[0] {
			time := c.Samples.Start + float64(i)*c.Samples.Interval
			sum += math.Abs(x - trace.Samples.Values[0][int(time/trace.Samples.Interval)])
		}
		return sum / float64(len(c.Samples.Values[0]))
	}
	best := trace.Columns[0]
	extent := slices.Max(trace.Samples.Values[0]) - slices.Min(trace.Samples.Values[0])
	if best.Word != "1" || misfit(best) > extent/10 || len(trace.Samples.Values[0]) != len(s.Test[1].Rows) {
		t.Errorf("word %s lies %v from samples that span %v", best.Word, misfit(best), extent)
	}
}

func TestBadSamplesAreRefusedByName(t *testing.T) {
	s := recogniser.Settings{Channels: 2, Rate: 50}
	for want, values := range map[string][]float64{"samples[1][0]": {0, 0, math.NaN(), 0}, "rows of 2": {1, 2, 3}} {
		_, err := recogniser.FromRows(values, s)
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v", values, err)
		}
	}
	still := must(recogniser.FromRows([]float64{1, 2, 1, 2}, s))
	if err := recogniser.NewExample("id", "word", still).Check(); fault.KindOf(err) != fault.Invalid {
		t.Errorf("rows that are all the same gave %v", err)
	}
	spiking := recogniser.Options{Model: recogniser.Spiking}
	if _, err := recogniser.New(s).Recognise(t.Context(), still, spiking); err == nil {
		t.Error("the spiking model heard samples")
	}
}

func TestAKnockIsReportedWithinASecondOfItsEnd(t *testing.T) {
	for seed := range uint64(30) {
		knocks := sensors.Knocks{Count: 4 + int(seed%5), Shortest: 0.15, Longest: 0.9, Jitter: 0.01}
		s := knocks.Set(seeded(seed), 1+int(seed%3), 4).Session(3, 3)
		spotter := must(teach(s).Listen(t.Context(), recogniser.Options{}))
		var got []recogniser.Match
		events := s.Test[0].Events
		for _, e := range events {
			got = append(got, must(spotter.Event(e))...)
		}
		got = append(got, must(spotter.Advance(events[len(events)-1].Time+1))...)
		if !slices.Equal(texts(got), []string{"0"}) {
			t.Errorf("seed %d: heard %v, and then %v", seed, texts(got), texts(spotter.Flush()))
		}
	}
}

func TestAnExampleThatIsTooLongToLearnIsWarnedOf(t *testing.T) {
	s := waves.Set(seeded(11), 1, 3).Session(1, 3)
	long := waves
	long.Rows *= 100
	e := recogniser.NewExample("long", "0", utter(s.Sensor, long.Set(seeded(11), 1, 1).Words[0][0]))
	if warnings := must(teach(s).Review(t.Context(), e)); len(warnings) != 1 || warnings[0].Code != recogniser.Unmatched {
		t.Errorf("got %v", warnings)
	}
}

func TestEventsAreSpottedInABackgroundThatTheExamplesLacked(t *testing.T) {
	const apart, straysASecond = 4, 30
	random := seeded(12)
	s := sensors.Patterns{Channels: 60, Events: 200, Jitter: 0.03, Lost: 0.3}.Set(random, 5, 7).Session(5, 3)
	var events []features.Event
	var want []string
	for i, take := range s.Test {
		want = append(want, take.Word)
		for _, e := range take.Events {
			e.Time += float64(apart*i + 2)
			events = append(events, e)
		}
		for range apart * straysASecond {
			time := apart * (float64(i) + random.Float64())
			events = append(events, features.Event{Channel: random.IntN(s.Channels), Time: time, Strength: 1})
		}
	}
	slices.SortFunc(events, func(a, b features.Event) int { return cmp.Compare(a.Time, b.Time) })
	spotter := must(teach(s).Listen(t.Context(), recogniser.Options{}))
	var got []recogniser.Match
	for _, e := range events {
		got = append(got, must(spotter.Event(e))...)
	}
	// The first word comes before the background is known.
	got = slices.DeleteFunc(append(got, spotter.Flush()...), func(m recogniser.Match) bool { return m.Start < apart })
	if want = want[1:]; !slices.Equal(texts(got), want) {
		t.Errorf("heard %v, want %v", texts(got), want)
	}
}

package recogniser

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/fault"
)

// say returns some of the repository's samples, with no silence round or between them.
func say(t testing.TB, names ...string) (samples []float32) {
	for _, name := range names {
		word := sample(t, name)
		for math.Abs(float64(word[len(word)-1])) < 0.002 {
			word = word[:len(word)-1]
		}
		samples = append(samples, word...)
	}
	return samples
}

func lengthOf(samples []float32) float64 { return float64(len(samples)) / features.Rate }

// taught returns a vocabulary with more examples of a word.
func taught(v *Vocabulary, word string, examples ...[]float32) *Vocabulary {
	for i, samples := range examples {
		v = v.With(NewExample(word+strconv.Itoa(i), word, FromSamples(samples)))
	}
	return v
}

func onlyLights(t testing.TB) *Vocabulary {
	return taught(New(Settings{}), "lights", say(t, "lights-1"), say(t, "lights-2"))
}

func home(t testing.TB) *Vocabulary {
	return taught(onlyLights(t), "music", say(t, "music-1"), say(t, "music-2"))
}

func open(t testing.TB, v *Vocabulary, o Options) *Spotter {
	t.Helper()
	s, err := v.Listen(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func swap(t *testing.T, s *Spotter, v *Vocabulary) {
	t.Helper()
	if err := s.Swap(v, Rules{}); err != nil {
		t.Fatal(err)
	}
}

// wantSmall ends a stream, and fails if that frees more than so many bytes.
func wantSmall(t *testing.T, s *Spotter, most int) {
	t.Helper()
	live := func() int {
		// The second collection empties the pools.
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := live()
	s.input, s.search = nil, nil
	if held := before - live(); held > most {
		t.Errorf("the spotter held %d bytes", held)
	}
	runtime.KeepAlive(s)
}

func play(s *Spotter, sounds ...[]float32) []Match {
	return append(s.Feed(slices.Concat(sounds...)), s.Flush()...)
}

func wantWords(t *testing.T, got []Match, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(d Match, word string) bool { return d.Word == word }) {
		t.Fatalf("heard %+v, want %v", got, want)
	}
}

func wantNear(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", name, got, want, tolerance)
	}
}

func TestAWordIsHeardOnceWithItsTimesAndTempo(t *testing.T) {
	word := say(t, "question")
	s := open(t, home(t), Options{})
	got := s.Feed(slices.Concat(silence(2), word, silence(0.3)))
	wantWords(t, got, "lights")
	wantNear(t, "start", got[0].Start, 2, 0.06)
	wantNear(t, "end", got[0].End, 2+lengthOf(word), 0.08)
	wantNear(t, "tempo", got[0].Tempo, lengthOf(say(t, "lights-1", "lights-2"))/2/lengthOf(word), 0.2)
	wantWords(t, play(s, silence(1), say(t, "untaught"), silence(1)))
	wantNear(t, "seconds", s.Seconds(), 4.3+lengthOf(say(t, "question", "untaught")), 1e-3)
}

func TestAnyChunkingGivesTheSameDetections(t *testing.T) {
	v := home(t)
	stream := slices.Concat(say(t, "music-1", "untaught", "question"), silence(4), say(t, "lights-2", "music-2"))
	want := play(open(t, v, Options{}), stream)
	wantWords(t, want, "music", "lights", "lights", "music")
	for _, most := range []int{3, 500, 20_000} {
		s := open(t, v, Options{})
		random := rand.New(rand.NewPCG(1, 1))
		var got []Match
		for rest := stream; len(rest) > 0; {
			n := min(random.IntN(most), len(rest))
			got = append(got, s.Feed(rest[:n])...)
			rest = rest[n:]
		}
		got = append(got, s.Flush()...)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("chunks under %d: heard %+v, want %+v", most, got, want)
		}
	}
}

func TestWordsCompete(t *testing.T) {
	v := taught(home(t), "lights music", say(t, "lights-1", "music-1"))
	v = taught(v, "lights window", say(t, "lights-1", "untaught"))
	for _, c := range []struct {
		sound []float32
		want  []string
	}{
		{say(t, "lights-2", "music-2"), []string{"lights music"}},
		{say(t, "lights-2", "untaught"), []string{"lights window"}},
		{say(t, "lights-2"), []string{"lights"}},
		{say(t, "music-2", "music-1", "lights-2"), []string{"music", "music", "lights"}},
		{slices.Concat(say(t, "lights-2"), silence(0.6), say(t, "music-2")), []string{"lights", "music"}},
	} {
		wantWords(t, open(t, v, Options{}).Feed(slices.Concat(silence(0.5), c.sound, silence(0.6))), c.want...)
	}
	wantWords(t, play(open(t, v, Options{Words: []string{"lights window"}}), say(t, "lights-2", "music-2")))
}

func TestOptions(t *testing.T) {
	v := home(t)
	stream := slices.Concat(say(t, "question"), silence(0.5), say(t, "music-1"))
	both := play(open(t, v, Options{}), stream)
	wantWords(t, both, "lights", "music")
	wantWords(t, play(open(t, v, Options{Words: []string{"music"}}), stream), "music")
	wantWords(t, play(open(t, v, Options{Threshold: &both[1].Score}), stream), "music")
	if _, err := v.Listen(t.Context(), Options{Words: []string{"door"}}); fault.KindOf(err) != fault.Invalid {
		t.Errorf("an untaught word gave %v", err)
	}
	if _, err := open(t, v, Options{}).Advance(1); fault.KindOf(err) != fault.Invalid {
		t.Errorf("a time on an audio stream gave %v", err)
	}
}

func TestSwappingLosesAndRepeatsNothing(t *testing.T) {
	stream := slices.Concat(silence(0.3), say(t, "question"), silence(0.6))
	first := onlyLights(t)
	second := home(t)
	for at := 0; at < len(stream); at += 500 {
		s := open(t, first, Options{})
		got := s.Feed(stream[:at])
		swap(t, s, second)
		wantWords(t, append(got, play(s, stream[at:], say(t, "music-2"))...), "lights", "music")
	}

	s := open(t, New(Settings{}), Options{})
	wantWords(t, s.Feed(slices.Concat(say(t, "music-2"), silence(7))))
	swap(t, s, second)
	got := s.Feed(stream)
	wantWords(t, got, "lights")
	wantNear(t, "start", got[0].Start, lengthOf(say(t, "music-2"))+7.3, 0.06)
	swap(t, s, first)
	wantWords(t, play(s, say(t, "music-2")))
}

func TestOneWordMayBeSaidInTwoWays(t *testing.T) {
	v := taught(New(Settings{}), "on", say(t, "lights-1"), say(t, "music-1"), say(t, "lights-2"))
	wantWords(t,
		play(open(t, v, Options{}), say(t, "question"), silence(1), say(t, "music-2"), silence(1), say(t, "untaught")),
		"on", "on")
}

func TestACounterExampleSilencesWhatFiredWrongly(t *testing.T) {
	v := onlyLights(t)
	right := say(t, "lights-1")
	wrong := say(t, "question")
	wantWords(t, play(open(t, v, Options{}), wrong, silence(1), right), "lights", "lights")
	among := slices.Concat(say(t, "music-2"), silence(0.3), wrong, silence(0.3), say(t, "untaught"))
	for _, counter := range [][]float32{wrong, among, slices.Concat(silence(20), among)} {
		// The leads put the sound at other places within a frame.
		for _, lead := range []float64{0, 0.01, 0.515} {
			got := play(open(t, taught(v, "", counter), Options{}), silence(lead), wrong, silence(1), right)
			wantWords(t, got, "lights")
			wantNear(t, "start", got[0].Start, lead+lengthOf(wrong)+1, 0.1)
		}
	}
}

func TestNarrowbandOnEitherSide(t *testing.T) {
	stream := slices.Concat(say(t, "question"), silence(0.5), say(t, "untaught"))
	wantWords(t, play(open(t, home(t), Options{}), telephoned(stream)), "lights")
	narrow := taught(New(Settings{}), "lights", telephoned(say(t, "lights-1")), telephoned(say(t, "lights-2")))
	wantWords(t, play(open(t, narrow, Options{}), stream), "lights")
}

func TestGainDoesNotMatterAndNoiseIsNoWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, gain := range []float32{0.002, 1, 1 << 31} {
		stream := slices.Concat(silence(5), say(t, "question"), silence(5))
		for i := range stream {
			stream[i] = gain * (stream[i] + 0.003*float32(random.NormFloat64()))
		}
		wantWords(t, play(open(t, home(t), Options{}), stream), "lights")
	}
}

func TestExamplesOfAnyShapeCanBeLearnt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	word := say(t, "music-1", "lights-1")
	for range 40 {
		v := New(Settings{})
		var pieces [][]float32
		for range 1 + random.IntN(4) {
			length := 400 + random.IntN(1<<(8+random.IntN(7)))
			pieces = append(pieces, word[random.IntN(len(word)-length):][:length])
		}
		spotter := open(t, taught(taught(v, "a", pieces...), "", pieces[0]), Options{Threshold: new(0.0)})
		for _, d := range play(spotter, word) {
			if !(0 <= d.Start && d.Start < d.End && d.End <= lengthOf(word) && d.Score > 0 && d.Score <= 1 &&
				d.Tempo > 0) {
				t.Fatalf("heard %+v in %v s", d, lengthOf(word))
			}
		}
	}
}

func TestALongStreamKeepsLittle(t *testing.T) {
	s := open(t, home(t), Options{})
	round := slices.Concat(say(t, "question", "untaught"), silence(0.31))
	for range 100 {
		wantWords(t, s.Feed(round), "lights")
	}
	wantSmall(t, s, 512<<10)
}

func BenchmarkASecondOfSpeech(b *testing.B) {
	s := open(b, onlyLights(b), Options{})
	second := say(b, "music-1", "untaught")[:features.Rate]
	for b.Loop() {
		s.Feed(second)
	}
}

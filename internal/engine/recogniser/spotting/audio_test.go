package spotting

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/words"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/testenv"
)

func decode(t testing.TB, path string) []float32 {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	clip, err := audio.Decode(file, nil, 600)
	if err != nil {
		t.Fatal(err)
	}
	return clip.Samples
}

// say returns some of the repository's samples, with no silence round or between them.
func say(t testing.TB, names ...string) (samples []float32) {
	for _, name := range names {
		word := decode(t, filepath.Join(testenv.Root(), "samples", name+".wav"))
		for math.Abs(float64(word[len(word)-1])) < 0.002 {
			word = word[:len(word)-1]
		}
		samples = append(samples, word...)
	}
	return samples
}

func pause(seconds float64) []float32 { return make([]float32, int(seconds*features.Rate)) }

func lengthOf(samples []float32) float64 { return float64(len(samples)) / features.Rate }

// taught returns a vocabulary with more examples of a word.
func taught(v *words.Vocabulary, word string, examples ...[]float32) *words.Vocabulary {
	for i, samples := range examples {
		v = v.With(words.Example{ID: word + strconv.Itoa(i), Word: word, Utterance: words.FromSamples(samples)})
	}
	return v
}

func onlyLights(t testing.TB) *words.Vocabulary {
	return taught(words.New(words.Settings{}), "lights", say(t, "lights-1"), say(t, "lights-2"))
}

func home(t testing.TB) *words.Vocabulary {
	return taught(onlyLights(t), "music", say(t, "music-1"), say(t, "music-2"))
}

func open(t testing.TB, v *words.Vocabulary, o Options) *Spotter {
	t.Helper()
	s, err := New(NewModel(v), o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func play(s *Spotter, sounds ...[]float32) []Detection {
	return append(s.Feed(slices.Concat(sounds...)), s.Flush()...)
}

func wantWords(t *testing.T, got []Detection, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(d Detection, word string) bool { return d.Word == word }) {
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
	word, s := say(t, "question"), open(t, home(t), Options{})
	got := s.Feed(slices.Concat(pause(2), word, pause(0.3)))
	wantWords(t, got, "lights")
	wantNear(t, "start", got[0].Start, 2, 0.06)
	wantNear(t, "end", got[0].End, 2+lengthOf(word), 0.08)
	wantNear(t, "tempo", got[0].Tempo, lengthOf(say(t, "lights-1", "lights-2"))/2/lengthOf(word), 0.2)
	wantWords(t, play(s, pause(1), say(t, "untaught"), pause(1)))
	wantNear(t, "seconds", s.Seconds(), 4.3+lengthOf(say(t, "question", "untaught")), 1e-3)
}

func TestAnyChunkingGivesTheSameDetections(t *testing.T) {
	v := home(t)
	stream := slices.Concat(say(t, "music-1", "untaught", "question"), pause(4), say(t, "lights-2", "music-2"))
	want := play(open(t, v, Options{}), stream)
	wantWords(t, want, "music", "lights", "lights", "music")
	for _, most := range []int{3, 500, 20_000} {
		s, random := open(t, v, Options{}), rand.New(rand.NewPCG(1, 1))
		var got []Detection
		for rest := stream; len(rest) > 0; {
			n := min(random.IntN(most), len(rest))
			got, rest = append(got, s.Feed(rest[:n])...), rest[n:]
		}
		if got = append(got, s.Flush()...); !slices.Equal(got, want) {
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
		{slices.Concat(say(t, "lights-2"), pause(0.6), say(t, "music-2")), []string{"lights", "music"}},
	} {
		wantWords(t, open(t, v, Options{}).Feed(slices.Concat(pause(0.5), c.sound, pause(0.6))), c.want...)
	}
	wantWords(t, play(open(t, v, Options{Words: []string{"lights window"}}), say(t, "lights-2", "music-2")))
}

func TestOptions(t *testing.T) {
	v, stream := home(t), slices.Concat(say(t, "question"), pause(0.5), say(t, "music-1"))
	both := play(open(t, v, Options{}), stream)
	wantWords(t, both, "lights", "music")
	wantWords(t, play(open(t, v, Options{Words: []string{"music"}}), stream), "music")
	wantWords(t, play(open(t, v, Options{Threshold: &both[1].Score}), stream), "music")
	if _, err := New(NewModel(v), Options{Words: []string{"door"}}); fault.KindOf(err) != fault.Invalid {
		t.Errorf("an untaught word gave %v", err)
	}
	if _, err := open(t, v, Options{}).Advance(1); fault.KindOf(err) != fault.Invalid {
		t.Errorf("a time on an audio stream gave %v", err)
	}
}

func TestSwappingLosesAndRepeatsNothing(t *testing.T) {
	stream, first, second := slices.Concat(pause(0.3), say(t, "question"), pause(0.6)), NewModel(onlyLights(t)), NewModel(home(t))
	for at := 0; at < len(stream); at += 500 {
		s, _ := New(first, Options{})
		got := s.Feed(stream[:at])
		s.Swap(second, nil)
		wantWords(t, append(got, play(s, stream[at:], say(t, "music-2"))...), "lights", "music")
	}

	s := open(t, words.New(words.Settings{}), Options{})
	wantWords(t, s.Feed(slices.Concat(say(t, "music-2"), pause(7))))
	s.Swap(second, nil)
	got := s.Feed(stream)
	wantWords(t, got, "lights")
	wantNear(t, "start", got[0].Start, lengthOf(say(t, "music-2"))+7.3, 0.06)
	s.Swap(first, nil)
	wantWords(t, play(s, say(t, "music-2")))
}

func TestOneWordMayBeSaidInTwoWays(t *testing.T) {
	v := taught(words.New(words.Settings{}), "on", say(t, "lights-1"), say(t, "music-1"), say(t, "lights-2"))
	wantWords(t, play(open(t, v, Options{}), say(t, "question"), pause(1), say(t, "music-2"), pause(1), say(t, "untaught")), "on", "on")
}

func TestACounterExampleSilencesWhatFiredWrongly(t *testing.T) {
	v := taught(words.New(words.Settings{}), "a", say(t, "lights-1", "music-1", "lights-1"))
	right, wrong, lax := say(t, "lights-2", "music-2", "lights-2"), say(t, "lights-1", "music-1", "untaught"), Options{Threshold: new(0.3)}
	wantWords(t, play(open(t, v, lax), wrong, pause(1), right), "a", "a")
	for _, counter := range [][]float32{wrong, slices.Concat(pause(20), say(t, "music-2"), wrong, say(t, "untaught"))} {
		got := play(open(t, taught(v, "", counter), lax), wrong, pause(1), right)
		wantWords(t, got, "a")
		wantNear(t, "start", got[0].Start, lengthOf(wrong)+1, 0.1)
	}
}

// telephone filters out what lies above 3.4 kHz.
func telephone(samples []float32) []float32 {
	const reach = 64
	filtered := make([]float32, len(samples))
	for k := -reach; k <= reach; k++ {
		x := math.Pi * (float64(k) + 1e-9)
		weight := float32(math.Sin(x*0.425) / x * (1 + math.Cos(x/reach)) / 2)
		for i := max(0, -k); i < min(len(samples), len(samples)-k); i++ {
			filtered[i] += weight * samples[i+k]
		}
	}
	return filtered
}

func TestNarrowbandOnEitherSide(t *testing.T) {
	stream := slices.Concat(say(t, "question"), pause(0.5), say(t, "untaught"))
	wantWords(t, play(open(t, home(t), Options{}), telephone(stream)), "lights")
	narrow := taught(words.New(words.Settings{}), "lights", telephone(say(t, "lights-1")), telephone(say(t, "lights-2")))
	wantWords(t, play(open(t, narrow, Options{}), stream), "lights")
}

func TestGainDoesNotMatterAndNoiseIsNoWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, gain := range []float32{0.002, 1, 1 << 31} {
		stream := slices.Concat(pause(5), say(t, "question"), pause(5))
		for i := range stream {
			stream[i] = gain * (stream[i] + 0.003*float32(random.NormFloat64()))
		}
		wantWords(t, play(open(t, home(t), Options{}), stream), "lights")
	}
}

func TestExamplesOfAnyShapeCanBeLearnt(t *testing.T) {
	random, word := rand.New(rand.NewPCG(1, 3)), say(t, "music-1", "lights-1")
	for range 40 {
		v := words.New(words.Settings{})
		var pieces [][]float32
		for range 1 + random.IntN(4) {
			length := 400 + random.IntN(1<<(8+random.IntN(7)))
			pieces = append(pieces, word[random.IntN(len(word)-length):][:length])
		}
		for _, d := range play(open(t, taught(taught(v, "a", pieces...), "", pieces[0]), Options{Threshold: new(0.0)}), word) {
			if !(0 <= d.Start && d.Start < d.End && d.End <= lengthOf(word) && d.Score > 0 && d.Score <= 1 && d.Tempo > 0) {
				t.Fatalf("heard %+v in %v s", d, lengthOf(word))
			}
		}
	}
}

func TestALongStreamKeepsLittle(t *testing.T) {
	s, round := open(t, home(t), Options{}), slices.Concat(say(t, "question", "untaught"), pause(0.31))
	for range 100 {
		wantWords(t, s.Feed(round), "lights")
	}
	if frames, others := cap(s.audio.history), cap(s.arbiter.pending)+cap(s.audio.scanner.recent); frames > 1_000 || others > 30 {
		t.Errorf("the spotter holds %d frames and %d candidates", frames, others)
	}
}

func TestWakePhrasesOfStrangers(t *testing.T) {
	speech, _ := filepath.Glob(filepath.Join(testenv.Data(t, "background/speech"), "*"))
	alarms := 0
	for _, phrase := range []string{"alexa", "computer", "smart-mirror"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Data(t, "wakewords/"+phrase), "*"))
		var clips [][]float32
		for _, path := range paths[:25] {
			clips = append(clips, decode(t, path))
		}
		s, heard := open(t, taught(words.New(words.Settings{}), phrase, clips[:5]...), Options{}), 0
		for i, clip := range clips[5:] {
			heard += len(s.Feed(slices.Concat(clip, pause(0.5))))
			if i%4 == 0 {
				alarms += len(s.Feed(decode(t, speech[i])))
			}
		}
		if heard < 17 || heard > 20 {
			t.Errorf("heard %s %d times in 20", phrase, heard)
		}
	}
	if alarms > 1 {
		t.Errorf("%d false alarms in three minutes of speech", alarms)
	}
}

func BenchmarkASecondOfSpeech(b *testing.B) {
	s, second := open(b, onlyLights(b), Options{}), say(b, "music-1", "untaught")[:features.Rate]
	for b.Loop() {
		s.Feed(second)
	}
}

package recogniser

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/corpus"
)

func decode(tb testing.TB, path string) []float32 {
	tb.Helper()
	sound, err := corpus.Read(path)
	if err != nil {
		tb.Fatal(err)
	}
	return sound
}

func sample(t testing.TB, name string) []float32 {
	return decode(t, filepath.Join(testenv.Root(), "samples", name+".wav"))
}

func teachHome(t *testing.T) *Vocabulary {
	v := New(Settings{})
	for _, name := range []string{"lights-1", "lights-2", "music-1", "music-2"} {
		v = v.With(NewExample(name, name[:len(name)-2], FromSamples(sample(t, name))))
	}
	return v
}

func keptOf(samples []float32) hypothesis.Span {
	return NewExample("id", "word", FromSamples(samples)).Span
}

func silence(seconds float64) []float32 { return make([]float32, int(seconds*features.Rate)) }

func mapped(samples []float32, f func(float32) float32) []float32 {
	out := make([]float32, len(samples))
	for i, x := range samples {
		out[i] = f(x)
	}
	return out
}

func inHiss(samples []float32, level float64) []float32 {
	rng := rand.New(rand.NewPCG(1, 1))
	return mapped(samples, func(x float32) float32 { return x + float32(level*rng.NormFloat64()) })
}

// telephoned takes out what lies above 3.4 kHz with a windowed sinc.
func telephoned(samples []float32) []float32 {
	const reach = 48
	out := make([]float32, len(samples)+2*reach)
	for k := range 2 * reach {
		x := float64(k-reach) + 0.5
		window := math.Pow(math.Cos(math.Pi*x/(2*reach)), 2)
		tap := float32(math.Sin(2*math.Pi*3400/features.Rate*x) / (math.Pi * x) * window)
		for i, s := range samples {
			out[i+k] += tap * s
		}
	}
	return out
}

func TestASpokenWordIsRecognisedInOtherConditions(t *testing.T) {
	v := teachHome(t)
	question := sample(t, "question")
	for name, samples := range map[string][]float32{
		"as it is":             question,
		"faint":                mapped(question, func(x float32) float32 { return x / 300 }),
		"on the telephone":     telephoned(question),
		"in a long, loud hiss": inHiss(slices.Concat(silence(2), question, silence(2)), 0.01),
	} {
		if r := recognise(t, v, FromSamples(samples)); r.word() != "lights" || r.Match.Tempo < 1.1 {
			t.Errorf("%s: got %+v, %+v", name, r.Match, r.Candidates)
		}
	}
	for name, samples := range map[string][]float32{
		"another word": sample(t, "untaught"), "silence": silence(1), "hiss": inHiss(silence(1), 0.1), "nothing": nil,
	} {
		if r := recognise(t, v, FromSamples(samples)); r.Match != nil || len(r.Candidates) != 2 {
			t.Errorf("%s: got %+v, %+v", name, r.Match, r.Candidates)
		}
	}
}

func TestHalfAPhraseIsNotThePhrase(t *testing.T) {
	spoken := func(name string) []float32 {
		samples := sample(t, name)
		return samples[:features.Rate*45/100]
	}
	v := New(Settings{})
	for _, take := range []string{"-1", "-2"} {
		v = v.With(NewExample(take, "both", FromSamples(slices.Concat(spoken("lights"+take), spoken("music"+take)))))
	}
	for _, half := range []string{"lights-1", "music-1"} {
		if m := recognise(t, v, FromSamples(spoken(half))).Match; m != nil {
			t.Errorf("%s gave %+v", half, m)
		}
	}
	if r := recognise(t, v, FromSamples(slices.Concat(spoken("lights-1"), spoken("music-2")))); r.Match == nil {
		t.Errorf("the whole phrase gave %+v", r.Candidates)
	}
}

func TestAPauseJoinsAPhraseButNotARepetition(t *testing.T) {
	const seconds = 0.45
	for second, want := range map[string]float64{"music-1": 2*seconds + 0.35, "lights-2": seconds} {
		samples := slices.Concat(sample(t, "lights-1")[:seconds*features.Rate], silence(0.35),
			sample(t, second)[:seconds*features.Rate])
		if kept := keptOf(samples); math.Abs(kept.Length()-want) > 0.1 {
			t.Errorf("with %s, %.2f to %.2f s was kept, want %.2f s", second, kept.Start, kept.End, want)
		}
	}
}

func TestTheEndOfAnOverlongPhraseIsNotAMatch(t *testing.T) {
	o := Options{Rules: Rules{Phrases: phrase.Set{"list": {{Words: []string{"lights", "music"}, Min: 1, Max: 32}}}}}
	pair := slices.Concat(say(t, "lights-1"), silence(0.35), say(t, "music-1"), silence(0.35))
	for pairs, want := range map[int]Reason{4: "", 20: TooLong} {
		r, err := home(t).Recognise(t.Context(), FromSamples(slices.Repeat(pair, pairs)), o)
		if err != nil || r.Reason != want {
			t.Errorf("%d pairs gave %+v, reason %q, error %v", pairs, r.Match, r.Reason, err)
		}
	}
}

func TestAMatchIsTimedFromTheStartOfTheClip(t *testing.T) {
	word := sample(t, "music-1")
	kept := keptOf(word)
	m := recognise(t, teachHome(t), FromSamples(slices.Concat(silence(1.5), word, silence(1)))).Match
	if m == nil || math.Abs(m.Start-1.5-kept.Start) > 0.06 || math.Abs(m.End-1.5-kept.End) > 0.06 ||
		math.Abs(m.Tempo-1) > 0.05 {
		t.Errorf("got %+v, want %v to %v s after 1.5 s", m, kept.Start, kept.End)
	}
}

func TestExamplesWithoutAWordAreRefused(t *testing.T) {
	word := sample(t, "music-1")
	for want, samples := range map[string][]float32{
		"steady noise":    inHiss(mapped(silence(1), func(float32) float32 { return 0.3 }), 1e-5),
		"no word":         inHiss(silence(1), 0.01),
		"without a pause": slices.Repeat(word[:features.Rate*3/10], 40),
	} {
		u := FromSamples(samples)
		if err := NewExample("id", "w", u).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if err := NewExample("id", "", u).Check(); err != nil {
			t.Errorf("as a counter-example: %v", err)
		}
	}
}

func TestReviewNamesEachFlaw(t *testing.T) {
	v := teachHome(t)
	lights := sample(t, "question")
	for want, samples := range map[string][]float32{
		"":                               lights,
		Clipped:                          mapped(lights, func(x float32) float32 { return min(max(4*x, -1), 1) }),
		SeveralUtterances:                slices.Concat(lights, silence(0.5), lights),
		UnlikeFellows:                    sample(t, "untaught"),
		UnlikeFellows + " " + Confusable: sample(t, "music-1"),
	} {
		e := NewExample("new", "lights", FromSamples(samples))
		for _, holder := range []*Vocabulary{v, v.With(e)} {
			warnings, err := holder.Review(t.Context(), e)
			var codes []string
			for _, w := range warnings {
				codes = append(codes, w.Code)
			}
			if err != nil || strings.Join(codes, " ") != want {
				t.Errorf("got %v, %v; want %q", warnings, err, want)
			}
		}
	}
}

// commands returns some takes of each of one speaker's forty commands.
func commands(tb testing.TB, takes string) (words []string, sounds [][]float32) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Data(tb, "commands"), fmt.Sprintf("*_s1_[%s].flac", takes)))
	for _, path := range paths {
		word, _, _ := strings.Cut(filepath.Base(path), "_")
		words, sounds = append(words, word), append(sounds, decode(tb, path))
	}
	return words, sounds
}

func BenchmarkRecognise(b *testing.B) {
	v := New(Settings{})
	words, sounds := commands(b, "012")
	for i, word := range words {
		v = v.With(NewExample(fmt.Sprint(i), word, FromSamples(sounds[i])))
	}
	_, clips := commands(b, "34")
	v.Prepare()
	for i := 0; b.Loop(); i++ {
		if _, err := v.Recognise(b.Context(), FromSamples(clips[i%len(clips)]), Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestEveryEncodingOfAClipMatchesEveryOther(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Data(t, "wav/same-clip"), "*"))
	var clips []*Utterance
	for _, path := range paths {
		clips = append(clips, FromSamples(decode(t, path)))
	}
	home := teachHome(t)
	for i, taught := range clips {
		v := home.With(NewExample("clip", "clip", taught))
		for j, heard := range clips {
			if r := recognise(t, v, heard); r.word() != "clip" || r.Match.Score < 0.7 {
				t.Fatalf("taught %s, %s gave %+v", paths[i], paths[j], r.Candidates[0])
			}
		}
	}
}

func BenchmarkNewExample(b *testing.B) {
	words, sounds := commands(b, "0")
	for i := 0; b.Loop(); i++ {
		NewExample("id", words[i%len(words)], FromSamples(sounds[i%len(sounds)]))
	}
}

func TestASpokenExampleMatchesItsOwnWordUnlessTeachingWarned(t *testing.T) {
	words, sounds := commands(t, "012")
	v := New(Settings{})
	var warned []bool
	for i, word := range words {
		e := NewExample(fmt.Sprint(i), word, FromSamples(sounds[i]))
		v = v.With(e)
		warnings, err := v.Review(t.Context(), e)
		if err != nil {
			t.Fatal(err)
		}
		warned = append(warned, len(warnings) > 0)
	}
	for i, word := range words {
		if r := recognise(t, v, FromSamples(sounds[i])); !warned[i] && r.word() != word {
			t.Errorf("example %d of %q gave %+v", i, word, r.Candidates[0])
		}
	}
}

func TestACounterExampleThatHoldsASpokenWordIsWarnedOf(t *testing.T) {
	v := teachHome(t)
	for name, holds := range map[string]bool{"question": true, "untaught": false} {
		e := NewExample("counter", "", FromSamples(slices.Concat(sample(t, "untaught"), silence(3), sample(t, name))))
		warnings, err := v.Review(t.Context(), e)
		if err != nil || (len(warnings) == 1 && warnings[0].Code == HoldsWord) != holds {
			t.Errorf("%s gave %v, %v", name, warnings, err)
		}
	}
}

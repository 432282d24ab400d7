package aligner

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/testenv/property"
)

var toy = Tuning{
	Step: 1, Dimensions: 128, Filler: 0.3, StayCost: 0.02, SkipCost: 0.02, DoubleSkipCost: 0.1, PauseCost: 0.15,
	WordCost: 1, Unexplained: 0.1,
}

var toyWords = []string{"a", "b", "c", "d"}

// toyLanguage gives each word frames of random directions, so that only a word fits itself.
func toyLanguage(random *rand.Rand) (*Model, map[string][]Frame) {
	examples := map[string][]*Example{}
	sounds := map[string][]Frame{}
	for _, word := range toyWords {
		frames := make([]Frame, 12+random.IntN(10))
		for i := range frames {
			v := make([]float32, toy.VectorLength())
			for k := range toy.Dimensions {
				v[k] = float32(random.NormFloat64())
			}
			frames[i].Views[Main] = toy.Describe(v, 1, 1, UsualConfidence)
		}
		examples[word] = []*Example{toy.NewExample("", Main, frames)}
		sounds[word] = frames
	}
	return NewModel(&toy, examples, nil), sounds
}

// said is a word and the frames that it takes, from first up to last.
type said struct {
	word        string
	first, last int
}

// utter says some words at an uneven tempo, with a pause before some of them.
func utter(words []string, sounds map[string][]Frame, random *rand.Rand) (frames []Frame, planted []said) {
	var pause Frame
	pause.Views[Main] = toy.Describe(make([]float32, toy.VectorLength()), 0, 0, 0)
	for _, word := range words {
		frames = append(frames, slices.Repeat([]Frame{pause}, 8*random.IntN(2))...)
		first := len(frames)
		for _, f := range sounds[word] {
			frames = append(frames, slices.Repeat([]Frame{f}, 1+random.IntN(2))...)
		}
		planted = append(planted, said{word, first, len(frames)})
	}
	return frames, planted
}

func TestDecodingFindsThePhraseThatWasPlanted(t *testing.T) {
	set := phrase.Set{
		"number": {{Words: []string{"a", "b"}, Min: 2, Max: 4}},
		"command": {{Words: []string{"c"}, Min: 1, Max: 1}, {Words: []string{"a", "b"}, Max: 2},
			{Words: []string{"d"}, Min: 1, Max: 1}},
		// This one shares its first junction with the last.
		"twice": {{Words: []string{"c"}, Min: 1, Max: 1}, {Words: []string{"c", "a"}, Min: 1, Max: 1}},
	}
	property.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		name := rapid.SampledFrom(set.Names()).Draw(t, "phrase")
		var words []string
		for _, step := range set[name] {
			words = append(words, rapid.SliceOfN(rapid.SampledFrom(step.Words), step.Min, step.Max).Draw(t, "step")...)
		}
		model, sounds := toyLanguage(random)
		frames, planted := utter(words, sounds, random)
		saliences := make([]float32, len(frames))
		for i := range frames {
			saliences[i] = frames[i].Views[Main].Activity
		}

		pattern, placed := model.newGraph(set.Patterns(nil)).decode(frames, saliences)

		var heard []said
		for _, w := range placed {
			heard = append(heard, said{w.word, w.first, w.last})
		}
		if pattern.Name != name || !slices.Equal(heard, planted) {
			t.Fatalf("got %q %v, want %q %v", pattern.Name, heard, name, planted)
		}
	})
}

func TestTemplatesInABundleAreWarpedAsEachIsAlone(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		model, sounds := toyLanguage(random)
		frames, _ := utter(rapid.SliceOfN(rapid.SampledFrom(toyWords), 1, 4).Draw(t, "words"), sounds, random)
		g := model.newGraph(nil) // Its one slot takes any template.
		d := newDecoding(g, len(frames))
		var alone []warp
		for _, template := range g.templates {
			alone = append(alone, newWarp(template))
		}
		for place := range frames {
			for i := range alone {
				alone[i].prepare(frames[place:][:1])
				alone[i].enter(-toy.WordCost, place)
				alone[i].advance(0, &frames[place], &byFrame)
				d.tiles[i] = alone[i].tile
			}
			d.gatherFits(0)
			d.advance(place, &frames[place])

			together := d.trellises[1][0]
			for _, way := range g.bundles[0].ways {
				w := alone[way.template]
				score, tag := w.Scores[w.lastCell()], w.Tags[w.lastCell()]
				if together.Scores[way.lastCell] != score || score > unreached/2 && together.Tags[way.lastCell] != tag {
					t.Fatalf("after frame %d, %q ends in %v from %d, want %v from %d",
						place, w.word, together.Scores[way.lastCell], together.Tags[way.lastCell], score, tag)
				}
			}
		}
	})
}

package spotting

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/phones"
	"github.com/engram/engram/internal/engine/recogniser/words"
)

const (
	wordRange = 30    // decibels below an example's peak at which it starts and ends
	tailRange = 20    // and below which its end is only the room's echo, which other sounds hide
	kinship   = -0.05 // the least fit of an example to another that says the word the same way
)

const (
	mostExamples  = 64 // of a word, that are learnt from
	mostMembers   = 8  // of a template, that are kept whole
	mostTemplates = 4  // of a word
	longestTail   = 10 // frames
)

// template is one way of saying a word: the examples that say it so, aligned
// and averaged. The average has less of each speaker in it than any example.
type template struct {
	word   string
	tail   int                     // frames by which the word outlasts its last state
	layout features.Layout         // the widest that its examples cover
	forms  [features.Layouts]*form // from layout on
}

// form is a template on one layout.
type form struct {
	states    []phones.Vector
	members   [][]phones.Vector // examples, state by state
	rivals    [][]phones.Vector // counter-examples, likewise
	agreement float32           // the likeness of one example to another
	bar       func() float64    // the merit that a hearing needs
}

func (t *template) states() int { return len(t.forms[features.Narrow].states) }

func learnTemplates(v *words.Vocabulary) []*template {
	examples := map[string][]excerpt{}
	var counters [][]features.Frame
	for e := range v.Examples() {
		frames, word := e.Utterance.Frames()
		if e.Word == "" {
			counters = append(counters, frames)
		} else if word.End > word.Start && len(examples[e.Word]) < mostExamples {
			examples[e.Word] = append(examples[e.Word], excerpt{frames, word.Start, word.End}.trimmed(wordRange))
		}
	}
	names := slices.Sorted(maps.Keys(examples))
	learnt := make([][]*template, len(names))
	forEach(len(names), func(i int) { learnt[i] = learnWord(names[i], examples[names[i]]) })
	templates := slices.Concat(learnt...)
	learnRivals(templates, counters)
	return templates
}

// forEach runs tasks on the idle cores. Many streams may be waiting for a
// model, so none of them may cancel the work on it.
func forEach(tasks int, run func(task int)) {
	_ = parallel.Do(context.Background(), tasks, func(_, task int) { run(task) })
}

// learnWord makes a template of the examples that are like the most typical
// one, and then does the same with the rest.
func learnWord(word string, examples []excerpt) (templates []*template) {
	layout := commonLayout(examples)
	for len(examples) > 0 && len(templates) < mostTemplates {
		var g group
		g, examples = groupOf(examples, layout)
		whole := g.length()
		g, _ = groupOf(g.withoutTails(), layout)
		t := &template{word: word, layout: layout, tail: min(max(whole-g.length(), 0), longestTail)}
		for l := layout; l < features.Layouts; l++ {
			t.forms[l] = g.form(l)
			t.forms[l].bar = sync.OnceValue(func() float64 { return t.bar(l) })
		}
		templates = append(templates, t)
	}
	return templates
}

func commonLayout(examples []excerpt) features.Layout {
	narrow := 0
	for _, e := range examples {
		if e.layout() == features.Narrow {
			narrow++
		}
	}
	if 2*narrow >= len(examples) {
		return features.Narrow
	}
	return features.Wide
}

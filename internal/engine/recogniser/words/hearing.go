package words

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/recogniser/features"
)

const (
	shortlistLength = 30   // examples that the matched filter and the read-out consider
	shortlistShare  = 12   // of which one word may have this many
	variantDiscount = 0.95 // on a similarity that needs another vocal tract, or a guess at the tempo
	voiceHope       = 0.6  // of the best coincidence, below which other vocal tracts are not tried
	columnsPerTask  = 64
)

// hearing is an utterance's comparison with a vocabulary.
type hearing struct {
	settings   Settings
	utterance  *Utterance
	heard      forms
	answers    []answer // the shortlist by similarity, then the rest by coincidence
	shortlist  []answer
	likenesses *mat.SymDense      // among the shortlist
	opinions   map[string]float64 // second ones, on the words that have needed them
}

// answer is one example's response to an utterance.
type answer struct {
	*entry
	coincidence float64
	similarity  float64 // 0 off the shortlist
	variant     int     // the voice, or for events the overall stretch, that gave it
}

func (a *answer) improve(similarity float64, variant int) {
	if variant > 0 {
		similarity *= variantDiscount
	}
	if similarity > a.similarity {
		a.similarity, a.variant = similarity, variant
	}
}

// hear runs an utterance past the columns of the examples that take part, and
// then past the matched filters of those that respond most.
func (v *Vocabulary) hear(ctx context.Context, u *Utterance, takesPart func(*entry) bool) (*hearing, error) {
	h := &hearing{settings: v.settings, utterance: u, heard: lazily(heardForm, u, v.settings), opinions: map[string]float64{}}
	h.answers = make([]answer, 0, len(v.entries))
	for _, e := range v.entries {
		if !u.Empty() && !e.Utterance.Empty() && takesPart(e) {
			h.answers = append(h.answers, answer{entry: e})
		}
	}
	if err := eachAnswer(ctx, h.answers, columnsPerTask, h.coincide); err != nil {
		return nil, err
	}
	if len(h.answers) == 0 {
		return h, nil
	}
	slices.SortStableFunc(h.answers, func(a, b answer) int { return cmp.Compare(b.coincidence, a.coincidence) })
	h.drawShortlist()
	if err := eachAnswer(ctx, h.shortlist, shortlistLength, h.verify); err != nil {
		return nil, err
	}
	slices.SortStableFunc(h.shortlist, func(a, b answer) int { return cmp.Compare(b.similarity, a.similarity) })
	var err error
	h.likenesses, err = h.compareShortlist(ctx)
	return h, err
}

func eachAnswer(ctx context.Context, answers []answer, perTask int, run func(*aligner, *answer)) error {
	return parallel.Do(ctx, (len(answers)+perTask-1)/perTask, func(_, task int) {
		a := aligners.Get().(*aligner)
		defer aligners.Put(a)
		for i := task * perTask; i < min(len(answers), (task+1)*perTask); i++ {
			run(a, &answers[i])
		}
	})
}

// drawShortlist moves the shortlist to the front of the sorted answers.
func (h *hearing) drawShortlist() {
	shares, length := map[string]int{}, 0
	for i, a := range h.answers {
		if length == shortlistLength {
			break
		}
		if shares[a.Word]++; shares[a.Word] <= shortlistShare {
			copy(h.answers[length+1:], h.answers[length:i])
			h.answers[length] = a
			length++
		}
	}
	h.shortlist = h.answers[:length]
}

// closest returns the answer of the most similar example of a word that has been compared.
func (h *hearing) closest(word string) answer {
	return h.answers[slices.IndexFunc(h.answers, func(a answer) bool { return a.Word == word })]
}

func (h *hearing) layout(e *entry) features.Layout {
	return max(h.utterance.layout, e.Utterance.layout)
}

func (h *hearing) forms(e *entry) (taught, heard *form) {
	return e.forms[h.layout(e)](), h.heard[h.layout(e)]()
}

func (h *hearing) coincide(a *aligner, to *answer) {
	to.coincidence = a.coincide(h.forms(to.entry))
}

// filters returns an example and the utterance, the cleaner of them with the other's noise added.
func (h *hearing) filters(e *entry) (filter, []signal) {
	taught, heard := h.forms(e)
	filter, voices := taught.filter, heard.voices
	if added, matters := features.Lacking(&taught.noise, &heard.noise); matters {
		filter = newFilter(e.Utterance.spectrogram(h.layout(e)).Encode(1, &added)[0])
	}
	if added, matters := features.Lacking(&heard.noise, &taught.noise); matters {
		voices = signals(h.utterance.spectrogram(h.layout(e)).Encode(features.Voices, &added))
	}
	return filter, voices
}

func (h *hearing) verify(a *aligner, to *answer) {
	if !h.utterance.audio() {
		taught, heard := h.forms(to.entry)
		for variant := range 1 + len(guessedStretches) {
			to.improve(a.coincideAt(variant, taught, heard), variant)
		}
		return
	}
	filter, voices := h.filters(to.entry)
	if to.coincidence < voiceHope*h.answers[0].coincidence {
		voices = voices[:1]
	}
	a.tune(filter)
	for voice, heard := range voices {
		to.improve(a.correlate(heard), voice)
	}
}

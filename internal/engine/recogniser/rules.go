package recogniser

import (
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Rules say which of the words that a recogniser hears are reported, and how. The zero value reports each on its own.
type Rules struct {
	Threshold *float64 // nil means DefaultThreshold
	Words     map[string]WordRules
	Phrases   phrase.Set // If there are any, only whole phrases and wake words are reported.
	Wake      Wake
}

// WordRules are one word's own.
type WordRules struct {
	Threshold *float64
	Metadata  []byte // that is returned with the word
}

// Wake gates a stream. If there are any Words, something else is reported only if it
// starts within Seconds of the end of one of them.
type Wake struct {
	Words   []string
	Seconds float64
}

// Check refuses phrases or wake words that are malformed, too many, or not taught.
func (r *Rules) Check(taught func(word string) bool) error {
	if len(r.Phrases) > limits.Phrases {
		return fault.New(fault.TooLarge, "phrases: there may be at most %d", limits.Phrases)
	}
	slots := 0
	choices := 0
	for _, name := range r.Phrases.Names() {
		if len(r.Phrases[name]) == 0 {
			return fault.Invalidf("phrases: %q has no steps", name)
		}
		for i, step := range r.Phrases[name] {
			if err := checkStep(step, taught); err != nil {
				return fault.At(err, "phrases: %q, step %d", name, i+1)
			}
			if at := slices.IndexFunc(step.Words, r.wakes); i > 0 && at >= 0 {
				return fault.Invalidf("phrases: %q, step %d: %q is a wake word, and so starts a new utterance",
					name, i+1, step.Words[at])
			}
			slots += step.Max
			choices += step.Max * len(step.Words)
		}
	}
	switch {
	case slots > limits.PhraseSlots:
		return fault.New(fault.TooLarge, "phrases: the max of all steps adds up to %d, and may add up to %d",
			slots, limits.PhraseSlots)
	case choices > limits.PhraseChoices:
		return fault.New(fault.TooLarge,
			"phrases: the words of all steps, each times its max, add up to %d, and may add up to %d",
			choices, limits.PhraseChoices)
	case len(r.Wake.Words) == 0:
		return nil
	case len(r.Wake.Words) > limits.WakeWords:
		return fault.New(fault.TooLarge, "wake: there may be at most %d words", limits.WakeWords)
	case !(r.Wake.Seconds > 0):
		return fault.Invalidf("wake: seconds: must be above 0, not %v", r.Wake.Seconds)
	}
	return fault.At(checkTaught(r.Wake.Words, taught), "wake")
}

func checkStep(step phrase.Step, taught func(string) bool) error {
	switch {
	case len(step.Words) == 0:
		return fault.Invalidf("words: must name at least one")
	case step.Min < 0 || step.Min > limits.StepRepeats:
		return fault.Invalidf("min: must be from 0 to %d, not %d", limits.StepRepeats, step.Min)
	case step.Max < max(step.Min, 1) || step.Max > limits.StepRepeats:
		return fault.Invalidf("max: must be from %d to %d, not %d", max(step.Min, 1), limits.StepRepeats, step.Max)
	}
	return checkTaught(step.Words, taught)
}

func checkTaught(words []string, taught func(string) bool) error {
	for _, word := range words {
		if !taught(word) {
			return fault.Invalidf("the word %.200q has not been taught", word)
		}
	}
	return nil
}

// CheckUnused refuses the loss of a word that a phrase or the wake setting needs.
func (r *Rules) CheckUnused(word string) error {
	for _, name := range r.Phrases.Names() {
		if slices.ContainsFunc(r.Phrases[name], func(s phrase.Step) bool { return slices.Contains(s.Words, word) }) {
			return fault.New(fault.Conflict, "the phrase %q uses the word %q; take it out of phrases first", name, word)
		}
	}
	if r.wakes(word) {
		return fault.New(fault.Conflict, "%q is a wake word; take it out of wake first", word)
	}
	return nil
}

func (r *Rules) wakes(word string) bool { return slices.Contains(r.Wake.Words, word) }

package recogniser

import (
	"context"
	"fmt"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// Warning points out a flaw in an example that was taught all the same.
type Warning struct {
	Code    string `json:"code"` // one of the constants below
	Message string `json:"message"`
}

// The codes of warnings.
const (
	Clipped           = "clipped"
	SeveralUtterances = "several_utterances"
	UnlikeFellows     = "unlike_fellows"
	Confusable        = "confusable"
	Unmatched         = "unmatched"  // Sent back as a clip, the example would not match its word.
	HoldsWord         = "holds_word" // A counter-example holds what sounds like a taught word.
)

// confusingScore is the score as another word from which the only example of a word is
// reported as confusable.
const confusingScore = 0.9

// When an example is taught, up to reviewedFellows others of its word are heard again. That
// is left out beyond reviewedWords, where each hearing is slow.
const reviewedFellows, reviewedWords = 3, 50

// Review compares an example with the others, and returns its flaws. It makes
// no difference whether the vocabulary holds the example yet.
func (v *Vocabulary) Review(ctx context.Context, e *Example) ([]Warning, error) {
	if v.Example(e.ID) != e {
		v = v.With(e)
	}
	m := v.model()
	framed := m.framed[e]
	if framed == nil {
		return nil, nil // There are only counter-examples.
	}
	if framed.Empty() && e.clip != nil {
		message := "it lasts too long beside the other examples, and was left out: cut it, or teach it elsewhere"
		return []Warning{{Unmatched, message}}, nil
	}
	if e.Word == "" {
		return m.reviewCounterExample(ctx, framed)
	}
	review, err := m.Review(ctx, e.Word, framed)
	if err != nil {
		return nil, err
	}
	warnings := e.recordingFlaws()
	if review.Unlike {
		message := fmt.Sprintf("it is unlike the other examples of %q: check that it is the right one", e.Word)
		warnings = append(warnings, Warning{UnlikeFellows, message})
	}
	if review.Rival.Score >= confusingScore || review.HasFellows && review.Rival.Score >= DefaultThreshold {
		warnings = append(warnings, Warning{Confusable, fmt.Sprintf("it could be taken for %q", review.Rival.Word)})
	}
	if len(warnings) > 0 {
		return warnings, nil
	}
	return v.reviewMatches(ctx, e)
}

// reviewMatches warns if an example, or one of the first few others of its word, would not match that word.
func (v *Vocabulary) reviewMatches(ctx context.Context, e *Example) ([]Warning, error) {
	checked := []*Example{e}
	for _, other := range v.examples {
		if other.Word == e.Word && other != e && len(checked) <= reviewedFellows && len(v.words) <= reviewedWords {
			checked = append(checked, other)
		}
	}
	for _, example := range checked {
		matched, err := v.matchesItself(ctx, example)
		switch {
		case err != nil:
			return nil, err
		case !matched && example == e:
			message := fmt.Sprintf("sent as a clip, it would not match %q: check its length and strength", e.Word)
			return []Warning{{Unmatched, message}}, nil
		case !matched:
			message := fmt.Sprintf("beside it, the example %s would not match %q: check both", example.ID, e.Word)
			return []Warning{{Unmatched, message}}, nil
		}
	}
	return nil, nil
}

func (v *Vocabulary) matchesItself(ctx context.Context, e *Example) (bool, error) {
	ctx, release := ram.Temporary(ctx)
	defer release()
	u := &Utterance{clip: e.clip, spoken: func() []aligner.Frame { return e.sound.Frames }}
	frames, err := v.model().hear(ctx, u)
	if fault.KindOf(err) == fault.TooLarge {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	ranking, err := v.model().Recognise(ctx, frames, v.words)
	return err == nil && ranking.Words[0].Word == e.Word && ranking.Words[0].Score >= DefaultThreshold, err
}

// reviewCounterExample warns if a counter-example holds a taught word, which it would then keep from being heard.
func (m *model) reviewCounterExample(ctx context.Context, e *aligner.Example) ([]Warning, error) {
	held, err := m.Held(ctx, e)
	if err != nil || held.Score < confusingScore {
		return nil, err
	}
	message := fmt.Sprintf("from %.6g to %.6g s it holds what may be %q itself, which would then be missed",
		held.Start, held.End, held.Word)
	return []Warning{{HoldsWord, message}}, nil
}

func (e *Example) recordingFlaws() (warnings []Warning) {
	if e.sound == nil {
		return nil
	}
	if e.clipped {
		const message = "the recording is clipped: lower the gain or move away from the microphone"
		warnings = append(warnings, Warning{Clipped, message})
	}
	kept, left := e.sound.Parts, e.sound.Others
	switch {
	case left > 0:
		message := fmt.Sprintf("the recording holds %d utterances, and only the strongest was kept", left+1)
		warnings = append(warnings, Warning{SeveralUtterances, message})
	case kept > 1:
		message := fmt.Sprintf("the recording holds %d sounds with pauses between, which were kept as one phrase", kept)
		warnings = append(warnings, Warning{SeveralUtterances, message})
	}
	return warnings
}

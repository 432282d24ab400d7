package recogniser

import (
	"context"
	"fmt"
)

// Warning points out a flaw in an example that was taught all the same.
type Warning struct {
	Code    string // one of the constants below
	Message string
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

// Review compares an example with the others, and returns its flaws. It makes
// no difference whether the vocabulary holds the example yet.
func (v *Vocabulary) Review(ctx context.Context, e *Example) ([]Warning, error) {
	if e.Word == "" {
		return nil, nil
	}
	review, err := v.engine.review(ctx, e)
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
	return warnings, nil
}

func (e *Example) recordingFlaws() (warnings []Warning) {
	if e.sound == nil {
		return nil
	}
	if e.clipped {
		const message = "the recording is clipped: lower the gain or move away from the microphone"
		warnings = append(warnings, Warning{Clipped, message})
	}
	kept, left := e.sound.Utterances()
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

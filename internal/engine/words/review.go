package words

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
)

// Review aligns an example once with the others, and returns its flaws. It
// makes no difference whether the vocabulary holds the example yet.
func (v *Vocabulary) Review(ctx context.Context, e Example) ([]Warning, error) {
	var warnings []Warning
	if e.Utterance.clipped {
		warnings = append(warnings, Warning{Clipped, "the recording is clipped: lower the gain or move away from the microphone"})
	}
	if n := e.Utterance.word.Rivals; n > 0 {
		warnings = append(warnings, Warning{SeveralUtterances, fmt.Sprintf("the recording holds %d utterances, and only the strongest was kept", n+1)})
	}
	return warnings, ctx.Err()
}

package handlers

import (
	"context"
	"fmt"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/ram"
)

// rawWarnings says if a clip of raw samples seems to have another rate or channel count than
// was stated. The surest sign is that it matches under another, so that is tried first.
// A hint is not worth a failure, so there is none for what cannot be examined.
func rawWarnings(ctx context.Context, c clip.Clip, v *recogniser.Vocabulary, o recogniser.Options) []warningView {
	ctx, release := ram.Temporary(ctx)
	defer release()
	examiner, err := audio.Examine(ctx, c.Data, c.Raw)
	if err != nil || examiner == nil {
		return nil
	}
	message := examiner.Doubt()
	best := surelyMatched
	for _, other := range examiner.Alternatives() {
		if m := matchOf(ctx, clip.Clip{Data: c.Data, Raw: &other}, v, o); m != nil && m.Score > best {
			best = m.Score
			message = fmt.Sprintf("the raw samples match %q at about rate=%d with channels=%d: "+
				"check the rate and the channels that were stated", m.Text(), other.Rate, other.Channels)
		}
	}
	if message == "" {
		return nil
	}
	return []warningView{{Code: audio.RawFormatWarning, Message: message}}
}

// surelyMatched is the score above which a match at another rate is seldom chance.
const surelyMatched = 0.6

// matchOf returns what the default model hears in some audio, or nil.
func matchOf(ctx context.Context, c clip.Clip, v *recogniser.Vocabulary, o recogniser.Options) *recogniser.Match {
	if v.Len() == 0 {
		return nil
	}
	ctx, release := ram.Temporary(ctx)
	defer release()
	u, err := c.Utterance(ctx, recogniser.Settings{})
	if err != nil {
		return nil
	}
	result, _ := v.Recognise(ctx, u, recogniser.Options{Rules: o.Rules, Words: o.Words}) // An error leaves no match.
	return result.Match
}

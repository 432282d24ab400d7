package clip

import (
	"context"
	"fmt"
	"math"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/ram"
)

// RawFormat is the code of a warning that raw samples are not as they were described.
const RawFormat = "raw_format"

// Nearly all voices lie between the outer two of these pitches, in hertz, and most between the inner two.
const lowestVoice, lowVoice, highVoice, highestVoice = 72, 100, 240, 380

// Signs are what raw samples show of their true rate and channels. A wrong rate moves
// a voice's pitch. The zero value, which is that of any other clip, gives no hint.
type Signs struct {
	data   []byte
	stated audio.Raw
	likely audio.Raw // stated, with the channels that the samples seem to have
	hertz  float64   // 0 if there is no pitch
	brief  bool      // too much so for a word, whose pitch may then not show
}

// Signs examines the start of a clip. A hint is not worth a failure, so there is no error.
func (c Clip) Signs(ctx context.Context) Signs {
	const mostBytes = 2 << 20
	if !c.IsRaw() {
		return Signs{}
	}
	ctx, release := ram.Temporary(ctx)
	defer release()
	s := Signs{data: c.Data[:min(len(c.Data), mostBytes)], stated: *c.Raw, likely: *c.Raw}
	unconverted := audio.Raw{Encoding: c.Raw.Encoding, Rate: audio.Rate}
	interleaved, _ := audio.Decode(ctx, s.data, &unconverted, math.Inf(1))
	s.likely.Channels = likelyChannels(interleaved, c.Raw.Channels)
	samples, _ := audio.Decode(ctx, s.data, &s.likely, math.Inf(1))
	s.hertz = audio.Pitch(samples)
	s.brief = len(samples) < audio.Rate/4
	return s
}

// likelyChannels tells one channel from two, by how each sample differs from the next two.
func likelyChannels(x []float32, stated int) int {
	var even, odd, twoApart float32
	for ; len(x) > 2; x = x[2:] {
		even += (x[1] - x[0]) * (x[1] - x[0])
		odd += (x[2] - x[1]) * (x[2] - x[1])
		twoApart += (x[2] - x[0]) * (x[2] - x[0])
	}
	switch near, far := min(even, odd), max(even, odd); {
	case stated == 1 && (near < far/4 || twoApart < near/4):
		return 2 // Samples are alike in pairs, or every other one is.
	case stated == 2 && near > 0.9*far && twoApart > 1.5*far:
		return 1 // One smooth curve runs through them all.
	}
	return stated
}

// Unusual reports whether other descriptions are worth trying on audio that may be anything.
func (s Signs) Unusual() bool {
	return s.likely != s.stated || s.brief || s.hertz > 0 && (s.hertz < lowVoice || s.hertz > highVoice)
}

// Doubt says what seems wrong with the description of audio that is known to be a word, or returns "".
func (s Signs) Doubt() string {
	const advice = "at rate=%d the pitch is %.0f Hz, which few voices have: if this is speech, its true rate is %s"
	switch {
	case s.likely != s.stated:
		return fmt.Sprintf("the raw samples look like channels=%d, not channels=%d", s.likely.Channels, s.stated.Channels)
	case s.hertz > 0 && s.hertz < lowestVoice:
		return fmt.Sprintf(advice, s.stated.Rate, s.hertz, "higher")
	case s.hertz > highestVoice:
		return fmt.Sprintf(advice, s.stated.Rate, s.hertz, "lower")
	}
	return ""
}

// Match names another description under which the audio is a taught word, or returns "".
func (s Signs) Match(ctx context.Context, v *recogniser.Vocabulary, o recogniser.Options) (hint string) {
	best := 0.6 // A lower score at another rate is too often chance.
	other := s.likely
	for _, other.Rate = range []int{8_000, 16_000, 22_050, 48_000} { // 44.1 kHz sounds much like 48.
		hertz := s.hertz * float64(other.Rate) / float64(s.stated.Rate)
		if s.data == nil || other == s.stated || hertz > 0 && (hertz < lowestVoice || hertz > highestVoice) {
			continue
		}
		if m := (Clip{Data: s.data, Raw: &other}).Heard(ctx, v, o); m != nil && m.Score > best {
			best = m.Score
			hint = fmt.Sprintf("the raw samples match %q at about rate=%d with channels=%d, not at rate=%d with channels=%d",
				m.Text(), other.Rate, other.Channels, s.stated.Rate, s.stated.Channels)
		}
	}
	return hint
}

// Heard returns what the default model hears in some audio, or nil.
func (c Clip) Heard(ctx context.Context, v *recogniser.Vocabulary, o recogniser.Options) *recogniser.Match {
	ctx, release := ram.Temporary(ctx)
	defer release()
	u, err := c.decodeAudio(ctx)
	if err != nil {
		return nil
	}
	result, _ := v.Recognise(ctx, u, recogniser.Options{Rules: o.Rules, Words: o.Words}) // An error leaves no match.
	return result.Match
}

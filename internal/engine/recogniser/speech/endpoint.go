package speech

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/internal/engine/recogniser/features"
)

const (
	// wordRange is how many decibels below the loudest frame a frame may be and still be part of a sound.
	wordRange = 45

	// A word's body is within bodyRange decibels of its peak. Only a consonant
	// lies beyond that, and it lasts no longer than consonantFrames.
	bodyRange       = 25
	consonantFrames = 7
	// Parts of comparable strength are one phrase if the pause between them is shorter than these frames.
	spokenPause   = 23
	spectralPause = 55

	// Two parts of speech that each last repeatFrames, and fit each other by repeatFit, are one thing said twice.
	repeatFrames = 10
	repeatFit    = 0.25
)

// amplitude returns how loud a frame is, on a scale on which a long quiet sound can outweigh a short loud one.
func amplitude(f *aligner.Frame) float32 {
	return float32(math.Pow(10, float64(f.Views[spoken].Decibels)/30))
}

// viewOf says whether a recording is mainly speech or mainly some other sound.
func viewOf(frames []aligner.Frame) aligner.View {
	var speech, other float32
	for i := range frames {
		f := &frames[i]
		speech += amplitude(f) * f.Views[spoken].Activity * f.Views[spoken].Activity
		other += amplitude(f) * f.Views[spectral].Activity * (1 - f.Views[spoken].Activity)
	}
	if speech < other/2 {
		return spectral
	}
	return spoken
}

// partsOf returns the runs of active frames. In the spoken view that is voice activity detection.
func partsOf(frames []aligner.Frame, v aligner.View) (parts []features.Burst) {
	floor := aligner.Loudest(frames) - wordRange
	for t := range frames {
		d := &frames[t].Views[v]
		if d.Activity <= aligner.ActiveLevel || d.Decibels < floor {
			continue
		}
		if len(parts) == 0 || t > parts[len(parts)-1].End {
			parts = append(parts, features.Burst{Span: features.Span{Start: t}})
		}
		last := &parts[len(parts)-1]
		last.End = t + 1
		last.Strength += d.Activity * d.Activity * amplitude(&frames[t])
	}
	return bridged(parts)
}

// bridged joins a part to the one before it across a gap no longer than a stop
// consonant's, unless that one is much weaker.
func bridged(parts []features.Burst) (joined []features.Burst) {
	for _, p := range parts {
		n := len(joined)
		if n == 0 || p.Start-joined[n-1].End > consonantFrames ||
			joined[n-1].Strength < features.LikeStrength*p.Strength {
			joined = append(joined, p)
			continue
		}
		joined[n-1].End = p.End
		joined[n-1].Strength += p.Strength
	}
	return joined
}

// withoutFaintEnds cuts what a breath or a far sound has added to the speech from first up to last.
func withoutFaintEnds(frames []aligner.Frame, first, last int) (int, int) {
	floor := aligner.Loudest(frames[first:last]) - bodyRange
	bodyFirst := first
	bodyLast := last
	for frames[bodyFirst].Views[spoken].Decibels < floor {
		bodyFirst++
	}
	for frames[bodyLast-1].Views[spoken].Decibels < floor {
		bodyLast--
	}
	if bodyFirst-first > consonantFrames {
		first = bodyFirst - consonantFrames/2
	}
	return first, min(last, bodyLast+consonantFrames)
}

// phraseOf returns the parts that are kept as a word, and counts the others of a like strength.
func phraseOf(frames []aligner.Frame, v aligner.View) (phrase []features.Burst, others int) {
	phrase, others = features.PhraseOf(partsOf(frames, v), [aligner.Views]int{spokenPause, spectralPause}[v])
	if v == spoken && repeats(frames, phrase) {
		return []features.Burst{features.Strongest(phrase)}, others + len(phrase) - 1
	}
	return phrase, others
}

// repeats reports whether the parts of a phrase start with one thing said twice.
func repeats(frames []aligner.Frame, phrase []features.Burst) bool {
	if len(phrase) < 2 {
		return false
	}
	first, second := frames[phrase[0].Start:phrase[0].End], frames[phrase[1].Start:phrase[1].End]
	if min(len(first), len(second)) < repeatFrames || max(len(first), len(second)) > longestExample {
		return false
	}
	return Tuning.Resemblance(first, second) >= repeatFit
}

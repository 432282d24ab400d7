package speech

import (
	"cmp"
	"math"
	"slices"
)

const (
	activeLevel = 0.5 // of activity, above which a frame is part of a sound
	wordRange   = 45  // decibels below the loudest frame, under which none is

	// A word's body is within bodyRange decibels of its peak. Only a consonant
	// lies beyond that, and it lasts no longer than consonantFrames.
	bodyRange       = 25
	consonantFrames = 7
	// Parts of a like strength are one phrase across a shorter pause than these, in each view.
	spokenPause   = 23
	spectralPause = 55
	likeStrength  = 0.25

	// Parts of speech that last repeatFrames and fit each other so well are one thing said twice.
	repeatFrames = 10
	repeatFit    = 0.25
)

// part is a run of active frames, from first up to last.
type part struct {
	first, last int
	strength    float32
}

// amplitude returns how loud a frame is, on a scale on which a long quiet sound can outweigh a short loud one.
func (f *frame) amplitude() float32 { return float32(math.Pow(10, float64(f[spoken].decibels)/30)) }

// viewOf says whether a recording is mainly speech or mainly some other sound.
func viewOf(frames []frame) view {
	var speech, other float32
	for i := range frames {
		f := &frames[i]
		speech += f.amplitude() * f[spoken].activity * f[spoken].activity
		other += f.amplitude() * f[spectral].activity * (1 - f[spoken].activity)
	}
	if speech < other/2 {
		return spectral
	}
	return spoken
}

// partsOf is voice activity detection, or its like for other sounds.
func partsOf(frames []frame, v view) (parts []part) {
	floor := loudest(frames) - wordRange
	for t := range frames {
		d := &frames[t][v]
		if d.activity <= activeLevel || d.decibels < floor {
			continue
		}
		if len(parts) == 0 || t > parts[len(parts)-1].last {
			parts = append(parts, part{first: t})
		}
		last := &parts[len(parts)-1]
		last.last = t + 1
		last.strength += d.activity * d.activity * frames[t].amplitude()
	}
	return bridged(parts)
}

// bridged joins a stop's release to the part before it, and a part to one that is not much stronger.
func bridged(parts []part) (joined []part) {
	for _, p := range parts {
		n := len(joined)
		if n == 0 || p.first-joined[n-1].last > consonantFrames || joined[n-1].strength < likeStrength*p.strength {
			joined = append(joined, p)
			continue
		}
		joined[n-1].last = p.last
		joined[n-1].strength += p.strength
	}
	return joined
}

// withoutFaintEnds cuts what a breath or a far sound has added to the speech from first up to last.
func withoutFaintEnds(frames []frame, first, last int) (int, int) {
	floor := loudest(frames[first:last]) - bodyRange
	bodyFirst, bodyLast := first, last
	for frames[bodyFirst][spoken].decibels < floor {
		bodyFirst++
	}
	for frames[bodyLast-1][spoken].decibels < floor {
		bodyLast--
	}
	if bodyFirst-first > consonantFrames {
		first = bodyFirst - consonantFrames/2
	}
	return first, min(last, bodyLast+consonantFrames)
}

func strongest(parts []part) part {
	return slices.MaxFunc(parts, func(a, b part) int { return cmp.Compare(a.strength, b.strength) })
}

// phraseOf returns the strongest part, with those of a like strength that short
// pauses join to it. It counts the others of a like strength.
func phraseOf(frames []frame, v view) (phrase []part, others int) {
	parts := partsOf(frames, v)
	if len(parts) == 0 {
		return nil, 0
	}
	best := strongest(parts)
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.strength < likeStrength*best.strength })
	pause := [views]int{spokenPause, spectralPause}[v]
	first := slices.Index(parts, best)
	last := first
	for first > 0 && parts[first].first-parts[first-1].last < pause {
		first--
	}
	for last+1 < len(parts) && parts[last+1].first-parts[last].last < pause {
		last++
	}
	phrase = parts[first : last+1]
	if v == spoken && repeats(frames, phrase) {
		phrase = []part{best}
	}
	return phrase, len(parts) - len(phrase)
}

// repeats reports whether the parts of a phrase start with one thing said twice.
func repeats(frames []frame, phrase []part) bool {
	if len(phrase) < 2 {
		return false
	}
	first, second := frames[phrase[0].first:phrase[0].last], frames[phrase[1].first:phrase[1].last]
	if min(len(first), len(second)) < repeatFrames || max(len(first), len(second)) > longestExample {
		return false
	}
	return meanFit(newProbe(first), second) >= repeatFit
}

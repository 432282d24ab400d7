package features

import (
	"cmp"
	"slices"
)

const (
	// rangeDecibels is how far below the loudest frame a word ends.
	rangeDecibels = 40
	// steadyRise is the rise above its quietest part, in decibels, that steady noise does not reach.
	steadyRise = 4.5
	// faintRise is the rise above the noise, in decibels, at which a word's faint end is told from it.
	faintRise = 3.5
	// faintFrames is how long such a faint end may last.
	faintFrames = 10
	// gapCost is the most decibels that a burst loses for each quiet frame in it.
	gapCost = 1.5
	// longestGap is the most frames of quiet that a burst may hold.
	longestGap = 25
	// longestPause is the most frames of quiet that a phrase may hold.
	longestPause = 45
	// marginFrames is how many frames are kept on each side of a word.
	marginFrames = 2
	// noiseFrames is how many frames outside the word are enough to know its noise for sure.
	noiseFrames = 30
	// silentPower is the power below which a frame is digital silence. It is well under 16-bit rounding.
	silentPower = 1e-6
)

// Span is frames[Start:End] of a clip.
type Span struct{ Start, End int }

// Word is the strongest burst of sound in a clip, with any others that a short
// pause joins to it. It is empty if there is only silence or steady noise.
type Word struct {
	Span
	Parts  []Span // the bursts that it joins, strongest first
	Rivals int    // bursts of a like strength that it leaves out
	Faint  bool   // it barely stands out, as a swell or a click in the background would
	Noise  Frame  // the steady background, or less
}

// FindWord trims a clip to its word. Of a word that is said several times it keeps the strongest.
func FindWord(frames []Frame) Word {
	word := findPhrase(frames)
	if word.repeats(frames) {
		word.Rivals += len(word.Parts) - 1
		word.Span = word.Parts[0]
		word.Parts = word.Parts[:1]
	}
	return word
}

// findPhrase returns the strongest burst, with those that short pauses join to it.
func findPhrase(frames []Frame) Word {
	noise, live := quietOf(frames)
	if live == 0 {
		return Word{}
	}
	c := contourOf(frames, &noise)
	silent := len(frames) - live
	if c.ranked[0] < min(steadyRise, float32(live)/10) && silent < 10 {
		return Word{}
	}
	needed := c.riseNeeded(live)
	phrase, rivals := PhraseOf(c.bursts(needed), longestPause)
	slices.SortStableFunc(phrase, func(a, b Burst) int { return cmp.Compare(b.Strength, a.Strength) })
	if len(phrase) == 0 {
		return Word{}
	}
	word := Word{Span: Span{Start: len(frames)}, Rivals: rivals, Noise: noise, Faint: c.faint(live)}
	for _, b := range phrase {
		part := c.widen(b, min(needed, faintRise))
		word.Parts = append(word.Parts, part)
		word.Span = Span{min(word.Start, part.Start), max(word.End, part.End)}
	}
	if live-(word.End-word.Start) < noiseFrames {
		word.Noise = Flatten(&noise)
	}
	return word
}

// Clipped reports whether a recording has been driven past full scale. Samples
// then pile up near it, even after a lossy codec, as they do not in a recording
// that merely reaches it.
func Clipped(samples []float32) bool {
	full := 0
	near := 0
	for _, x := range samples {
		if x*x > 0.92*0.92 {
			full++
		} else if x*x > 0.8*0.8 {
			near++
		}
	}
	return full > 16 && 4*full > 3*near
}

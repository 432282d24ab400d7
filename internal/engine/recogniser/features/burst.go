package features

import (
	"cmp"
	"slices"
)

// LikeStrength is the share of a burst's strength from which another burst counts as comparable.
const LikeStrength = 0.25

// Burst is a run of frames that hold a sound.
type Burst struct {
	Span
	Strength float32
}

// Strongest returns the first of the strongest bursts. There must be one.
func Strongest(bursts []Burst) Burst {
	return slices.MaxFunc(bursts, func(a, b Burst) int { return cmp.Compare(a.Strength, b.Strength) })
}

// PhraseOf returns, in order of time, the strongest burst and the comparable ones that
// are joined to it by gaps of fewer than pause frames. It counts the other comparable
// bursts as rivals. It changes bursts.
func PhraseOf(bursts []Burst, pause int) (phrase []Burst, rivals int) {
	if len(bursts) == 0 {
		return nil, 0
	}
	best := Strongest(bursts)
	bursts = slices.DeleteFunc(bursts, func(b Burst) bool { return b.Strength < LikeStrength*best.Strength })
	first := slices.Index(bursts, best)
	last := first
	for first > 0 && bursts[first].Start-bursts[first-1].End < pause {
		first--
	}
	for last+1 < len(bursts) && bursts[last+1].Start-bursts[last].End < pause {
		last++
	}
	phrase = bursts[first : last+1]
	return phrase, len(bursts) - len(phrase)
}

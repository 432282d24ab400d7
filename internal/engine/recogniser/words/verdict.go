package words

import (
	"cmp"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

// calibration says what similarity a word must reach to be matched.
//
// If a word's examples differ, as those of several speakers do, a fixed low bar
// serves. If they agree closely, a true utterance will agree closely too, but so
// will any word in that voice: the bar is then higher, and follows the rivals.
type calibration struct {
	varied, uniform float64 // likenesses among examples that count as differing and as agreeing
	loose           float64 // the bar for examples that differ
	strict, rivalry float64 // and for those that agree: strict + rivalry·rivals
	noiseAllowance  float64 // off the strict bar, for an utterance 20 dB noisier than its example
	mostRivals      float64 // beyond which rivals are words that sound alike, as "turn on" and "turn off" do
}

func (c *calibration) bar(agreement, rivals, noise float64) float64 {
	strict := c.strict + c.rivalry*min(max(rivals, leastRivals), c.mostRivals) - c.noiseAllowance*noise
	return c.loose + agreement*max(0, strict-c.loose)
}

var (
	audioCalibration = calibration{varied: 0.29, uniform: 0.72, loose: 0.32, strict: 0.263, rivalry: 0.72, noiseAllowance: 0.08, mostRivals: 0.48}
	phoneCalibration = calibration{varied: 0.29, uniform: 0.72, loose: 0.53, strict: 0.6, rivalry: 0.44, noiseAllowance: 0.06, mostRivals: 0.48}
	eventCalibration = calibration{varied: 0.28, uniform: 0.51, loose: 0.2, strict: 0.065, rivalry: 0.9, mostRivals: 1}
)

const (
	rivalCount    = 5    // closest examples of other words, whose mean is the rivals' similarity
	leastRivals   = 0.2  // which stands in for it when it is lower, or there are none
	loneAgreement = 0.7  // assumed of a word that has one example
	highestBar    = 0.8  // so that a close copy always matches
	scoreSlope    = 16.0 // of a score's log odds against similarity
)

// verdict is what the read-out makes of a hearing.
type verdict struct {
	winner   string             // empty if a counter-example wins, or nothing was compared
	margin   float64            // by which the winner clears its bar
	evidence map[string]float64 // each word's similarity
	shares   map[string]float64
}

func (h *hearing) judge() verdict {
	if len(h.shortlist) == 0 {
		return verdict{}
	}
	v := verdict{evidence: h.evidence(), shares: h.shares()}
	v.winner = h.elect(v.shares)
	agreement, rivals := h.agreement(v.winner, loneAgreement), h.rivals(v.winner)
	v.margin = v.evidence[v.winner] - h.bar(v.winner, agreement, rivals)
	if h.settings.Audio() && math.Abs(v.margin) < closeMargin {
		bar := phoneCalibration.bar(agreement, rivals, excessNoise(h.forms(h.closest(v.winner).entry)))
		v.margin = (v.margin + h.opinion(v.winner) - bar) / 2
	}
	return v
}

// evidence averages each word's best similarity with the mean of its best three.
// A word that missed the shortlist has only its best coincidence to show.
func (h *hearing) evidence() map[string]float64 {
	type tally struct{ best, sum, count float64 }
	tallies := map[string]tally{}
	for _, a := range h.shortlist {
		if t := tallies[a.Word]; t.count < 3 {
			tallies[a.Word] = tally{max(t.best, a.similarity), t.sum + a.similarity, t.count + 1}
		}
	}
	evidence := map[string]float64{}
	for word, t := range tallies {
		evidence[word] = (t.best + t.sum/t.count) / 2
	}
	least := h.shortlist[len(h.shortlist)-1].similarity
	for _, a := range h.answers[len(h.shortlist):] {
		if _, known := evidence[a.Word]; !known {
			evidence[a.Word] = min(least, a.coincidence)
		}
	}
	return evidence
}

func (h *hearing) rivals(word string) float64 {
	var sum, count float64
	for _, a := range h.shortlist {
		if a.Word != word && count < rivalCount {
			sum, count = sum+a.similarity, count+1
		}
	}
	return sum / max(count, 1)
}

func (h *hearing) calibration() *calibration {
	if h.settings.Audio() {
		return &audioCalibration
	}
	return &eventCalibration
}

// agreement says, from 0 to 1, how alike a word's shortlisted examples are, or gives lone if it has one.
func (h *hearing) agreement(word string, lone float64) float64 {
	var sum, pairs float64
	for i, x := range h.shortlist {
		for j, y := range h.shortlist[:i] {
			if x.Word == word && y.Word == word {
				sum, pairs = sum+h.likenesses.At(j, i), pairs+1
			}
		}
	}
	if pairs == 0 {
		return lone
	}
	c := h.calibration()
	return min(max((sum/pairs-c.varied)/(c.uniform-c.varied), 0), 1)
}

// bar returns the similarity that a word, which has been compared, must reach.
func (h *hearing) bar(word string, agreement, rivals float64) float64 {
	closest := h.closest(word)
	taught, heard := h.forms(closest.entry)
	if !h.settings.Audio() {
		return min(eventCalibration.bar(agreement, rivals, 0)+luck(taught, heard), highestBar)
	}
	// A likeness that is all at one end is that of a shared syllable, or of half a phrase.
	coverage := h.follow(closest).coverage
	bar := audioCalibration.bar(agreement, rivals, excessNoise(taught, heard))
	return min(bar/min(0.8+0.2*coverage, 0.45+1.5*coverage), highestBar)
}

// excessNoise goes from 0 to 1 as the heard noise comes to exceed the taught by 20 dB.
func excessNoise(taught, heard *form) float64 {
	const inaudible = 3e-5
	ratio := features.Wide.Power(&heard.noise) / max(features.Wide.Power(&taught.noise), inaudible)
	return min(max(math.Log10(float64(ratio))/2, 0), 1)
}

// score is 0.5 for a winner that just reaches its bar. Every other word scores
// less than the winner, and less than 0.5 if a counter-example wins.
func (v verdict) score(word string) float64 {
	evidence, compared := v.evidence[word]
	if !compared {
		return 0
	}
	margin := v.margin
	if v.winner == "" {
		margin = min(margin, 0)
	}
	margin -= max(v.evidence[v.winner]-evidence, (v.shares[v.winner]-v.shares[word])/4)
	return 1 / (1 + math.Exp(-scoreSlope*margin))
}

// candidates ranks some words.
func (v verdict) candidates(words []string) []Candidate {
	candidates := make([]Candidate, len(words))
	for i, word := range words {
		candidates[i] = Candidate{word, v.score(word)}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	return candidates
}

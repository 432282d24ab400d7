package coincidence

import (
	"cmp"
	"maps"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// If a word's examples differ, a fixed low bar serves. If they agree closely, a
// true utterance will agree closely too, but so will any word from that source:
// the bar is then higher, and follows the rivals.
const (
	variedLikeness  = 0.28 // among examples that count as differing
	uniformLikeness = 0.51 // and as agreeing
	loneAgreement   = 0.7  // is assumed of a word that has one example

	looseBar   = 0.2   // for examples that differ
	strictBar  = 0.065 // for those that agree, before the rivals are added
	rivalry    = 0.9   // is the share of the rivals' coincidence that is added
	highestBar = 0.8   // lets a close copy always match

	rivalCount  = 5    // closest examples of other words are the rivals
	leastRivals = 0.2  // stands in for their coincidence when that is lower, or there are none
	scoreSlope  = 16.0 // of a score's log odds against coincidence
)

// verdict is what the read-out makes of a comparison.
type verdict struct {
	winner   string             // empty if a counter-example wins, or nothing was compared
	margin   float64            // by which the winner clears its bar
	evidence map[string]float64 // each word's coincidence
	shares   map[string]float64
}

func (c *comparison) judge() verdict {
	if len(c.shortlist) == 0 {
		return verdict{}
	}
	v := verdict{evidence: c.evidence(), shares: c.shares()}
	v.winner = slices.MinFunc(slices.Collect(maps.Keys(v.shares)), func(a, b string) int {
		return cmp.Or(cmp.Compare(v.shares[b], v.shares[a]), cmp.Compare(a, b))
	})
	v.margin = v.evidence[v.winner] - c.bar(v.winner, c.agreement(v.winner, loneAgreement), c.rivals(v.winner))
	return v
}

// evidence averages each word's best coincidence with the mean of its best three.
// A word that missed the shortlist has only its best to show.
func (c *comparison) evidence() map[string]float64 {
	type total struct{ best, sum, count float64 }
	totals := map[string]total{}
	for _, a := range c.shortlist {
		if t := totals[a.word]; t.count < 3 {
			totals[a.word] = total{max(t.best, a.coincidence), t.sum + a.coincidence, t.count + 1}
		}
	}
	evidence := map[string]float64{}
	for word, t := range totals {
		evidence[word] = (t.best + t.sum/t.count) / 2
	}
	least := c.shortlist[len(c.shortlist)-1].coincidence
	for _, a := range c.responses[len(c.shortlist):] {
		if _, known := evidence[a.word]; !known {
			evidence[a.word] = min(least, a.coincidence)
		}
	}
	return evidence
}

func (c *comparison) rivals(word string) float64 {
	var sum, count float64
	for _, a := range c.shortlist {
		if a.word != word && count < rivalCount {
			sum, count = sum+a.coincidence, count+1
		}
	}
	return sum / max(count, 1)
}

// agreement says, from 0 to 1, how alike a word's shortlisted examples are, or gives lone if it has one.
func (c *comparison) agreement(word string, lone float64) float64 {
	var sum, pairs float64
	for i, x := range c.shortlist {
		for j, y := range c.shortlist[:i] {
			if x.word == word && y.word == word {
				sum, pairs = sum+c.likenesses.At(j, i), pairs+1
			}
		}
	}
	if pairs == 0 {
		return lone
	}
	return min(max((sum/pairs-variedLikeness)/(uniformLikeness-variedLikeness), 0), 1)
}

// bar returns the coincidence that a word, which has been compared, must reach.
func (c *comparison) bar(word string, agreement, rivals float64) float64 {
	strict := strictBar + rivalry*max(rivals, leastRivals)
	bar := looseBar + agreement*max(0, strict-looseBar)
	return min(bar+c.closest(word).column().chanceCoincidence(c.heard), highestBar)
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
	return hypothesis.Score(scoreSlope * margin)
}

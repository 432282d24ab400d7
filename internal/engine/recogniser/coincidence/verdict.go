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
	// variedSimilarity is the mean similarity up to which a word's examples count as differing.
	variedSimilarity = 0.28
	// uniformSimilarity is the mean similarity from which they count as agreeing.
	uniformSimilarity = 0.51
	// loneAgreement is the agreement that is assumed of a word with one example.
	loneAgreement = 0.7

	// looseBar is the bar for examples that differ.
	looseBar = 0.2
	// strictBar is the bar for examples that agree, before the rivals are added.
	strictBar = 0.065
	// rivalWeight is the share of the rivals' coincidence that is added to strictBar.
	rivalWeight = 0.9
	// highestBar caps the bar, so that a close copy always matches.
	highestBar = 0.8

	// rivalCount is how many of the closest examples of other words are the rivals.
	rivalCount = 5
	// leastRivals stands in for the rivals' coincidence when that is lower, or there are none.
	leastRivals = 0.2
	// scoreSlope is the log odds that a score gains for each unit of coincidence.
	scoreSlope = 16.0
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

// rivals returns the mean coincidence of the closest examples of other words.
func (c *comparison) rivals(word string) float64 {
	var sum, count float64
	for _, a := range c.shortlist {
		if a.word != word && count < rivalCount {
			sum += a.coincidence
			count++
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
				sum += c.similarities.At(j, i)
				pairs++
			}
		}
	}
	if pairs == 0 {
		return lone
	}
	return min(max((sum/pairs-variedSimilarity)/(uniformSimilarity-variedSimilarity), 0), 1)
}

// bar returns the coincidence that a word, which has been compared, must reach.
func (c *comparison) bar(word string, agreement, rivals float64) float64 {
	strict := strictBar + rivalWeight*max(rivals, leastRivals)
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

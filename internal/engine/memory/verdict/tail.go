package verdict

import (
	"math"
	"slices"
)

const (
	// tailShare is the share of the trials that lie above the threshold.
	tailShare = 0.25
	// Codes whose chance of being of a kind is under negligible are taken for fair coins.
	negligible = 0.002
	// oddityOdds is the logarithm of the prior odds of an oddity. With it, few sets of fair codes show one.
	oddityOdds = -8
)

// Tail gives the chance that a stranger of the codes' own kind reaches a score.
type Tail struct {
	constants        Constants
	kind             *Kind
	threshold, scale float64
	// perThing is the chance that a stranger passes the threshold against one thing.
	perThing float64
	// weight is the chance that the codes are of a kind at all, and not fair coins.
	weight float64
}

// Tail fits a tail to the trials of a kind.
func (c Constants) Tail(k *Kind) Tail {
	t := Tail{constants: c, kind: k, perThing: tailShare / k.Choices, weight: c.weight(k)}
	quartile, excess := t.upperScores(k.Trials)
	trials, independent := float64(len(k.Trials)), float64(min(len(k.Trials), k.Groups))

	// The prior only ever adds caution.
	caution := max(0, c.PriorZ+c.PerSmoothness*k.Smoothness-k.UpperZ)
	t.threshold = quartile + caution*(1-trust(independent, c.PriorTrials))

	t.scale = (c.PerExcess*excess + c.PerWidth*k.Width + c.PerStructure*k.Structure) * trust(trials, c.FewTrials)
	t.scale += c.PriorScale * (1 - trust(independent, c.FewGroups))
	return t
}

// trust rises from 0 to 1 with a count, and is a half at few.
func trust(count, few float64) float64 { return count / (count + few) }

func (c Constants) weight(k *Kind) float64 {
	prior := c.SpreadOdds + c.FewOdds/float64(max(1, k.Groups)) + c.PerBalanced*k.Balanced
	odds := math.Exp(prior+k.Spread) + math.Exp(oddityOdds+k.Oddity)
	if odds < negligible {
		return 0
	}
	return 1 / (1 + 1/odds)
}

// upperScores returns the trials' upper quartile, and their mean excess over it.
func (t *Tail) upperScores(trials []Comparison) (quartile, excess float64) {
	if len(trials) == 0 {
		return 0, 0
	}
	scores := make([]float64, len(trials))
	for i, trial := range trials {
		scores[i] = t.score(trial)
	}
	slices.Sort(scores)
	upper := scores[upperQuartile(len(scores)):]
	for _, score := range upper {
		excess += (score - upper[0]) / (tailShare * float64(len(scores)))
	}
	return upper[0], excess
}

func upperQuartile(count int) int { return int(math.Round((1 - tailShare) * float64(count-1))) }

func (t *Tail) score(c Comparison) float64 {
	w, k := &t.constants, t.kind
	leans := w.MarginWeight*c.Margin + w.NoiseWeight*c.Noise + w.ShareWeight*math.Expm1(c.Noise)
	return c.Z + k.Structure*trust(c.Rivals, w.FewRivals)*leans + w.CopyWeight*k.Copies*max(0, c.Z-k.CopyZ)
}

// Chance returns the chance that a stranger would do as well as in a comparison,
// with so many things to try.
func (t *Tail) Chance(c Comparison, things float64) float64 {
	beyond := (t.score(c) - t.threshold) / t.scale
	if beyond > 0 {
		beyond = math.Pow(beyond, t.constants.Shape)
	}
	return t.weight * min(1, things*t.perThing*math.Exp(-beyond))
}

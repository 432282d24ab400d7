package main

import (
	"github.com/engram/engram/internal/engine/recogniser/aligner"
	"github.com/engram/engram/training/internal/regression"
)

// gate says what one part of the verdict looks at, and what its errors cost.
type gate struct {
	measures []aligner.Measure
	// cost is that of accepting every impostor of a class, where missing every taught word costs 1.
	// For running speech it is that of one false alarm an hour.
	cost func(*observation) float64
}

var gates = [aligner.ImpostorCount]gate{
	aligner.Background: {
		[]aligner.Measure{
			aligner.Constant, aligner.Similarity, aligner.Expected, aligner.Blur, aligner.Company,
			aligner.LengthInCompany, aligner.WordsInCompany,
		},
		func(c *observation) float64 {
			return map[truth]float64{runningSpeech: 0.005, otherWord: 0.3 / float64(c.words)}[c.truth]
		},
	},
	aligner.OtherWord: {
		[]aligner.Measure{
			aligner.Constant, aligner.Similarity, aligner.Expected, aligner.Confidence, aligner.Length, aligner.Company,
			aligner.Words, aligner.Closeness, aligner.Lone,
		},
		// The more words there are, the more of what else is said lies near one.
		func(c *observation) float64 {
			perWord := map[truth]float64{otherWord: 0.1, nearPhrase: 0.02}[c.truth]
			return perWord * float64(c.words) * c.teachers.strictness()
		},
	},
	aligner.NearPhrase: {
		[]aligner.Measure{aligner.Constant, aligner.Dip, aligner.Warping},
		func(c *observation) float64 { return map[truth]float64{nearPhrase: 0.3}[c.truth] },
	},
}

// strictness is how much a false match costs with such teachers. Someone who has taught a word
// several times expects it to be told from all else, and someone who has not expects to be heard.
func (t teachers) strictness() float64 {
	if t.own > 1 {
		return 3
	}
	return 0.3
}

// fit returns the verdict that costs least. The regression against near phrases
// sees only what passes the one against running speech, as no other can be accepted.
func (o *observer) fit() (verdict aligner.Verdict, err error) {
	verdict = make(aligner.Verdict, len(gates))
	for impostor, r := range gates {
		var samples []regression.Sample
		for i := range o.observations {
			seen := &o.observations[i]
			s := regression.Sample{Measures: &seen.measures, Weight: r.cost(seen) / o.tries[seen.class]}
			if seen.truth == taughtWord {
				s.Wanted = 1
				s.Weight = 1 / o.tries[seen.class]
			}
			passes := aligner.Impostor(impostor) != aligner.NearPhrase ||
				verdict[aligner.Background].Dot(s.Measures) >= 0
			if s.Weight > 0 && passes {
				samples = append(samples, s)
			}
		}
		verdict[impostor], err = regression.Fit(samples, r.measures)
		if err != nil {
			return verdict, err
		}
	}
	return verdict, nil
}

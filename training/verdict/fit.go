package main

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/engine/recogniser/speech"
)

// regression says what one part of the verdict looks at, and what its errors cost.
type regression struct {
	measures []speech.Measure
	// cost is that of accepting every impostor of a class, where missing every taught word costs 1.
	// For running speech it is that of one false alarm an hour.
	cost func(*observation) float64
}

var regressions = [speech.ImpostorCount]regression{
	speech.RunningSpeech: {
		[]speech.Measure{
			speech.Constant, speech.Similarity, speech.Expected, speech.Blur, speech.Company, speech.LengthInCompany,
			speech.WordsInCompany,
		},
		func(c *observation) float64 {
			return map[truth]float64{runningSpeech: 0.005, otherWord: 0.3 / float64(c.words)}[c.truth]
		},
	},
	speech.OtherWord: {
		[]speech.Measure{
			speech.Constant, speech.Similarity, speech.Expected, speech.Confidence, speech.Length, speech.Company,
			speech.Words, speech.Closeness, speech.Lone,
		},
		// The more words there are, the more of what else is said lies near one.
		func(c *observation) float64 {
			perWord := map[truth]float64{otherWord: 0.1, nearPhrase: 0.02}[c.truth]
			return perWord * float64(c.words) * c.teachers.strictness()
		},
	},
	speech.NearPhrase: {
		[]speech.Measure{speech.Constant, speech.Dip, speech.Warping},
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

// sample is an observation as a regression sees it.
type sample struct {
	measures *speech.Measures
	wanted   float64 // 1 for a taught word, and 0 for an impostor
	weight   float64
}

// fit returns the verdict that costs least. The regression against near phrases
// sees only what passes the one against running speech, as no other can be accepted.
func (o *observer) fit() (verdict speech.Verdict, err error) {
	for impostor, r := range regressions {
		var samples []sample
		for i := range o.observations {
			seen := &o.observations[i]
			s := sample{&seen.measures, 0, r.cost(seen) / o.tries[seen.class]}
			if seen.truth == taughtWord {
				s.wanted = 1
				s.weight = 1 / o.tries[seen.class]
			}
			passes := speech.Impostor(impostor) != speech.NearPhrase ||
				verdict[speech.RunningSpeech].Dot(s.measures) >= 0
			if s.weight > 0 && passes {
				samples = append(samples, s)
			}
		}
		verdict[impostor], err = logistic(samples, r.measures)
		if err != nil {
			return verdict, err
		}
	}
	return verdict, nil
}

// logistic fits the weights of some measures by Newton's method.
func logistic(samples []sample, used []speech.Measure) (weights speech.Measures, _ error) {
	const (
		mostSteps = 50
		tolerance = 1e-4
	)
	for range mostSteps {
		gradient := mat.NewVecDense(len(used), nil)
		hessian := mat.NewSymDense(len(used), nil)
		x := mat.NewVecDense(len(used), nil)
		for _, s := range samples {
			for i, m := range used {
				x.SetVec(i, s.measures[m])
			}
			p := hypothesis.Score(weights.Dot(s.measures))
			gradient.AddScaledVec(gradient, s.weight*(s.wanted-p), x)
			hessian.SymRankOne(hessian, s.weight*p*(1-p), x)
		}
		var step mat.VecDense
		if err := step.SolveVec(hessian, gradient); err != nil {
			return weights, err
		}
		for i, m := range used {
			weights[m] += step.AtVec(i)
		}
		if step.Norm(math.Inf(1)) < tolerance {
			return weights, nil
		}
	}
	return weights, errors.New("the regression does not converge")
}

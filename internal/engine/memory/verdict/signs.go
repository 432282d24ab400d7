package verdict

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

const (
	// tightEnough is a chance so small that a tighter bound is not worth the time.
	tightEnough = 1e-9
	leastNormal = 0x1p-1022
)

// ChanceOfSigns bounds the chance that a probe would fit one code as well as it
// does, if its signs were fair coins. It is exact for plain bits. Otherwise it
// is tightened no further than enough.
func ChanceOfSigns(shape pattern.Shape, probe, code pattern.Probe, enough float64) float64 {
	if shape.Kind == pattern.Binary && probe.WeighTheSame() {
		p := point{signs: probe.Signs, known: probe.Known}
		return binomialTail(probe.KnownCount(shape.Length), p.differing(&point{signs: code.Signs}))
	}
	// The fit is a sum of terms, each of which random signs would add or take away.
	terms := make([]float64, shape.Length)
	probeScale, codeScale := scaleOf(probe.Values), 1.0
	if code.Values != nil {
		codeScale = scaleOf(code.Values)
	}
	var level float64
	for t, value := range code.Numbers(shape.Length) {
		term := (probe.Values[t] * probeScale) * (value * codeScale)
		level += term
		terms[t] = math.Abs(term)
	}
	deviation, sum := math.Sqrt(floats.Dot(terms, terms)), floats.Sum(terms)
	level -= 1e-12 * sum // so that rounding loses no tie
	if level <= 0 || deviation == 0 {
		return 1
	}
	chance := gaussianTail(level / deviation)
	if chance > enough && level > sum/2 {
		chance = min(chance, chernoffTail(terms, level, enough))
	}
	return chance
}

// bound makes a computed chance safe from rounding, and from underflowing to 0.
func bound(chance float64) float64 { return max(chance*(1+1e-8), leastNormal) }

// binomialTail is the chance that at most k of n fair coins fall heads. For
// k below n/2 it is exact but for rounding up.
func binomialTail(n, k int) float64 {
	if 2*k >= n {
		return 1
	}
	// The sum is taken in units of its greatest term, the last.
	sum, term := 1.0, 1.0
	for i := k; i > 0 && term > 1e-12; i-- {
		term *= float64(i) / float64(n-i+1)
		sum += term
	}
	return bound(math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) - float64(n)*math.Ln2 + math.Log(sum)))
}

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

// gaussianTail bounds the chance of exceeding the mean by so many standard
// deviations. Whatever the terms are, that is at most 3.18 times a normal
// variable's chance (Bentkus and Dzindzalieva, 2015).
func gaussianTail(deviations float64) float64 {
	return bound(3.18 * math.Erfc(deviations/math.Sqrt2) / 2)
}

// chernoffTail bounds the chance that Σ ±magnitudes[t] reaches level. It is
// the tighter bound when nearly all the signs have to be right.
//
// The terms that go wrong may add up to slack at most, and for any θ ≥ 0 the
// chance of that is at most e^(θ·slack) · Πₜ (1 + e^(−θ·mₜ))/2. Newton's method
// seeks the best θ, and stops early at a bound that is low enough.
func chernoffTail(magnitudes []float64, level, enough float64) float64 {
	sum := floats.Sum(magnitudes)
	slack := max(0, sum-level) / 2
	// A normal sum's best θ is its level over its variance. It rises as the slack runs out.
	share := level / sum
	theta := level / floats.Dot(magnitudes, magnitudes) / math.Sqrt(max(1-share*share, 1e-6))
	least := 1.0
	for range 50 {
		logChance, slope, curvature := chernoffAt(theta, magnitudes, slack)
		least = min(least, bound(math.Exp(logChance)))
		if least < enough || slope*slope <= 0.01*curvature || slope == 0 {
			break
		}
		// Far from the best θ the curvature is nearly 0, and a whole step would overshoot.
		theta = min(max(theta-slope/curvature, theta/2), 2*theta)
	}
	return least
}

// chernoffAt returns the logarithm of the bound at θ, and its first two derivatives.
func chernoffAt(theta float64, magnitudes []float64, slack float64) (logChance, slope, curvature float64) {
	logChance = theta * slack
	slope = slack
	product := 1.0
	for _, m := range magnitudes {
		odds := math.Exp(-theta * m)
		wrong := odds / (1 + odds)
		slope -= m * wrong
		curvature += m * m * wrong * (1 - wrong)
		product *= (1 + odds) / 2
		if product < 1e-200 {
			logChance += math.Log(product)
			product = 1
		}
	}
	return logChance + math.Log(product), slope, curvature
}

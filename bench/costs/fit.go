package main

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/engram/engram/internal/engine/memory/measure"
)

// fit returns the costs of the steps that give the least relative error, and that error's
// root mean square. No cost is negative, and each kind of step that is given one must
// cut the error by a twentieth.
func fit(timings []timing) (best measure.Work, typical float64) {
	const perKind = 1.05
	least := math.Inf(1)
	for kinds := uint(1); kinds < 1<<len(best); kinds++ {
		steps, spread, ok := fitKinds(timings, kinds)
		if penalised := spread * math.Pow(perKind, float64(bits.OnesCount(kinds))); ok && penalised < least {
			best = steps
			typical = spread
			least = penalised
		}
	}
	return best, typical
}

// fitKinds is least squares over the kinds of step whose bits are set.
func fitKinds(timings []timing, kinds uint) (steps measure.Work, spread float64, ok bool) {
	var columns []int
	for kind := range steps {
		if kinds>>kind&1 == 1 {
			columns = append(columns, kind)
		}
	}
	if len(columns) >= len(timings) {
		return steps, 0, false
	}
	// Dividing by the time alone would favour underestimates. Each round divides by
	// the mean of the time and its last estimate, which comes near to fitting logarithms.
	estimates := make([]float64, len(timings))
	for i, t := range timings {
		estimates[i] = t.nanoseconds
	}
	for range 10 {
		work := mat.NewDense(len(timings), len(columns), nil)
		times := mat.NewVecDense(len(timings), nil)
		for i, t := range timings {
			scale := (t.nanoseconds + estimates[i]) / 2
			times.SetVec(i, t.nanoseconds/scale)
			for j, kind := range columns {
				work.Set(i, j, t.work[kind]/scale)
			}
		}
		var solution mat.VecDense
		if err := solution.SolveVec(work, times); err != nil || !(mat.Min(&solution) > 0) {
			return steps, 0, false
		}
		for j, kind := range columns {
			steps[kind] = solution.AtVec(j)
		}
		for i, t := range timings {
			estimates[i] = floats.Dot(t.work[:], steps[:])
		}
	}
	for i, t := range timings {
		spread += math.Pow(math.Log(estimates[i]/t.nanoseconds), 2)
	}
	return steps, math.Sqrt(spread / float64(len(timings))), true
}

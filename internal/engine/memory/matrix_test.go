package memory

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// The oracle here is Figure 1: the N×N matrix, which the product never builds.

func codeMatrix(codes [][]float64) *mat.Dense {
	return mat.NewDense(len(codes), len(codes[0]), slices.Concat(codes...))
}

// outerProducts is equation 9.
func outerProducts(codes [][]float64) *mat.Dense {
	var matrix mat.Dense
	matrix.Mul(codeMatrix(codes).T(), codeMatrix(codes))
	return &matrix
}

// kohonenMatrix is S⁺S, by singular value decomposition.
func kohonenMatrix(codes [][]float64) *mat.Dense {
	var svd mat.SVD
	var v, matrix mat.Dense
	svd.Factorize(codeMatrix(codes), mat.SVDThinV)
	svd.VTo(&v)
	basis := v.Slice(0, len(codes[0]), 0, svd.Rank(1e-10))
	matrix.Mul(basis, basis.T())
	return &matrix
}

func withDiagonal(matrix *mat.Dense, keep bool) *mat.Dense {
	matrix = mat.DenseCopyOf(matrix)
	for t := range matrix.RawMatrix().Rows {
		if !keep {
			matrix.Set(t, t, 0)
		}
	}
	return matrix
}

func times(matrix *mat.Dense, state []float64) []float64 {
	product := make([]float64, len(state))
	for t := range product {
		product[t] = floats.Dot(matrix.RawRowView(t), state)
	}
	return product
}

func hardSign(input, state float64) float64 {
	return float64(cmp.Or(cmp.Compare(input, 0), cmp.Compare(state, 0)))
}

// randomCase returns a small network, and an input of each sort in turn: bits,
// bits with unknowns, and eighths, whose sums are still exact.
func randomCase(t *testing.T, round int) (*fixture, []float64) {
	rng := rand.New(rand.NewPCG(uint64(round), 1))
	length := []int{1, 2, 3, 8, 17, 63, 64, 65, 130}[rng.IntN(9)]
	count := []int{1, 2, 3, 4, 9, 64, 70}[rng.IntN(7)]
	f := newFixture(t, pattern.Binary, drawCodes(count, length, coin(rng)))
	input := flipped(rng, f.codes[0], 0.6*rng.Float64())
	for position := 1; position < length; position++ {
		input[position] *= []float64{1, float64(rng.IntN(2)), float64(rng.IntN(17)) / 8}[round%3]
	}
	return f, input
}

func TestHardHopfieldEqualsTheMatrixFormExactly(t *testing.T) {
	seen := map[Outcome]bool{}
	for round := range 600 {
		f, state := randomCase(t, round)
		self, length := round%2 == 0, len(state)
		matrix, hollow := withDiagonal(outerProducts(f.codes), self), withDiagonal(outerProducts(f.codes), false)
		steps, result := f.trace(f.recaller(`{'dynamics':{'model':'hopfield','self_connections':%v}}`, self), state)

		var history [][]float64
		for i, step := range steps {
			if got := numbers(t, step.State, length); step.Iteration != i || !slices.Equal(got, state) {
				t.Fatalf("round %d, iteration %d: state %v, want %v", round, i, got, state)
			}
			if want := -floats.Dot(state, times(hollow, state)) / 2; step.Energy != want {
				t.Fatalf("round %d, iteration %d: energy %v, want %v", round, i, step.Energy, want)
			}
			history = append(history, state)
			checkMeasures(t, f, step, history, times(matrix, state))
			next := times(matrix, state)
			for position := range next {
				next[position] = hardSign(next[position], state[position])
			}
			state = next
		}
		checkEnd(t, f, result, history)
		seen[result.Outcome] = true
	}
	if len(seen) != 6 {
		t.Errorf("the cases end only in %v", seen)
	}
}

// Many like codes take the sums past 16 bits, at once or on the way.
func TestHardHopfieldIsExactWhereItsSumsAreLarge(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for round := range 40 {
		centre, codes := fill(70, coin(rng)), make([][]float64, 500+20*round)
		for i := range codes {
			codes[i] = flipped(rng, centre, 0.2*rng.Float64())
		}
		f, self, state := newFixture(t, pattern.Binary, codes), round%2 == 0, flipped(rng, centre, rng.Float64())
		matrix := withDiagonal(outerProducts(codes), self)
		steps, _ := f.trace(f.recaller(`{'dynamics':{'model':'hopfield','self_connections':%v}}`, self), state)
		for i, step := range steps[1:] {
			for position, input := range times(matrix, state) {
				state[position] = hardSign(input, state[position])
			}
			if got := numbers(t, step.State, len(state)); !slices.Equal(got, state) {
				t.Fatalf("round %d, iteration %d: state %v, want %v", round, i+1, got, state)
			}
		}
	}
}

// checkMeasures holds a step against equations 8, 12 and 13.
func checkMeasures(t *testing.T, f *fixture, step Step, history [][]float64, product []float64) {
	t.Helper()
	state, before := history[len(history)-1], history[max(0, len(history)-2)]
	length := float64(len(state))
	floats.Scale(1/(math.Sqrt(float64(len(f.codes)))*length), product)
	if !floats.EqualApprox(step.Sum, product, 1e-12) ||
		math.Abs(step.IOCorrelation-floats.Dot(state, product)/length) > 1e-12 {
		t.Fatalf("sum %v and io_correlation %v do not fit %v", step.Sum, step.IOCorrelation, product)
	}
	var spectrum []Overlap
	for i, code := range f.codes {
		spectrum = append(spectrum, Overlap{idOf(i), floats.Dot(state, code) / length})
	}
	if !slices.Equal(step.Spectrum, spectrum) {
		t.Fatalf("spectrum %v, want %v", step.Spectrum, spectrum)
	}
	slices.SortStableFunc(spectrum, func(a, b Overlap) int {
		return cmp.Compare(math.Abs(b.Overlap), math.Abs(a.Overlap))
	})
	if want := spectrum[:min(len(spectrum), strongestOverlaps)]; !slices.Equal(step.Overlaps, want) {
		t.Fatalf("overlaps %v, want %v", step.Overlaps, want)
	}
	flips := 0
	for position := range state {
		if hardSign(state[position], 0) != hardSign(before[position], 0) {
			flips++
		}
	}
	if step.Flips != flips {
		t.Fatalf("%d flips, want %d", step.Flips, flips)
	}
}

// checkEnd works the outcome out from the states alone.
func checkEnd(t *testing.T, f *fixture, result Result, history [][]float64) {
	t.Helper()
	last := history[len(history)-1]
	isLast := func(state []float64) bool { return slices.Equal(state, last) }
	period := len(history) - 1 - slices.IndexFunc(history, isLast)
	overlaps := make([]float64, len(f.codes))
	for i, code := range f.codes {
		overlaps[i] = floats.Dot(history[0], code)
	}
	best := floats.Max(overlaps)

	want, wantPeriod := Spurious, 0
	switch code := slices.IndexFunc(f.codes, isLast); {
	case period == 0:
		t.Fatalf("stopped while still moving: %v", history)
	case period > 1:
		want, wantPeriod = Oscillating, period
	case code >= 0 && overlaps[code] < best:
		want = OtherCode
	case code >= 0 && floats.Count(func(overlap float64) bool { return overlap == best }, overlaps) > 1:
		want = Ambiguous
	case code >= 0:
		want = Matched
	case slices.ContainsFunc(f.codes, func(code []float64) bool { return isLast(mix([][]float64{code}, -1)) }):
		want = Inverted
	}
	if result.Outcome != want || result.Period != wantPeriod || result.Iterations != len(history)-1 ||
		!isLast(numbers(t, *result.State, len(last))) {
		t.Fatalf("got %+v, want %s with period %d after %v", result, want, wantPeriod, history)
	}
}

func TestSmoothThresholdsEqualTheMatrixFormToRounding(t *testing.T) {
	for round := range 240 {
		f, input := randomCase(t, round)
		self, length := round%2 == 0, len(input)
		model, threshold := []Model{Hopfield, Projection}[round/2%2], []Threshold{Soft, Annealed, Linear}[round/4%3]
		matrix := kohonenMatrix(f.codes)
		if model == Hopfield {
			matrix.Scale(1/float64(length), outerProducts(f.codes))
		}
		matrix, hollow := withDiagonal(matrix, self), withDiagonal(outerProducts(f.codes), false)

		options := fmt.Sprintf(`{'dynamics':{'model':'%s','threshold':'%s','self_connections':%v,'max_iterations':12}}`,
			model, threshold, self)
		steps, _ := f.trace(f.recaller("%s", options), input)
		for i, step := range steps[1:] {
			got, want := numbers(t, step.State, length), times(matrix, numbers(t, steps[i].State, length))
			for position := range want {
				want[position] *= *step.Gain
				if threshold != Linear {
					want[position] = math.Tanh(want[position])
				}
			}
			size := max(1, pattern.Peak(want))
			if floats.Distance(got, want, math.Inf(1)) > 1e-8*size {
				t.Fatalf("round %d, %s, iteration %d: state %v, want %v", round, options, i+1, got, want)
			}
			if energy := -floats.Dot(got, times(hollow, got)) / 2; math.Abs(step.Energy-energy) > 1e-8*size*size {
				t.Fatalf("round %d, %s, iteration %d: energy %v, want %v", round, options, i+1, step.Energy, energy)
			}
		}
	}
}

func TestAsynchronousUpdatesGoDownhillToAFixedPoint(t *testing.T) {
	for round := range 300 {
		f, input := randomCase(t, 3*round)
		self := round%2 == 0
		r := f.recaller(`{'dynamics':{'model':'hopfield','update':'asynchronous','seed':%d,'self_connections':%v}}`,
			round, self)
		steps, result := f.trace(r, input)
		for i, step := range steps[1:] {
			if step.Energy > steps[i].Energy || step.Flips > 0 && step.Energy == steps[i].Energy {
				t.Fatalf("round %d: %d flips took the energy from %v to %v",
					round, step.Flips, steps[i].Energy, step.Energy)
			}
		}
		last := numbers(t, *result.State, len(input))
		for position, sum := range times(withDiagonal(outerProducts(f.codes), self), last) {
			if hardSign(sum, last[position]) != last[position] {
				t.Fatalf("round %d: ended as %s, but neuron %d would still flip", round, result.Outcome, position)
			}
		}
		again := f.recall(r, input, input)[1]
		if again.State.Hex != result.State.Hex || again.Iterations != result.Iterations {
			t.Fatalf("round %d: the same seed gave %+v, then %+v", round, result, again)
		}
	}
}

func TestDenseIsASoftmaxOverTheCodes(t *testing.T) {
	for round := range 60 {
		f, input := randomCase(t, round)
		const beta = 0.1
		steps, _ := f.trace(f.recaller(`{'dynamics':{'model':'dense','beta':%v,'max_iterations':5}}`, beta), input)
		for i, step := range steps[1:] {
			before, weights := numbers(t, steps[i].State, len(input)), make([]float64, len(f.codes))
			rms := floats.Norm(before, 2) / math.Sqrt(float64(len(input)))
			for j, code := range f.codes {
				weights[j] = math.Exp(beta * floats.Dot(before, code) / rms)
			}
			floats.Scale(1/floats.Sum(weights), weights)
			got, want := numbers(t, step.State, len(input)), mix(f.codes, weights...)
			if !floats.EqualApprox(got, want, 1e-9) {
				t.Fatalf("round %d, iteration %d: state %v, want %v", round, i+1, got, want)
			}
		}
	}
}

package verdict

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestBinomialTailIsExactButRoundedUp(t *testing.T) {
	for _, n := range []int{1, 2, 9, 36, 256, 1000, 4097} {
		sum, term := new(big.Int), big.NewInt(1)
		for k := 0; 2*k < n; k++ {
			sum.Add(sum, term)
			term.Div(term.Mul(term, big.NewInt(int64(n-k))), big.NewInt(int64(k+1)))
			want, _ := new(big.Float).SetMantExp(new(big.Float).SetInt(sum), -n).Float64()
			if got := binomialTail(n, k); got <= want || got > max(want*(1+1e-7), 1e-307) {
				t.Fatalf("%d of %d: got %v, want just over %v", k, n, got, want)
			}
		}
	}
	// By symmetry an odd number of coins has exactly half its chance below the middle.
	if got := binomialTail(65_535, 32_767); got < 0.5 || got > 0.5+1e-7 {
		t.Errorf("the lower half of 65,535 coins: got %v", got)
	}
}

func TestChernoffTailIsNearlyTheLeastOfItsKind(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for _, spread := range []float64{0, 1, 3} {
		for _, length := range []int{1, 3, 24, 500} {
			magnitudes := []float64{1}
			for range length {
				magnitudes = append(magnitudes, math.Exp(spread*rng.NormFloat64()))
			}
			for _, share := range []float64{0.01, 0.3, 0.7, 0.9, 0.99, 0.9999} {
				level := share * floats.Sum(magnitudes)
				want := leastLogChernoff(magnitudes, level)
				if got := math.Log(chernoffTail(magnitudes, level, 0)); math.Abs(got-want) > 0.1 {
					t.Errorf("spread %v, %d terms, at %v of their sum: e^%v, want e^%v", spread, length, share, got, want)
				}
			}
		}
	}
}

// leastLogChernoff tries e^(−θ·level) · Πₜ cosh(θ·mₜ) at many θ.
func leastLogChernoff(magnitudes []float64, level float64) float64 {
	least := 0.0
	for theta := 1e-8; theta < 1e7; theta *= 1.02 {
		logChance := -theta * level
		for _, m := range magnitudes {
			logChance += theta*m + math.Log1p(math.Exp(-2*theta*m)) - math.Ln2
		}
		least = min(least, logChance)
	}
	return least
}

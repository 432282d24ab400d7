package population

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

const (
	// unfair is the p-value, or the product of three, below which codes are not
	// fair. About one set of fair codes in a thousand falls below it.
	unfair = 1e-5
	// plainlyUnfair takes its place for fewer than fewCodes, which are often
	// examples that someone has typed.
	plainlyUnfair = 1e-12
	fewCodes      = 5
	// negative is the correlation below which one code is another turned over,
	// which says nothing of strangers.
	negative = duplicateShare - 1
	// spaced is the p-value below which codes were chosen to lie apart.
	spaced = 0.05

	// The test of autocorrelation reads so many codes at so many lags.
	mostPatterned = 32
	mostLags      = 32
)

// looksFair reports whether the codes could be independent fair coins, or lie
// further apart than those do, as markers and orthogonal codes are made to.
func looksFair(t distanceTable, codes []pattern.Probe, shape pattern.Shape) bool {
	if len(codes) < 2 {
		return true
	}
	var sum, squares float64
	closest := -1.0
	for i := range codes {
		for _, distance := range t.row(i)[:i] {
			correlation := 1 - float64(distance)
			if correlation < negative {
				continue
			}
			sum += correlation
			squares += correlation * correlation
			if correlation > closest {
				closest = correlation
			}
		}
	}
	length, count := float64(shape.Length), float64(len(codes))
	pairs := count * (count - 1) / 2
	biased := chiSquaredTail(length*(1+2*sum/count), length)
	correlated := chiSquaredTail(length*squares, pairs)
	clustered := min(1, pairs*distuv.UnitNormal.Survival(closest*math.Sqrt(length)))
	if len(codes) < fewCodes {
		return biased*correlated*clustered >= plainlyUnfair
	}
	if biased*correlated*clustered < unfair {
		return false
	}

	// A few image hashes show nothing in their pairs, but each has the picture's
	// regularities within itself.
	asFarApart := math.Pow(distuv.UnitNormal.CDF((closest+1/length)*math.Sqrt(length)), pairs)
	if shape.Kind == pattern.Analogue || asFarApart < spaced {
		return true
	}
	return autocorrelationTail(codes[:min(len(codes), mostPatterned)], shape.Length) >= unfair
}

// autocorrelationTail returns the chance that fair codes would agree or
// disagree with their own shifts as much as these do.
func autocorrelationTail(codes []pattern.Probe, length int) float64 {
	lags := min(mostLags, length/2)
	squares := make([]float64, len(codes))
	for i, code := range codes {
		for lag := 1; lag <= lags; lag++ {
			overlap := float64(length - lag)
			agreement := overlap - 2*float64(changes(code.Signs, length, lag))
			squares[i] += agreement * agreement / overlap
		}
	}
	// A blank or two among fair codes is no evidence about the rest.
	slices.Sort(squares)
	squares = squares[:len(squares)-len(squares)/10]
	return chiSquaredTail(floats.Sum(squares), float64(max(1, lags*len(squares))))
}

// changes counts the positions whose bit is not that of the position lag before.
func changes(code pattern.Bits, length, lag int) int {
	count := 0
	for w, word := range code {
		differ := word ^ word>>lag
		if w == 0 {
			differ &= math.MaxUint64 >> lag
		} else {
			differ ^= code[w-1] << (64 - lag)
		}
		if rest := length - 64*w; rest < 64 {
			differ >>= 64 - rest
		}
		count += bits.OnesCount64(differ)
	}
	return count
}

func chiSquaredTail(x, freedom float64) float64 {
	return distuv.ChiSquared{K: freedom}.Survival(x)
}

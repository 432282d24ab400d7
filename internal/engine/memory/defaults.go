package memory

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The defaults here are those that depend on the codes.

var (
	// orthogonalGains start soft, because a saturated first step forgets which of
	// several similar components was the strongest.
	orthogonalGains = gains{start: 2, final: 1.3}
	// denseGains are high enough to keep ±1: the softmax has left one code.
	denseGains = gains{start: 8, final: 4}
)

// hopfieldGains are low for orthogonal codes, where that melts the spurious
// states. Other codes melt too at such a gain, so it rises with their crosstalk.
func hopfieldGains(set *codeSet, d Dynamics) gains {
	codes, length := set.filters.size()
	extra := gainPerCrosstalk * set.crosstalk()
	raised := gains{start: orthogonalGains.start + extra, final: orthogonalGains.final + extra}
	return raised.forDiagonal(codes, length, d)
}

// gainPerCrosstalk keeps random codes about as stable as a hard threshold does.
const gainPerCrosstalk = 20

func projectionGains(basis filters, d Dynamics) gains {
	rank, length := basis.size()
	return orthogonalGains.forDiagonal(rank, length, d)
}

// forDiagonal makes up for the share M/N of a code's own input that is lost
// with the self-connections.
func (g gains) forDiagonal(codes, length int, d Dynamics) gains {
	if given(d.SelfConnections, true) {
		return g
	}
	kept := max(1-float64(codes)/float64(length), 0.1)
	return gains{start: g.start / kept, final: g.final / kept}
}

// defaultBeta is just sharp enough that, in the sum, all other codes vanish
// beside the input's nearest one, both from the input and from that code itself.
// knownPowers is as for toCosines.
func defaultBeta(f filters, input, knownPowers []float64) float64 {
	const vanishing = 38 // e⁻³⁸ is lost in rounding beside 1
	codes, length := f.size()
	nearest, lead := leadOf(f, input, knownPowers)
	_, isolation := leadOf(f, codeOf(f, nearest), nil)
	return (math.Log(float64(codes)) + vanishing) / (float64(length) * min(lead, isolation))
}

// leadOf returns the code that correlates best with a state, and by how much
// it beats the next that does not tie with it.
func leadOf(f filters, state, powers []float64) (best int, lead float64) {
	codes, _ := f.size()
	correlations := make([]float64, codes)
	f.correlate(correlations, state)
	toCosines(correlations, f, state, powers)
	best = floats.MaxIdx(correlations)
	lead = 1
	for _, correlation := range correlations {
		if gap := correlations[best] - correlation; gap >= tie {
			lead = min(lead, gap)
		}
	}
	return best, lead
}

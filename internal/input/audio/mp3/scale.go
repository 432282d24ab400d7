package mp3

import "math"

const maxBands = 13 * windows

// scaleFactors attenuate the bands of a layout. The highest band has none.
type scaleFactors struct {
	values [maxBands]int
	sizes  [maxBands]int // bits
}

// Scale factors are sent in four groups, each with its own size. These are the
// groups' lengths for each shape.
var (
	groupLengths        = [3][4]int{{6, 5, 5, 5}, {9, 9, 6, 12}, {8, 9, 6, 12}}
	lowRateGroupLengths = [6][3][4]int{
		{{6, 5, 5, 5}, {9, 9, 9, 9}, {6, 9, 9, 9}},
		{{6, 5, 7, 3}, {9, 9, 12, 6}, {6, 9, 12, 6}},
		{{11, 10}, {18, 18}, {15, 18}},
		{{7, 7, 7}, {12, 12, 12}, {6, 15, 12}},
		{{6, 6, 6, 3}, {12, 9, 9, 6}, {6, 12, 9, 6}},
		{{8, 8, 5}, {15, 12, 9}, {6, 18, 9}},
	}
)

// factorSizes are MPEG-1's sizes of the low and the high bands' scale factors.
var factorSizes = [16][2]int{
	{0, 0}, {0, 1}, {0, 2}, {0, 3}, {3, 0}, {1, 1}, {1, 2}, {1, 3},
	{2, 1}, {2, 2}, {2, 3}, {3, 1}, {3, 2}, {3, 3}, {4, 2}, {4, 3},
}

var preEmphasis = [22]int{11: 1, 1, 1, 1, 2, 2, 3, 3, 3, 2, 0}

func (f *scaleFactors) read(r *bitReader, h Header, g *granule) {
	var lengths, sizes [4]int
	if h.lowRate {
		var scheme int
		scheme, sizes = lowRateSizes(g)
		lengths = lowRateGroupLengths[scheme][g.layout.shape]
		g.preEmphasis = scheme == 2
	} else {
		low, high := factorSizes[g.compression][0], factorSizes[g.compression][1]
		lengths = groupLengths[g.layout.shape]
		sizes = [...]int{low, low, high, high}
	}
	band := 0
	for group, length := range lengths {
		for range length {
			if !g.reuse[group] || g.layout.shape != longBlock {
				f.values[band] = r.read(sizes[group])
				f.sizes[band] = sizes[group]
			}
			band++
		}
	}
	clear(f.values[band:])
}

// lowRateSizes unpacks MPEG-2's code for the grouping and the sizes.
func lowRateSizes(g *granule) (scheme int, sizes [4]int) {
	// digits splits n into four digits, given the bases of the last three.
	digits := func(n, second, third, fourth int) [4]int {
		return [...]int{n / fourth / third / second, n / fourth / third % second, n / fourth % third, n % fourth}
	}
	n := g.compression
	half := n / 2
	switch {
	case g.intensityPositions && half < 180:
		return 3, digits(half, 6, 6, 1)
	case g.intensityPositions && half < 244:
		return 4, digits(half-180, 4, 4, 1)
	case g.intensityPositions:
		return 5, digits(half-244, 3, 1, 1)
	case n < 400:
		return 0, digits(n, 5, 4, 4)
	case n < 500:
		return 1, digits(n-400, 5, 4, 1)
	default:
		return 2, digits(n-500, 3, 1, 1)
	}
}

// apply gives each band its level.
func (f *scaleFactors) apply(g *granule, s *spectrum) {
	const unitGain = 210
	step := 2 // in quarters of a power of two, as the gains are
	if g.coarse {
		step = 4
	}
	for i, b := range g.layout.bands {
		exponent := g.gain - unitGain - step*f.values[i]
		if i >= g.layout.longBands {
			exponent -= 8 * g.windowGain[b.window]
		} else if g.preEmphasis {
			exponent -= step * preEmphasis[i]
		}
		gain := float32(math.Exp2(float64(exponent) / 4))
		for line := b.start; line < b.end; line++ {
			s[line] *= gain
		}
	}
}

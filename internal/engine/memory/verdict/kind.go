package verdict

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/simd"
)

// Kind is what a sample shows of the codes, before any fitted constant is applied.
type Kind struct {
	// Trials has each sampled code's comparison, as a stranger to the other groups.
	Trials []Comparison
	// Groups counts the sample's groups. A code with none is a group of its own.
	Groups int
	// UpperZ is the trials' upper quartile of Z.
	UpperZ float64
	// Width is how far the trials' lower quartile of Z lies under their median.
	// Loose variants of a thing do not move it, as they do the upper tail.
	Width float64
	// Choices is how many codes a trial had to choose from, on average.
	Choices float64
	// Structure is how much of the way that strangers differ is unlike
	// independent noise, from 0 to 1. It is 0 if the codes have groups.
	Structure float64
	// Copies is the share of the sample that was near copies, and CopyZ the Z from which a code is one.
	Copies, CopyZ float64
	// Smoothness is how far a code resembles its own shifts, as a picture does.
	// Such codes have few independent positions, and correlate well by chance.
	Smoothness float64
	// Balanced is the share of the codes that have exactly half their bits set, as a
	// hash that is cut at its median has. Few codes of fair coins do.
	Balanced float64
	// Spread and Oddity are logarithms of Bayes factors against codes of fair
	// coins. Spread is for the correlations being wider. Oddity is for one pair
	// being too close, or for the codes' signs being out of balance.
	Spread, Oddity float64
}

func describe(t *table, length int, grouped bool) Kind {
	k := Kind{Copies: t.copies, CopyZ: fisherZ(1-float64(t.radius), 0), Smoothness: smoothness(t.things, length)}
	k.Spread, k.Oddity = unfairness(t, float64(length))
	sizes := map[int]int{}
	for i := range t.things {
		sizes[t.things[i].group]++
		if t.things[i].mean == 0 {
			k.Balanced += 1 / float64(len(t.things))
		}
	}
	k.Groups = len(sizes)
	if len(sizes) < 2 {
		k.Choices = 1
		return k
	}
	k.Trials = make([]Comparison, len(t.things))
	for i := range t.things {
		k.Trials[i] = t.trial(i, grouped)
		k.Choices += float64(len(t.things)-sizes[t.things[i].group]) / float64(len(t.things))
		k.Structure += (1 - math.Exp(k.Trials[i].Noise)) / float64(len(t.things)+1)
	}
	zs := make([]float64, len(k.Trials))
	for i, trial := range k.Trials {
		zs[i] = trial.Z
	}
	slices.Sort(zs)
	k.UpperZ = zs[upperQuartile(len(zs))]
	k.Width = zs[len(zs)/2] - zs[len(zs)/4]
	return k
}

// trial compares thing i, as a probe, with the other groups.
func (t *table) trial(i int, grouped bool) Comparison {
	probe, withProbe := &t.things[i], t.row(i)
	best, greatest := 0, float32(math.Inf(-1))
	for j, correlation := range withProbe {
		if correlation > greatest && t.things[j].group != probe.group {
			best, greatest = j, correlation
		}
	}
	if grouped {
		return compare(&probe.point, float64(greatest), nil, nil, probe.positions)
	}
	rivals := func(dst, row []float32) []float32 {
		dst = append(dst, row...)
		dst = slices.Delete(dst, max(i, best), max(i, best)+1)
		return slices.Delete(dst, min(i, best), min(i, best)+1)
	}
	var s, g [sampleSize]float32
	return compare(&probe.point, float64(greatest), rivals(s[:0], withProbe), rivals(g[:0], t.row(best)), probe.positions)
}

// smoothness is the logarithm of Bartlett's factor: how much the codes' own
// autocorrelation widens the correlation of two that are unrelated.
func smoothness(things []thing, length int) float64 {
	const mostCodes, mostLags, positionsPerLag = 8, 32, 8
	things = things[:min(len(things), mostCodes)]
	var squares float64
	for i := range things {
		values := things[i].asValues().values
		padded := append(make([]float32, 0, len(values)+mostLags), values...)
		for lag := 1; lag <= min(mostLags, length/positionsPerLag); lag++ {
			correlation := float64(simd.Dot(values, padded[lag:lag+len(values)]))
			squares += (correlation*correlation - 1/float64(length)) / float64(len(things))
		}
	}
	return math.Log1p(max(0, squares))
}

func unfairness(t *table, length float64) (spread, oddity float64) {
	// A code that is another turned over says nothing of strangers.
	const inverted = copyShare - 1
	var pairs, squares, closest, imbalance float32
	for correlation := range t.pairs {
		if correlation > inverted {
			pairs++
			squares += correlation * correlation
		}
		if correlation > closest {
			closest = correlation
		}
	}
	for i := range t.things {
		imbalance += float32(t.things[i].mean * t.things[i].mean)
	}
	tooClose := length*float64(closest*closest)/2 - math.Log(float64(max(pairs, 1)))
	unbalanced := widening(length*float64(imbalance), float64(len(t.things)))
	return widening(length*float64(squares), float64(pairs)), max(tooClose, unbalanced)
}

// widening returns the logarithm of the Bayes factor for some normal values
// having a variance above 1, given the sum of their squares.
func widening(squares, count float64) float64 {
	variances := [...]float64{1.2, 1.4, 1.7, 2, 3, 5, 10, 30}
	var logs [len(variances)]float64
	for i, variance := range variances {
		logs[i] = (squares*(1-1/variance) - count*math.Log(variance)) / 2
	}
	return floats.LogSumExp(logs[:]) - math.Log(float64(len(logs)))
}

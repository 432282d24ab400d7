package main

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/bench/internal/codes"
	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// noisy is a network, and the chance that a bit of a probe is flipped.
type noisy struct {
	network
	flips float64
}

func (n noisy) String() string { return n.name + ", " + percent(n.flips) }

const noisyColumn = "Codes, bits flipped"

// diagonal tests section 4.1.
func (l *lab) diagonal() string {
	t := newTable(noisyColumn, "Diagonal", "Recalled", "Oscillating", "Spurious", "Median iterations")
	for _, n := range []noisy{{l.codebook(64, 252), 0.25}, {l.codebook(96, 252), 0.2}, {l.random(36, 256), 0.2}} {
		diagonals := [][2]string{{"M", hard}, {"0", hollow}, {"0, asynchronous", hollow + `,"update":"asynchronous"`}}
		for _, c := range diagonals {
			level := l.flips(n.network, n.flips, trials, c[1])
			t.row(n.String(), c[0], percent(level.Recalled), shareOf(level, memory.Oscillating),
				shareOf(level, memory.Spurious), strconv.Itoa(level.Iterations.Median))
		}
	}
	return t.String()
}

// energy tests section 4.2.
func (l *lab) energy() string {
	n := l.random(20, 256)
	t := newTable("Iteration", "Flips", "Energy E", "Correlation C", "MN/2 − C·√M·N²/2")
	for _, step := range l.trace(n, pattern.Spelling{Hex: codes.Damaged(seeded(1), n.codes, 1, 0.33)[0]}, hard) {
		fromCorrelation := 20*256/2 - step.IOCorrelation*math.Sqrt(20)*256*256/2
		t.row(strconv.Itoa(step.Iteration), strconv.Itoa(step.Flips), fmt.Sprintf("%.0f", step.Energy),
			fmt.Sprintf("%.4f", step.IOCorrelation), fmt.Sprintf("%.0f", fromCorrelation))
	}
	return t.String()
}

// orthogonal tests section 4.3.
func (l *lab) orthogonal() string {
	t := newTable(noisyColumn, "Recalled", "Another code", "Spurious or inverted")
	for _, n := range []noisy{
		{l.random(32, 256), 0.3}, {l.codebook(32, 256), 0.3}, {l.walsh(32, 256), 0.3}, {l.random(6, 64), 0.35},
		{l.codebook(6, 64), 0.35},
	} {
		level := l.flips(n.network, n.flips, trials, hard)
		t.row(n.String(), percent(level.Recalled), shareOf(level, memory.OtherCode),
			shareOf(level, memory.Spurious, memory.Inverted))
	}
	return t.String()
}

// processingGain tests section 4.4.
func (l *lab) processingGain() string {
	const length = 256
	t := newTable("Codebook codes of 256 bits", "10·log10(N/M)", "Measured", "Largest change to a value")
	for _, count := range []int{4, 16, 64, 128, length} {
		n := l.codebook(count, length)
		rng := seeded(count)
		inputs := make([]pattern.Spelling, trials)
		for i := range inputs {
			for range length {
				inputs[i].Values = append(inputs[i].Values, rng.NormFloat64())
			}
		}
		var before, after, change float64
		for i, r := range l.recall(n, inputs, hard+`,"threshold":"linear","max_iterations":1`) {
			in := inputs[i].Values
			out := l.values(n, r.State)
			before += floats.Dot(in, in)
			after += floats.Dot(out, out)
			change = max(change, floats.Distance(in, out, math.Inf(1)))
		}
		t.row(strconv.Itoa(count), decibels(length/float64(count)), decibels(before/after), fmt.Sprintf("%.2g", change))
	}
	return t.String()
}

func decibels(ratio float64) string { return fmt.Sprintf("%.1f dB", math.Abs(10*math.Log10(ratio))) }

// gate tests section 5.
func (l *lab) gate() string {
	return l.compare(100,
		[]noisy{
			{l.random(16, 256), 0.2}, {l.random(256, 256), 0.2}, {l.random(256, 256), 0.3}, {l.random(512, 128), 0.2},
		},
		[][2]string{
			{"Gate of 4 (default)", threeLayer},
			{"No gate", `"gate":0`},
			{"No gate, hard centre", `"gate":0,"threshold":"hard"`},
		})
}

// thresholds tests section 6 on noisy codes.
func (l *lab) thresholds() string {
	return l.compare(trials,
		[]noisy{
			{l.codebook(64, 252), 0.25}, {l.codebook(96, 252), 0.2},
			{l.walsh(32, 256), 0.3}, {l.random(20, 256), 0.2},
		},
		[][2]string{
			{"`hard`", hard}, {"`soft`", soft}, {"`annealed`", annealed},
			{"`start_gain` 30", hardStart}, {"`soft`, `gain` 1.3", soft + `,"gain":1.3`},
		})
}

// compare returns the share recalled, and the median iterations, under each of the named dynamics.
func (l *lab) compare(trials int, networks []noisy, dynamics [][2]string) string {
	columns := []string{noisyColumn}
	for _, d := range dynamics {
		columns = append(columns, d[0])
	}
	t := newTable(columns...)
	for _, n := range networks {
		row := []string{n.String()}
		for _, d := range dynamics {
			level := l.flips(n.network, n.flips, trials, d[1])
			row = append(row, fmt.Sprintf("%s (%d)", percent(level.Recalled), level.Iterations.Median))
		}
		t.row(row...)
	}
	return t.String()
}

// mixtures tests section 6 on inputs that hold three codes nearly alike.
func (l *lab) mixtures() string {
	const count = 200
	t := newTable("Codes", "`hard`", "`soft`", "`annealed`", "`start_gain` 30", "`three_layer`")
	for _, n := range []network{l.codebook(8, 252), l.codebook(16, 252), l.codebook(64, 252)} {
		rng := seeded(1)
		inputs := make([]pattern.Spelling, count)
		for i := range inputs {
			inputs[i] = l.mixture(n, rng.Perm(len(n.codes)))
		}
		row := []string{n.name}
		for _, dynamics := range []string{hard, soft, annealed, hardStart, threeLayer} {
			row = append(row, percent(float64(tally(l.recall(n, inputs, dynamics))[memory.Matched])/count))
		}
		t.row(row...)
	}

	n := l.codebook(8, 252)
	var panels []panel
	for _, c := range [][2]string{{"hard", hard}, {"annealed", annealed}} {
		curves := []curve{{Label: "strongest code"}, {Label: "second"}, {Label: "third"}}
		for _, step := range l.trace(n, l.mixture(n, []int{0, 1, 2}), c[1]) {
			for i := range curves {
				curves[i].add(float64(step.Iteration), step.Spectrum[i].Overlap)
			}
		}
		panels = append(panels, panel{Title: c[0], XLabel: "iteration", YLabel: "overlap", Curves: curves})
	}
	return t.String() + "\n" + l.plot("mixture",
		"Three overlaps stay level under a hard threshold, and part under an annealed one", panels...)
}

// mixture returns three codes as 1 : 0.9 : 0.8, at an RMS of 1.
func (l *lab) mixture(n network, which []int) pattern.Spelling {
	weights := []float64{1, 0.9, 0.8}
	sum := make([]float64, n.length)
	for i, weight := range weights {
		floats.AddScaled(sum, weight/floats.Norm(weights, 2), l.values(n, pattern.Spelling{Hex: n.codes[which[i]]}))
	}
	return pattern.Spelling{Values: sum}
}

func tally(results []result) map[memory.Outcome]int {
	counts := map[memory.Outcome]int{}
	for _, r := range results {
		counts[r.Outcome]++
	}
	return counts
}

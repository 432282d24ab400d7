package sensor

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

// trimEvents returns the span of the word in some events. To cut a word short does far more harm
// than to leave a little round it, so only a few distant strays are left out, or a long and steady background.
func trimEvents(events []features.Event) hypothesis.Span {
	const (
		denser       = 2.0  // than the whole, which is what the word must be
		longestShare = 0.25 // of the whole, that it may last
		strayShare   = 0.1
	)
	if len(events) == 0 {
		return hypothesis.Span{}
	}
	whole := spanOf(events)
	if whole.Length() == 0 {
		return whole
	}
	rate := denser / whole.Length()
	first, last := densest(events, rate*float64(len(events)))
	// Events that come well above the rate of the rest are the word's too.
	first, last = densest(events, rate*float64(min(len(events), 2*(len(events)-(last-first)))))
	word := spanOf(events[first:last])
	strays := float64(len(events) - (last - first))
	switch {
	case word.Length() > longestShare*whole.Length():
		return whole
	case strays <= strayShare*float64(len(events)) && word.Length() < strayShare*whole.Length():
		return trimEvents(events[first:last])
	case steady(events[:first], events[last:]):
		return word
	}
	return whole
}

// steady reports whether the events before and after a word could be chance ones that come at one rate.
func steady(before, after []features.Event) bool {
	const leastGaps = 16
	var gaps []float64
	for _, side := range [][]features.Event{before, after} {
		for i := 1; i < len(side); i++ {
			gaps = append(gaps, side[i].Time-side[i-1].Time)
		}
	}
	// The gaps between such events have a deviation as great as their mean. Those within a word are more uneven.
	mean, deviation := stat.MeanStdDev(gaps, nil)
	return len(gaps) >= leastGaps && deviation < 1.25*mean && 8*min(len(before), len(after)) >= len(gaps)
}

func spanOf(events []features.Event) hypothesis.Span {
	return hypothesis.Span{Start: events[0].Time, End: events[len(events)-1].Time}
}

// densest returns the run of events that most exceeds a rate, together with any other that does so by a like amount.
func densest(events []features.Event, rate float64) (first, last int) {
	var runs []features.Burst
	var excess float64
	for i, e := range events {
		excess -= rate * (e.Time - events[max(i-1, 0)].Time)
		if excess <= 0 {
			excess = 0
			runs = append(runs, features.Burst{Span: features.Span{Start: i}})
		}
		excess++
		if run := &runs[len(runs)-1]; float32(excess) > run.Strength {
			run.Strength = float32(excess)
			run.End = i + 1
		}
	}
	runs, _ = features.PhraseOf(runs, len(events))
	return runs[0].Start, runs[len(runs)-1].End
}

// trim returns the span of the movement in a clip. It looks at the whole coarsely, and
// then ever more closely at what it has found.
func (c *Samples) trim() hypothesis.Span {
	const trimFrames, leastRows = 96, 20
	if c.Empty() {
		return c.Whole()
	}
	view := c.Whole()
	for {
		l := c.layoutNear(view.Length() / trimFrames)
		t := tabulate(c, &l, view)
		first, last := movement(t.motions())
		// So few rows cannot show what is rest.
		if lacking := leastRows - int(float64(last-first)*l.step*c.rate); lacking > 0 {
			first, last = max(0, first-lacking), min(len(t.rows), last+lacking)
		}
		word := hypothesis.Span{Start: t.starts[first], End: min(t.starts[last-1]+l.step, view.End)}
		if 4*word.Length() > view.Length() || l.step*c.rate < 1.5 {
			return word
		}
		view.Start = max(view.Start, word.Start-word.Length())
		view.End = min(view.End, word.End+word.Length())
	}
}

// motions returns how much the channels move in each frame of samples, each beside the most that it does.
func (t *table) motions() []float64 {
	motions := make([]float64, len(t.rows))
	width := len(t.rows[0]) / sampleBlockCount
	squares := make([]float64, len(t.rows))
	for c := range width {
		noise := quantile(t.column(roughness*width+c), noiseQuantile)
		for i, row := range t.rows {
			squares[i] = square(row[slope*width+c]) + square(roughMotion*(row[roughness*width+c]-noise))
		}
		// A channel that holds only noise counts for little.
		most := slices.Max(squares) + square(3*noise) + math.SmallestNonzeroFloat64
		for i := range squares {
			motions[i] += squares[i] / most
		}
	}
	for i, sum := range motions {
		motions[i] = math.Sqrt(sum)
	}
	return motions
}

// movement returns the frames, from first up to last, of the strong bursts of motion and of weaker ones near them.
func movement(motions []float64) (first, last int) {
	// The threshold lies above the quieter frames, between these shares of the peak.
	const leastShare, mostShare = 0.1, 0.25
	peak := slices.Max(motions)
	threshold := min(max(2.5*quantile(motions, 0.25), leastShare*peak), mostShare*peak)
	var bursts []features.Burst
	for i, motion := range motions {
		if motion < threshold {
			continue
		}
		if len(bursts) == 0 || bursts[len(bursts)-1].End < i {
			bursts = append(bursts, features.Burst{Span: features.Span{Start: i}})
		}
		burst := &bursts[len(bursts)-1]
		burst.End = i + 1
		burst.Strength += float32(motion * motion)
	}
	strong, _ := features.PhraseOf(slices.Clone(bursts), len(motions))
	first, last = strong[0].Start, strong[len(strong)-1].End
	near := (last - first) * 4 / 5
	for _, b := range bursts {
		if b.Start <= last+near {
			last = max(last, b.End)
		}
	}
	for _, b := range slices.Backward(bursts) {
		if b.End >= first-near {
			first = min(first, b.Start)
		}
	}
	return first, last
}

package words

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/simd"
)

// blur is how much an event counts at each distance, in frames, from where it is expected.
var blur = [...]float32{1, 0.55, 0.09}

// currents are events as the columns tap them: a row for each channel, with a
// bump round each event. Their coincidence with themselves is 1.
type currents struct {
	simd.Rows
	scale float32 // by which the events' strengths were multiplied for that
}

func newCurrents(peaks [][]features.Peak, channels int) currents {
	c := currents{Rows: simd.NewRows(channels, widthFor(len(peaks)))}
	c.add(peaks, 1)
	energy := 1e-9
	for t, frame := range peaks {
		for _, p := range frame {
			energy += float64(p.Strength * c.Row(int(p.Channel))[t])
		}
	}
	c.scale = float32(1 / math.Sqrt(energy))
	clear(c.Data)
	c.add(peaks, c.scale)
	return c
}

func (c currents) add(peaks [][]features.Peak, scale float32) {
	for t, frame := range peaks {
		for _, p := range frame {
			row := c.Row(int(p.Channel))
			for s := max(0, t-len(blur)+1); s < t+len(blur); s++ {
				row[s] += scale * p.Strength * blur[max(s-t, t-s)]
			}
		}
	}
}

// newColumn returns an example as the coincidence detector holds it: for each
// of its frames, a cell for each event, which taps that event's channel.
func newColumn(peaks [][]features.Peak, scale float32) (column simd.Mixer) {
	for _, frame := range peaks {
		for _, p := range frame {
			column.Add(simd.Tap{Row: p.Channel, Weight: p.Strength * scale})
		}
		column.EndRow()
	}
	return column
}

// coincide returns the share of events that coincide on the best chain, from 0 to 1.
func (a *aligner) coincide(taught, heard *form) float64 { return a.coincideAt(0, taught, heard) }

// guessedStretches are the logs of overall stretches that are also tried on
// events, whose lengths one stray can make meaningless.
var guessedStretches = [...]float64{-0.6, -0.3, 0, 0.3, 0.6}

// coincideAt takes the overall stretch from the lengths for variant 0, and guesses it for the others.
func (a *aligner) coincideAt(variant int, taught, heard *form) float64 {
	overall := lengthTrust * logStretch(len(taught.times), len(heard.times))
	if variant > 0 {
		overall = guessedStretches[variant-1]
	}
	a.reset(eventWarping, taught.stiffness(), overall, len(taught.times), len(heard.times))
	taught.column.Mix(a.votes.From(0, lead), heard.currents.Rows, heard.currents.Stride)
	return a.chain(edges{}, edges{})
}

// stiffness is how firmly an example holds to one tempo. The fewer its events, the
// more of the word lies in their spacing, and on a single channel all of it does.
func (f *form) stiffness() float32 {
	events := float32(f.events)
	return 0.2 + 4/(1+events) + float32(f.crowding*f.crowding)*min(events/2, 6)
}

// luck estimates the coincidence that owes nothing to timing. It grows as events
// crowd onto few channels, and as a chain has fewer of them to satisfy.
func luck(taught, heard *form) float64 {
	totals := make([]float32, len(heard.currents.Data)/heard.currents.Stride)
	for _, frame := range heard.peaks {
		for _, p := range frame {
			totals[p.Channel] += p.Strength * heard.currents.scale
		}
	}
	var shared float64
	for j := range taught.column.Len() {
		for _, cell := range taught.column.Taps(j) {
			shared += float64(cell.Weight * totals[cell.Row])
		}
	}
	return 0.6*shared/float64(len(heard.times)) + 1.05/math.Sqrt(float64(taught.events)) + 0.04*taught.crowding*taught.crowding
}

// crowdingOf returns the chance that two different events share a channel.
func crowdingOf(events []features.Event) float64 {
	counts, pairs := map[int]int{}, 0
	for _, e := range events {
		pairs += counts[e.Channel]
		counts[e.Channel]++
	}
	return float64(pairs) / float64(max(1, len(events)*(len(events)-1)/2))
}

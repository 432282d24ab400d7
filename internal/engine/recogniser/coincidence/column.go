package coincidence

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/chain"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/simd"
)

// blur is how much an event counts at each distance, in frames, from where it is expected.
var blur = [...]float32{1, 0.55, 0.09}

// currents are events as the columns tap them: a row for each channel, with a
// bump round each event. Their coincidence with themselves is 1.
type currents struct {
	*Pattern
	simd.Rows
	scale float32 // by which the events' strengths were multiplied for that
}

func newCurrents(pattern *Pattern) currents {
	c := currents{Pattern: pattern, Rows: simd.NewRows(pattern.source.Channels, chain.Width(len(pattern.peaks)))}
	c.add(1)
	energy := 1e-9
	for t, frame := range c.peaks {
		for _, p := range frame {
			energy += float64(p.strength * c.Row(int(p.channel))[t])
		}
	}
	c.scale = float32(1 / math.Sqrt(energy))
	clear(c.Data)
	c.add(c.scale)
	return c
}

func (c currents) add(scale float32) {
	for t, frame := range c.peaks {
		for _, p := range frame {
			row := c.Row(int(p.channel))
			for s := max(0, t-len(blur)+1); s < t+len(blur); s++ {
				row[s] += scale * p.strength * blur[max(s-t, t-s)]
			}
		}
	}
}

// column is an example as the coincidence detector holds it.
type column struct {
	cells    simd.Mixer // For each frame there is a cell for each event, which taps that event's channel.
	events   int
	crowding float64 // the chance that two of the events share a channel
}

func newColumn(pattern *Pattern) *column {
	c := &column{events: len(pattern.events), crowding: crowdingOf(pattern.events)}
	scale := newCurrents(pattern).scale
	for _, frame := range pattern.peaks {
		for _, p := range frame {
			c.cells.Add(simd.Tap{Row: p.channel, Weight: p.strength * scale})
		}
		c.cells.EndRow()
	}
	return c
}

// lengthTrust is the share of a difference in length that is put down to the tempo.
const lengthTrust = 0.8

// stretchBetween returns the log of the overall stretch that two patterns' lengths suggest.
func stretchBetween(taught, heard *Pattern) float64 {
	return lengthTrust * chain.LogStretch(len(taught.times), len(heard.times))
}

// coincide returns the share of events, from 0 to 1, that coincide on the best chain near an overall stretch.
func (c *column) coincide(a *chain.Aligner, heard currents, stretch float64) float64 {
	votes := a.Reset(chain.Events, c.stiffness(), stretch, c.cells.Len(), len(heard.times))
	c.cells.Mix(votes, heard.Rows, heard.Stride)
	return a.Best(chain.Edges{}, chain.Edges{})
}

// stiffness is how firmly an example holds to one tempo. The fewer its events, the
// more of the word lies in their spacing, and on a single channel all of it does.
func (c *column) stiffness() float32 {
	events := float32(c.events)
	return 0.2 + 4/(1+events) + float32(c.crowding*c.crowding)*min(events/2, 6)
}

// chanceCoincidence estimates the coincidence that owes nothing to timing. It grows
// as events crowd onto few channels, and as a chain has fewer of them to satisfy.
func (c *column) chanceCoincidence(heard currents) float64 {
	totals := make([]float32, heard.source.Channels)
	for _, frame := range heard.peaks {
		for _, p := range frame {
			totals[p.channel] += p.strength * heard.scale
		}
	}
	var shared float64
	for j := range c.cells.Len() {
		for _, cell := range c.cells.Taps(j) {
			shared += float64(cell.Weight * totals[cell.Row])
		}
	}
	return 0.6*shared/float64(len(heard.times)) + 1.05/math.Sqrt(float64(c.events)) + 0.04*c.crowding*c.crowding
}

// crowdingOf returns the chance that two different events share a channel.
func crowdingOf(events []features.Event) float64 {
	counts := map[int]int{}
	pairs := 0
	for _, e := range events {
		pairs += counts[e.Channel]
		counts[e.Channel]++
	}
	return float64(pairs) / float64(max(1, len(events)*(len(events)-1)/2))
}

package words

import (
	"math"

	"github.com/engram/engram/internal/engine/features"
	"github.com/engram/engram/internal/engine/simd"
)

// blur is how much an event counts at each distance, in frames, from where it is expected.
var blur = [...]float32{1, 0.80, 0.41, 0.14, 0.03}

// column is an example as the coincidence detector holds it: for each of its
// frames, a cell for each event, which taps that event's channel.
type column struct {
	cells simd.Mixer
	norm  float32
}

func newColumn(peaks [][]features.Peak) *column {
	c := &column{norm: normOf(peaks)}
	for _, frame := range peaks {
		for _, p := range frame {
			c.cells.Add(simd.Tap{Row: p.Channel, Weight: p.Strength / c.norm})
		}
		c.cells.EndRow()
	}
	return c
}

// normOf returns the root of the coincidence of some events with themselves.
func normOf(peaks [][]features.Peak) float32 {
	var energy float32
	for t, frame := range peaks {
		for s := max(0, t-len(blur)+1); s < min(len(peaks), t+len(blur)); s++ {
			for _, p := range frame {
				for _, q := range peaks[s] {
					if p.Channel == q.Channel {
						energy += p.Strength * q.Strength * blur[max(s-t, t-s)]
					}
				}
			}
		}
	}
	return float32(math.Sqrt(float64(energy))) + 1e-9
}

// currents are heard events as the columns tap them: a row for each channel,
// with a bump round each event.
type currents struct {
	simd.Rows
	frames int
}

func newCurrents(peaks [][]features.Peak, channels int) *currents {
	width, norm := simd.Padded(len(peaks)+overhang), normOf(peaks)
	c := &currents{simd.Rows{Data: make([]float32, channels*width), Stride: width}, len(peaks)}
	for t, frame := range peaks {
		for _, p := range frame {
			row := c.Row(int(p.Channel))
			for s := max(0, t-len(blur)+1); s < min(width, t+len(blur)); s++ {
				row[s] += p.Strength / norm * blur[max(s-t, t-s)]
			}
		}
	}
	return c
}

package coincidence

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/chain"
	"github.com/engram/engram/internal/engine/recogniser/features"
)

const (
	// plainGap is the gap between events, in frames, beyond which time is compressed.
	plainGap = 20
	// widestGap is the most frames that any gap takes once it is compressed.
	widestGap = 80
)

// peak is an event within a frame.
type peak struct {
	channel  int32
	strength float32
}

// grid sets events on frames of twice the resolution. Long gaps shrink, and a long run of events gets
// coarser frames, so the cost of a comparison does not follow the time span.
type grid struct {
	peaks [][]peak  // the events of each frame
	times []float64 // and its time
}

// newGrid takes events in order of time.
func newGrid(events []features.Event, resolution float64) grid {
	if len(events) == 0 {
		return grid{}
	}
	places := make([]float64, len(events))
	strongest := events[0].Strength
	for i := 1; i < len(events); i++ {
		places[i] = places[i-1] + compressGap((events[i].Time-events[i-1].Time)/(2*resolution))
		strongest = max(strongest, events[i].Strength)
	}
	scale := min(1, (chain.MaxFrames-1)/places[len(places)-1])
	g := grid{times: []float64{events[0].Time}, peaks: make([][]peak, 1)}
	for i, e := range events {
		frame := int(places[i]*scale + 0.5)
		for len(g.times) <= frame {
			last := g.times[len(g.times)-1]
			g.times = append(g.times, last+(e.Time-last)/float64(frame+1-len(g.times)))
			g.peaks = append(g.peaks, nil)
		}
		p := peak{channel: int32(e.Channel), strength: float32(e.Strength / strongest)}
		g.peaks[frame] = append(g.peaks[frame], p)
	}
	return g
}

func compressGap(gap float64) float64 {
	if gap <= plainGap {
		return gap
	}
	return min(plainGap*(1+math.Log(gap/plainGap)), widestGap)
}

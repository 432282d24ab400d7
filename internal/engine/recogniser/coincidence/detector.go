package coincidence

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

const (
	// tempos is how many tempos are tried for each example, an eighth of an octave apart.
	tempos = 19
	// binsPerWord is how many bins an example spans at the taught tempo, unless the resolution is coarser.
	binsPerWord = 32
	// mostCells bounds a detector's cells, and so the votes that one event casts.
	mostCells = 2_048
	// mostDetectors bounds a word's detectors. A meeting is still judged against all its examples.
	mostDetectors = 16
)

// stretches are ratios of heard to taught length, from 0.46 to 2.18.
var stretches = func() (all [tempos]float64) {
	for i := range all {
		all[i] = math.Exp2(float64(i-tempos/2) / 8)
	}
	return all
}()

// cell is a taught event.
type cell struct {
	remaining float64 // seconds from it to the example's end, over which its current decays
	share     float32 // of the example's whole strength
}

// detector is an example as a stream listens for it.
type detector struct {
	cells      map[int][]cell // by channel
	events     int
	duration   float64
	longestGap float64                  // between two of its events
	width      float64                  // of a bin of meeting times, in seconds
	due        [binsPerWord + 1]float32 // due[n] is the share of the example that precedes its last n bins
}

// detectors returns those of the first few examples of each word.
func (m *Model) detectors() (detectors []*detector) {
	taken := map[string]int{}
	for _, e := range m.examples {
		if e.word != "" && taken[e.word] < mostDetectors {
			taken[e.word]++
			detectors = append(detectors, e.detector())
		}
	}
	return detectors
}

func newDetector(events []features.Event, resolution float64) *detector {
	end := events[len(events)-1].Time
	d := &detector{cells: map[int][]cell{}, events: len(events), duration: end - events[0].Time}
	d.width = max(d.duration/binsPerWord, 1.5*resolution)
	for i := 1; i < len(events); i++ {
		d.longestGap = max(d.longestGap, events[i].Time-events[i-1].Time)
	}
	var kept []features.Event
	var total float64
	for run := range slices.Chunk(events, (len(events)+mostCells-1)/mostCells) {
		kept = append(kept, run[0])
		total += run[0].Strength
	}
	for _, e := range kept {
		taught := cell{end - e.Time, float32(e.Strength / total)}
		d.cells[e.Channel] = append(d.cells[e.Channel], taught)
		for bins := range min(int(taught.remaining/d.width), binsPerWord) + 1 {
			d.due[bins] += taught.share
		}
	}
	return d
}

// longest returns the seconds that the slowest saying of the example lasts.
func (d *detector) longest() float64 { return d.duration*stretches[tempos-1] + 2*d.width }

// keptEvents returns how many events a stream keeps, so that a saying of the example is whole among strays.
func (d *detector) keptEvents() int { return max(16*min(d.events, mostCells), 2*d.events) }

// expects reports whether an event falls where the example has one, given the
// example's end and stretch.
func (d *detector) expects(e features.Event, end, stretch float64) bool {
	for _, taught := range d.cells[e.Channel] {
		if math.Abs(e.Time+taught.remaining*stretch-end) <= 2*d.width {
			return true
		}
	}
	return false
}

package spotting

import (
	"cmp"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/words"
)

const (
	tempos      = 19    // tried for each example, an eighth of an octave apart
	binsPerWord = 32    // at the taught tempo, unless the resolution is coarser
	mostCells   = 2_048 // of a column, which bounds the votes that one event casts
	mostColumns = 16    // of a word; the judge hears all its examples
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

// column is an example of an events recogniser.
type column struct {
	cells    map[int][]cell // by channel
	events   int
	duration float64
	width    float64                  // of a bin of meeting times, in seconds
	due      [binsPerWord + 1]float32 // the share of the example that precedes its last so many bins
}

func learnColumns(v *words.Vocabulary) (columns []*column) {
	resolution := cmp.Or(v.Settings().Resolution, words.DefaultResolution)
	taken := map[string]int{}
	for e := range v.Examples() {
		if e.Word != "" && !e.Utterance.Empty() && taken[e.Word] < mostColumns {
			taken[e.Word]++
			columns = append(columns, newColumn(e.Utterance.Events(), resolution))
		}
	}
	return columns
}

func newColumn(events []features.Event, resolution float64) *column {
	end := events[len(events)-1].Time
	c := &column{cells: map[int][]cell{}, events: len(events), duration: end - events[0].Time}
	c.width = max(c.duration/binsPerWord, 1.5*resolution)
	var kept []features.Event
	var total float64
	for run := range slices.Chunk(events, (len(events)+mostCells-1)/mostCells) {
		kept, total = append(kept, run[0]), total+run[0].Strength
	}
	for _, e := range kept {
		taught := cell{end - e.Time, float32(e.Strength / total)}
		c.cells[e.Channel] = append(c.cells[e.Channel], taught)
		for bins := range min(int(taught.remaining/c.width), binsPerWord) + 1 {
			c.due[bins] += taught.share
		}
	}
	return c
}

// longest returns the seconds that the slowest saying of the example lasts.
func (c *column) longest() float64 { return c.duration*stretches[tempos-1] + 2*c.width }

// expects reports whether an event falls where the example has one, if that
// ends at a time and is stretched so much.
func (c *column) expects(e features.Event, end, stretch float64) bool {
	for _, taught := range c.cells[e.Channel] {
		if math.Abs(e.Time+taught.remaining*stretch-end) <= 2*c.width {
			return true
		}
	}
	return false
}

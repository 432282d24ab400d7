package spiking

import (
	"math/bits"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

// An episode is a stretch of time throughout which some current flows into a
// column. Between episodes the column is at rest and need not be simulated, so
// the cost follows the number of events and not the time that they span.
type episode struct {
	start    float64 // of step 0, in the caller's seconds
	steps    int
	triggers []trigger // in order of time
}

// trigger is an event that restarts a row's current.
type trigger struct {
	step, row int
	time      float64 // in the caller's seconds
}

// episodes cuts events, which are in order of time, into the episodes in which
// at least a quarter of the column's rows take part. No other could excite gamma.
func (c *column) episodes(events []features.Event) []episode {
	var (
		all       []episode
		open      episode
		triggered uint64 // a bit for each row triggered in open
	)
	finish := func() {
		if 4*bits.OnesCount64(triggered) >= len(c.rows) {
			all = append(all, open)
			open.triggers = nil
		}
	}
	for _, e := range events {
		row, ok := c.rowOf(e.Channel)
		if !ok {
			continue
		}
		at := (e.Time - open.start) / (c.tick * stepTime)
		if triggered == 0 || at >= float64(open.steps) {
			finish()
			open = episode{start: e.Time, triggers: open.triggers[:0]}
			triggered = 0
			at = 0
		}
		step := int(at + 0.5)
		open.triggers = append(open.triggers, trigger{step: step, row: row, time: e.Time})
		open.steps = max(open.steps, step+int(decayTime(c.rows[row].rate)/stepTime))
		triggered |= 1 << row
	}
	finish()
	return all
}

// mostSteps bounds the steps in all of the column's episodes.
func (c *column) mostSteps(events []features.Event) float64 {
	busy := slowestDecay
	for i := 1; i < len(events); i++ {
		busy += min((events[i].Time-events[i-1].Time)/c.tick, slowestDecay)
	}
	return busy / stepTime
}

// timeOf returns the time of one of the episode's steps in the caller's seconds.
func (c *column) timeOf(ep *episode, step int) float64 {
	return ep.start + float64(step)*stepTime*c.tick
}

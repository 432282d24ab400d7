package spiking

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/simd"
)

// The size of the network.
const (
	Rows       = simd.NeuronCount // the most event channels that a column listens to
	MinRows    = 14               // fewer cells would fall into step by chance
	DecayRates = 20               // currents that an event starts in area A
)

// Area A, in milliseconds on a column's clock. A current falls from 1 to 0 in
// a straight line.
const (
	fastestDecay = 300.0
	slowestDecay = 1100.0
	standardSpan = 420.0 // from an example's first event to its last
)

// shortestSpan, in seconds, is what the events of an example must last.
const shortestSpan = 1e-9

// decayTime returns how long the current with the given rate lasts. Rate 0 is the fastest.
func decayTime(rate int) float64 {
	return fastestDecay + (slowestDecay-fastestDecay)*float64(rate)/(DecayRates-1)
}

// A column is the part of area W that has learnt one example. It is immutable.
type column struct {
	word, example string

	rows []row   // by channel
	tick float64 // seconds in a millisecond of the column's clock
}

// row is an alpha cell, with its beta partner.
type row struct {
	channel int
	rate    int     // which of the channel's currents drives it
	taught  float64 // the time of the example's event, from its first, on the column's clock
}

// newColumn learns an example by Wills's rule. It returns nil if the events
// are on fewer than MinRows channels or are all at one time.
//
// An event restarts its channel's currents, so a channel's last event is the
// one that is learnt. Of more than Rows channels, the strongest are kept.
func newColumn(word, example string, events []features.Event) *column {
	kept := lastOfStrongestChannels(events)
	if len(kept) < MinRows {
		return nil
	}
	first, last := slices.MinFunc(kept, byTime).Time, slices.MaxFunc(kept, byTime).Time
	c := &column{word: word, example: example, tick: (last - first) / standardSpan}
	if last-first < shortestSpan {
		return nil
	}
	c.rows = make([]row, len(kept))
	for i, e := range kept {
		taught := (e.Time - first) / c.tick
		c.rows[i] = row{channel: e.Channel, rate: chooseRate(taught), taught: taught}
	}
	return c
}

// chooseRate returns the rate whose current, started at the given time, is
// nearest to the coincidence current at the coincidence time.
func chooseRate(start float64) int {
	// The slowest current from the first event meets the fastest from the last.
	coincidenceTime := standardSpan * slowestDecay / (slowestDecay - fastestDecay)
	coincidenceCurrent := 1 - coincidenceTime/slowestDecay
	miss := func(rate int) float64 {
		return math.Abs(1 - (coincidenceTime-start)/decayTime(rate) - coincidenceCurrent)
	}
	best := 0
	for rate := range DecayRates {
		if miss(rate) < miss(best) {
			best = rate
		}
	}
	return best
}

// lastOfStrongestChannels returns at most Rows events, in order of channel.
func lastOfStrongestChannels(events []features.Event) []features.Event {
	last := map[int]features.Event{}
	for _, e := range events {
		if seen, ok := last[e.Channel]; !ok || cmp.Or(byTime(e, seen), cmp.Compare(e.Strength, seen.Strength)) > 0 {
			last[e.Channel] = e
		}
	}
	kept := slices.SortedFunc(maps.Values(last), func(a, b features.Event) int {
		return cmp.Or(cmp.Compare(b.Strength, a.Strength), byChannel(a, b))
	})
	kept = kept[:min(len(kept), Rows)]
	slices.SortFunc(kept, byChannel)
	return kept
}

// rowOf returns the index of the row that listens to a channel.
func (c *column) rowOf(channel int) (int, bool) {
	return slices.BinarySearchFunc(c.rows, channel, func(r row, channel int) int { return r.channel - channel })
}

func byTime(a, b features.Event) int    { return cmp.Compare(a.Time, b.Time) }
func byChannel(a, b features.Event) int { return cmp.Compare(a.Channel, b.Channel) }

package sensors

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

// invent returns a set of new words. Each call of word gives a way to say one.
func invent(s Sensor, words, takes int, word func() (say func() Take)) Set {
	set := Set{Sensor: s}
	for i := range words {
		say := word()
		for range takes {
			take := say()
			take.Word = strconv.Itoa(i)
			set.add(take)
		}
	}
	return set
}

// Knocks says what rhythms on one channel are like.
type Knocks struct {
	Count             int
	Shortest, Longest float64 // gap, in seconds
	Jitter            float64 // in seconds
}

// Set returns random rhythms, each knocked at 0.7 to 1.5 times its length.
func (k Knocks) Set(random *rand.Rand, words, takes int) Set {
	return invent(Sensor{Channels: 1}, words, takes, func() func() Take { return k.knocker(random, k.times(random)) })
}

// Near returns a random rhythm, and as another word the same without one of its inner knocks.
func (k Knocks) Near(random *rand.Rand, takes int) Set {
	times := k.times(random)
	return invent(Sensor{Channels: 1}, 2, takes, func() func() Take {
		knock := k.knocker(random, slices.Clone(times))
		lost := 1 + random.IntN(len(times)-2)
		times = slices.Delete(times, lost, lost+1)
		return knock
	})
}

func (k Knocks) times(random *rand.Rand) []float64 {
	times := make([]float64, k.Count)
	for i := 1; i < len(times); i++ {
		times[i] = times[i-1] + between(random, k.Shortest, k.Longest)
	}
	return times
}

func (k Knocks) knocker(random *rand.Rand, times []float64) func() Take {
	return func() (take Take) {
		stretch := between(random, 0.7, 1.5)
		for _, time := range times {
			knock := features.Event{Time: stretch*time + k.Jitter*random.NormFloat64(), Strength: 1}
			take.Events = append(take.Events, knock)
		}
		return take
	}
}

// Patterns says what words of random events are like. Times are in lengths of a word, which is a second.
type Patterns struct {
	Channels, Events int
	Jitter           float64
	Lost             float64 // the chance that an event is missing
	Strays           float64 // events that are no part of the word, as a share of those that are
}

// Set returns random words, each said at 0.5 to 2 times its length.
func (p Patterns) Set(random *rand.Rand, words, takes int) Set {
	draw := func() features.Event {
		return features.Event{Channel: random.IntN(p.Channels), Time: random.Float64(), Strength: 1}
	}
	return invent(Sensor{Channels: p.Channels}, words, takes, func() func() Take {
		var events []features.Event
		for range p.Events {
			events = append(events, draw())
		}
		return func() (take Take) {
			for i, e := range events {
				if i == 0 || random.Float64() >= p.Lost {
					take.Events = append(take.Events, e)
				}
				if random.Float64() < p.Strays {
					take.Events = append(take.Events, draw())
				}
			}
			stretch := math.Exp2(min(max(0.4*random.NormFloat64(), -1), 1))
			for i, e := range take.Events {
				take.Events[i].Time = stretch*e.Time + p.Jitter*random.NormFloat64()
			}
			return take
		}
	})
}

// Movements says what invented gestures are like. Sizes are shares of a gesture's own.
type Movements struct {
	Channels int
	Rows     int     // of a gesture at its usual tempo
	Turns    int     // about how often a channel changes direction
	Slop     float64 // how much one take's shape differs from another's
	Noise    float64
	Drift    float64 // how far apart takes start
	Rest     float64 // the most that comes before and after, in lengths of a gesture
}

// Set returns random gestures. Each channel has units and an offset of its own.
func (m Movements) Set(random *rand.Rand, words, takes int) Set {
	units := make([]float64, m.Channels)
	for c := range units {
		units[c] = math.Pow(10, between(random, -2, 3))
	}
	return invent(Sensor{Channels: m.Channels, Rate: 50}, words, takes, func() func() Take {
		shapes := make([]curve, m.Channels)
		for c := range shapes {
			shapes[c] = newCurve(random, m.Turns)
		}
		return func() Take { return m.perform(random, shapes, units) }
	})
}

func (m Movements) perform(random *rand.Rand, shapes []curve, units []float64) (take Take) {
	length := float64(m.Rows) * math.Exp(0.2*random.NormFloat64())
	before, after := m.Rest*random.Float64(), m.Rest*random.Float64()
	size := math.Exp(0.2 * random.NormFloat64())
	warp := newCurve(random, 2)
	for range int(length * (before + 1 + after)) {
		take.Rows = append(take.Rows, make([]float64, m.Channels))
	}
	for c, shape := range shapes {
		slop := newCurve(random, 2*m.Turns)
		offset := 10 + m.Drift*random.NormFloat64()
		for i, row := range take.Rows {
			at := min(max(float64(i)/length-before, 0), 1)
			at += 0.08 * math.Sin(math.Pi*at) * warp.at(at)
			row[c] = units[c] * (offset + size*(shape.at(at)+m.Slop*slop.at(at)) + m.Noise*random.NormFloat64())
		}
	}
	return take
}

// Poses returns words that differ only in the levels that their channels hold, as the signs of a hand do.
func Poses(random *rand.Rand, words, takes int) Set {
	const channels = 8
	return invent(Sensor{Channels: channels, Rate: 30}, words, takes, func() func() Take {
		pose := normals(random, channels)
		return func() (take Take) {
			slop, drift := normals(random, channels), normals(random, channels)
			for i := range 15 + random.IntN(15) {
				row := normals(random, channels)
				for c, noise := range row {
					row[c] = pose[c] + 0.3*slop[c] + 0.01*drift[c]*float64(i) + 0.05*noise
				}
				take.Rows = append(take.Rows, row)
			}
			return take
		}
	})
}

// Shakes returns words that differ only in how fast and how hard each channel swings, as walking and running do.
func Shakes(random *rand.Rand, words, takes int) Set {
	const channels, rows = 3, 150
	return invent(Sensor{Channels: channels, Rate: 30}, words, takes, func() func() Take {
		pace, force := 0.2*math.Exp(2*random.Float64()), math.Exp(3*random.Float64())
		sizes, lags := normals(random, channels), normals(random, channels)
		return func() (take Take) {
			pace, force := pace*math.Exp(0.1*random.NormFloat64()), force*math.Exp(0.15*random.NormFloat64())
			phase := 2 * math.Pi * random.Float64()
			for i := range rows {
				row := normals(random, channels)
				for c, noise := range row {
					row[c] = force * (math.Exp(sizes[c]/2)*math.Sin(pace*float64(i)+phase+lags[c]) + 0.4*noise)
				}
				take.Rows = append(take.Rows, row)
			}
			return take
		}
	})
}

func normals(random *rand.Rand, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
}

// curve is the weights of some cosines from 0 to 1. It starts and ends at rest.
type curve []float64

func newCurve(random *rand.Rand, turns int) curve {
	c := make(curve, turns+1)
	for k := range c {
		c[k] = random.NormFloat64() / math.Sqrt(float64(k+1))
	}
	return c
}

func (c curve) at(x float64) (y float64) {
	for k, weight := range c {
		y += weight * math.Cos(math.Pi*float64(k+1)*x)
	}
	return y
}

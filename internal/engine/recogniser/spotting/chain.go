package spotting

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/phones"
)

// What a chain pays for each departure from the taught tempo.
const (
	hurryCost  = 0.25 // two states in one step
	lingerCost = 0.03 // one state over two steps
	pauseCost  = 0.2  // a quiet step that no state takes
	strayCost  = 0.4  // a loud one
	pauseLevel = 22   // decibels below the peak at which a step is quiet

	misfitCost = 0.5 // times the square of what a similarity lacks
	blandCost  = 0.3 // times a step's similarity to its closest state
)

// longestWait, in steps, keeps a long phrase from joining the halves of two utterances.
const longestWait = 20

const impossible = -math.MaxFloat32 / 4

// move is how a chain came to a state.
type move uint8

const (
	advance move = iota
	linger
	hurry
	wait
)

// link is the best chain that ends in some state at some step.
type link struct {
	total  float32
	start  int // the step at which it entered the first state
	waited int // steps since a state last took one
}

// chain follows, step by step, the best way through a run of states from any
// start. Each state counts once, so totals of any tempo are comparable.
type chain struct {
	states           []phones.Vector
	steps            int
	now, last, older []link    // entry j has passed j states
	fits, lastFits   []float32 // of the step to each state
	moves            []move    // of the latest step
}

func newChain(states []phones.Vector) *chain {
	n := len(states)
	links, fits := make([]link, 3*(n+1)), make([]float32, 2*n)
	for i := range links {
		links[i].total = impossible
	}
	links[0] = link{}
	return &chain{
		states: states, now: links[:n+1], last: links[n+1:][:n+1], older: links[2*(n+1):],
		fits: fits[:n], lastFits: fits[n:], moves: make([]move, n),
	}
}

// whole returns the best chain through all the states that ends at the latest step.
func (c *chain) whole() link { return c.now[len(c.states)] }

func (c *chain) push(step *phones.Step) {
	c.measure(&step.Vector)
	c.now, c.last, c.older = c.older, c.now, c.last
	c.steps++
	c.now[0] = link{start: c.steps}
	waitCost := pauseCost + (strayCost-pauseCost)*min(max(1+step.Level/pauseLevel, 0), 1)
	for j, fit := range c.fits {
		best, how := link{total: c.last[j].total + fit, start: c.last[j].start}, advance
		if total := c.older[j].total + (fit+c.lastFits[j])/2 - lingerCost; total > best.total {
			best, how = link{total: total, start: c.older[j].start}, linger
		}
		if j > 0 {
			if total := c.last[j-1].total + c.fits[j-1] + fit - hurryCost; total > best.total {
				best, how = link{total: total, start: c.last[j-1].start}, hurry
			}
		}
		if l := c.last[j+1]; l.total-waitCost > best.total && l.waited < longestWait && j < len(c.fits)-1 {
			best, how = link{l.total - waitCost, l.start, l.waited + 1}, wait
		}
		c.now[j+1], c.moves[j] = best, how
	}
}

// measure sets the fits of a step. A word must fit all the way through, so a
// bad fit costs more than a good one gains; and a step counts for less if it
// would have fitted some other state as well.
func (c *chain) measure(v *phones.Vector) {
	c.fits, c.lastFits = c.lastFits, c.fits
	var closest float32 = impossible
	for j := range c.states {
		fit := fitOf(c.states[j].Dot(v))
		c.fits[j] = fit
		if fit > closest {
			closest = fit
		}
	}
	for j := range c.fits {
		c.fits[j] -= blandCost * closest
	}
}

func fitOf(similarity float32) float32 {
	return similarity - misfitCost*(1-similarity)*(1-similarity)
}

// place is the first and the last step that a state took, which are at most one apart.
type place struct{ first, last int }

// align returns the mean fit of the best chain through states anywhere in
// steps, and each state's place. There are none if the steps are too few.
func align(states []phones.Vector, steps []phones.Step) (fit float32, places []place) {
	c, moves := newChain(states), make([]move, 0, len(states)*len(steps))
	var best float32 = impossible / 2
	t := -1
	for i := range steps {
		c.push(&steps[i])
		moves = append(moves, c.moves...)
		if total := c.whole().total; total > best {
			best, t = total, i
		}
	}
	if t < 0 {
		return -1, nil
	}
	places = make([]place, len(states))
	for j := len(states) - 1; j >= 0; t-- {
		switch moves[t*len(states)+j] {
		case advance:
			places[j] = place{t, t}
			j--
		case linger:
			places[j] = place{t - 1, t}
			j, t = j-1, t-1
		case hurry:
			places[j], places[j-1] = place{t, t}, place{t, t}
			j -= 2
		case wait:
		}
	}
	return best / float32(len(states)), places
}

// gather returns what was heard at each place.
func gather(steps []phones.Step, places []place) []phones.Vector {
	heard := make([]phones.Vector, len(places))
	for j, p := range places {
		heard[j].Add(&steps[p.first].Vector, 0.5)
		heard[j].Add(&steps[p.last].Vector, 0.5)
	}
	return heard
}

package bank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/population"
)

// shortlistCodes is twice the largest sample, so that deletions seldom use a shortlist up.
const shortlistCodes = 512

// ticket enters a code in the lottery for the sample, which takes the lowest
// numbers. A number is a fixed hash of the id, so the sample depends on the
// stored codes alone, and few writes change it.
type ticket struct {
	number   uint64
	segment  *segment
	position int
}

func (s *segment) ticket(position int) ticket {
	return ticket{number: xxhash.Sum64(s.ids.at(position)), segment: s, position: position}
}

func compareTickets(a, b ticket) int {
	if a.number != b.number {
		return cmp.Compare(a.number, b.number)
	}
	return strings.Compare(a.segment.ids.text(a.position), b.segment.ids.text(b.position))
}

// lottery keeps the lowest of the tickets that it is offered.
type lottery struct {
	size    int
	highest uint64 // of the numbers that could still be drawn
	tickets []ticket
}

func newLottery(size int) *lottery { return &lottery{size: size, highest: math.MaxUint64} }

func (l *lottery) offer(t ticket) {
	if t.number > l.highest {
		return
	}
	l.tickets = append(l.tickets, t)
	if len(l.tickets) == 2*l.size {
		l.lowest()
	}
}

// lowest returns the tickets drawn so far, in order.
func (l *lottery) lowest() []ticket {
	slices.SortFunc(l.tickets, compareTickets)
	if len(l.tickets) >= l.size {
		l.tickets = l.tickets[:l.size]
		l.highest = l.tickets[l.size-1].number
	}
	return l.tickets
}

// newShortlist returns the positions with a segment's lowest tickets, in order.
func newShortlist(s *segment) []uint32 {
	l := newLottery(shortlistCodes)
	for position := range s.count {
		l.offer(s.ticket(position))
	}
	shortlist := make([]uint32, len(l.lowest()))
	for i, t := range l.tickets {
		shortlist[i] = uint32(t.position)
	}
	return shortlist
}

// enter offers at least those of the part's live codes that could be drawn.
func (p *part) enter(l *lottery) {
	offered := 0
	for _, position := range p.shortlist {
		t := p.ticket(int(position))
		if t.number > l.highest || offered == l.size {
			return
		}
		if p.has(t.position) {
			l.offer(t)
			offered++
		}
	}
	if len(p.shortlist) == p.count {
		return
	}
	last := p.ticket(int(p.shortlist[len(p.shortlist)-1]))
	for position := range p.count {
		if t := p.ticket(position); p.has(position) && compareTickets(t, last) > 0 {
			l.offer(t)
		}
	}
}

// place names a code's copy in one segment, without keeping that alive.
type place struct {
	segment  uint64
	position int
}

// segmentSerials numbers the segments.
var segmentSerials atomic.Uint64

// fittedPopulation is the model of one sample, which is fitted when first needed.
type fittedPopulation struct {
	sample []place
	once   sync.Once
	model  *population.Model
}

// Population returns the model of strangers to the codes, or nil if they look
// like fair coins. It ignores [Snapshot.Where]: what a stranger looks like is
// best learnt from all the codes. The first call after a write that changed
// the sample takes about a millisecond.
func (s *Snapshot) Population() *population.Model {
	whole := s.Whole()
	whole.fitOnce.Do(whole.fitPopulation)
	return whole.population
}

func (s *Snapshot) sample() []ticket {
	l := newLottery(population.SampleSize(s.shape))
	for i := range s.parts {
		s.parts[i].enter(l)
		l.lowest()
	}
	return l.tickets
}

func (s *Snapshot) fitPopulation() {
	sample := s.sample()
	fitted := &fittedPopulation{sample: make([]place, len(sample))}
	for i, t := range sample {
		fitted.sample[i] = place{t.segment.serial, t.position}
	}
	if last := s.shared.population.Load(); last != nil && slices.Equal(last.sample, fitted.sample) {
		fitted = last
	}
	s.shared.population.Store(fitted)
	fitted.once.Do(func() {
		codes := make([]pattern.Probe, len(sample))
		for i, t := range sample {
			codes[i] = t.segment.code(t.position).Probe()
		}
		fitted.model = population.Fit(s.shape, codes)
	})
	s.population = fitted.model
}

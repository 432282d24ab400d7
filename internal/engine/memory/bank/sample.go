package bank

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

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
	segment  *Segment
	position int
}

func (s *Segment) ticket(position int) ticket {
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
	highest uint64   // of the numbers that could still be drawn
	tickets []ticket // in order
}

func newLottery(size int) *lottery { return &lottery{size: size, highest: math.MaxUint64} }

func (l *lottery) offer(t ticket) {
	if t.number > l.highest {
		return
	}
	rank := len(l.tickets)
	if rank > 0 && compareTickets(t, l.tickets[rank-1]) < 0 { // a shortlist comes in order
		rank, _ = slices.BinarySearchFunc(l.tickets, t, compareTickets)
	}
	l.tickets = slices.Insert(l.tickets, rank, t)
	if len(l.tickets) >= l.size {
		l.tickets = l.tickets[:l.size]
		l.highest = l.tickets[l.size-1].number
	}
}

// newShortlist returns the positions with a segment's lowest tickets, in order.
func newShortlist(s *Segment) []uint32 {
	l := newLottery(shortlistCodes)
	for position := range s.count {
		l.offer(s.ticket(position))
	}
	shortlist := make([]uint32, len(l.tickets))
	for i, t := range l.tickets {
		shortlist[i] = uint32(t.position)
	}
	return shortlist
}

// enter offers at least those of the part's live codes that could be drawn.
func (p *Part) enter(l *lottery) {
	offered := 0
	for _, position := range p.shortlist {
		t := p.ticket(int(position))
		if t.number > l.highest || offered == l.size {
			return
		}
		if p.Has(t.position) {
			l.offer(t)
			offered++
		}
	}
	if len(p.shortlist) == p.count {
		return
	}
	last := p.ticket(int(p.shortlist[len(p.shortlist)-1]))
	for position := range p.count {
		if t := p.ticket(position); p.Has(position) && compareTickets(t, last) > 0 {
			l.offer(t)
		}
	}
}

// place names a code's copy in one segment, without keeping that alive.
type place struct {
	segment  uint64
	position int
}

func (t ticket) place() place { return place{t.segment.serial, t.position} }

func (t ticket) code() Code { return t.segment.Code(t.position) }

// segmentSerials numbers the segments.
var segmentSerials atomic.Uint64

// fittedPopulation is the model of one sample, which is fitted when first needed.
type fittedPopulation struct {
	sample []member
	fit    func() fit
}

// member is what is remembered of a ticket.
type member struct {
	number uint64
	place  place
}

// fit is a model, and a digest of each pattern that it was fitted to.
type fit struct {
	model   *population.Model
	digests []uint64
}

var digestSeed = maphash.MakeSeed()

func digestOf(c Code) uint64 {
	if c.Values != nil {
		return maphash.Bytes(digestSeed, bytesOf(c.Values))
	}
	return maphash.Bytes(digestSeed, bytesOf(c.Bits))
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
	}
	return l.tickets
}

func (s *Snapshot) fitPopulation() {
	sample := s.sample()
	fitted := &fittedPopulation{sample: make([]member, len(sample))}
	for i, t := range sample {
		fitted.sample[i] = member{t.number, t.place()}
	}
	if last := s.shared.population.Load(); last != nil && last.hasPatternsOf(sample) {
		fitted.fit = last.fit
	} else {
		fitted.fit = sync.OnceValue(func() fit { return fitTo(s.shape, sample) })
	}
	s.shared.population.Store(fitted)
	s.population = fitted.fit().model
}

// hasPatternsOf reports whether a sample has the same patterns. Merges and
// changes of metadata move codes, so one in a new place is read and compared.
func (f *fittedPopulation) hasPatternsOf(sample []ticket) bool {
	if !slices.EqualFunc(f.sample, sample, func(m member, t ticket) bool { return m.number == t.number }) {
		return false
	}
	for i, t := range sample {
		if f.sample[i].place != t.place() && f.fit().digests[i] != digestOf(t.code()) {
			return false
		}
	}
	return true
}

func fitTo(shape pattern.Shape, sample []ticket) fit {
	codes := make([]pattern.Probe, len(sample))
	digests := make([]uint64, len(sample))
	for i, t := range sample {
		code := t.code()
		codes[i] = code.Probe()
		digests[i] = digestOf(code)
	}
	return fit{model: population.Fit(shape, codes), digests: digests}
}

func bytesOf[T uint64 | float64](words []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

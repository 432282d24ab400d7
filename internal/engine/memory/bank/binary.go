package bank

import (
	"math/bits"
	"runtime"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// binaryMatcher seeks one probe among binary codes.
type binaryMatcher struct {
	ranking
	bitScorer
	length   int
	distance sum

	// For a weighted probe, rounded is the cost with each weight rounded to a
	// multiple of 2^shift, and in that unit. The true cost lies between under
	// less and over more.
	rounded     sum
	shift       int
	under, over int64
}

func (m *binaryMatcher) start(w *workspace, probe pattern.Probe, q Query, length int) {
	m.ranking.reset(q, length)
	m.bitScorer.reset(probe, length)
	m.length = length
	if m.known == nil {
		m.distance.setDistance(m.signs, length)
	} else {
		m.distance.reset()
		m.distance.addMismatches(0, m.known, m.signs, length)
	}
	if len(m.weights) > 0 {
		m.round(w)
	}
}

// round splits the rounded weights into their binary digits.
func (m *binaryMatcher) round(w *workspace) {
	const maxDepth = 30
	// The unit follows the typical weight, which a few huge ones do not move.
	// The errors add up as N and the costs spread as √N, so long codes need more digits.
	var digits, count int
	for _, weight := range m.weights {
		digits += bits.Len64(uint64(weight))
		count += int(min(weight, 1))
	}
	m.shift = max(digits/count-bits.Len(uint(m.length))/2, bits.Len64(uint64(m.total))-maxDepth)

	words := pattern.Words(m.length)
	w.rows = resize(w.rows, (maxDepth+1)*words)
	clear(w.rows)
	m.under = 0
	m.over = 0
	var levels int64
	for t, weight := range m.weights {
		units := (weight + 1<<(m.shift-1)) >> m.shift
		lost := weight - units<<m.shift
		m.under += max(0, -lost)
		m.over += max(0, lost)
		levels |= units
		for ; units != 0; units &= units - 1 {
			pattern.Bits(w.rows[bits.TrailingZeros64(uint64(units))*words:]).Set(t)
		}
	}
	m.rounded.reset()
	for level := range bits.Len64(uint64(levels)) {
		m.rounded.addMismatches(level, record(w.rows, words, level), m.signs, m.length)
	}
}

func (m *binaryMatcher) scan(w *workspace, p *part, block int, _ []matcher) (taken int) {
	switch {
	case !p.packed || p.sparse && p.rowsWithin(w.budget) != nil:
		m.offerRows(w, p, block, p.live[block])
	case len(m.weights) == 0:
		m.scanPlain(w, p, block)
	default:
		m.scanWeighted(w, p, block)
	}
	return 0
}

// scanPlain has the planes give each code's distance, which is its cost too.
func (m *binaryMatcher) scanPlain(w *workspace, p *part, block int) {
	first := block * p.blockCodes
	limit := min(m.costLimit(m.floor), int64(m.maxDistance))
	if m.full() && m.hits[0].precedes(p.segment, first) {
		limit-- // every code here would lose a tie
	}
	if limit < 0 {
		return
	}
	var next *simd.Planes
	if w.streaming {
		next = &p.planes[block+1].bits
	}
	w.costs.compute(&m.distance, &p.planes[block], next)
	if !w.costs.chooseBest(p.live[block], limit, m.size, 0) {
		return
	}
	for i := range w.costs.chosen.all() {
		distance := w.costs.of(i)
		m.offer(Hit{m.correlation(distance), int(distance), p.segment, first + i})
	}
}

// scanWeighted scores exactly whatever the rounded costs cannot exclude.
func (m *binaryMatcher) scanWeighted(w *workspace, p *part, block int) {
	among := p.live[block]
	if m.maxDistance < m.length {
		w.costs.compute(&m.distance, &p.planes[block], nil)
		if !w.costs.choose(among, int64(m.maxDistance)) {
			return
		}
		w.near = append(w.near[:0], w.costs.chosen...)
		among = w.near
	}
	w.costs.compute(&m.rounded, &p.planes[block], nil)
	limit, slack := (m.costLimit(m.floor)+m.under)>>m.shift, (m.under+m.over)>>m.shift+1
	if w.costs.chooseBest(among, limit, m.size, slack) {
		m.offerRows(w, p, block, w.costs.chosen)
	}
}

// offerRows scores some codes of a block one by one.
func (m *binaryMatcher) offerRows(w *workspace, p *part, block int, codes mask) {
	const worthTransposing = 4 // of the 64 codes in a word
	words, first := pattern.Words(m.length), block*p.blockCodes
	if rows := p.readyRows(); rows != nil {
		if p.sparse {
			fetchRows(rows[first*words:], words, codes)
		}
		for i := range codes.all() {
			m.offerRow(record(rows, words, first+i), p.segment, first+i)
		}
		return
	}
	w.rows = resize(w.rows, 64*words)
	for group, word := range codes {
		many := bits.OnesCount64(word) >= worthTransposing
		if many {
			p.planes[block].rows(w.rows, group)
		}
		for lane := range codes[group : group+1].all() {
			row := record(w.rows, words, lane)
			if !many {
				p.planes[block].row(row, 64*group+lane)
			}
			m.offerRow(row, p.segment, first+64*group+lane)
		}
	}
}

// fetchRows does for scattered rows what fetch does for codes.
func fetchRows(rows []uint64, words int, codes mask) {
	var sum uint64
	for i := range codes.all() {
		sum += rows[i*words]
	}
	runtime.KeepAlive(sum)
}

func (m *binaryMatcher) offerRow(row pattern.Bits, s *segment, position int) {
	correlation, distance := m.score(row)
	m.offer(Hit{correlation, distance, s, position})
}

func (m *binaryMatcher) lookUp(w *workspace, p *part, x *index) bool {
	if m.known != nil {
		return false
	}
	radius := m.maxDistance
	if len(m.weights) == 0 {
		radius = min(radius, int(m.costLimit(m.floor)))
	}
	near, ok := w.lookup.within(x, m.signs, radius)
	for _, position := range near {
		if p.has(int(position)) {
			m.offerRow(x.row(int(position)), p.segment, int(position))
		}
	}
	return ok
}

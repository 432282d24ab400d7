package bank

import (
	"math/bits"
	"runtime"

	"github.com/engram/engram/internal/engine/memory/pattern"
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

// plain reports whether the probe is complete, and its positions weigh the same.
func (m *binaryMatcher) plain() bool { return m.known == nil && len(m.weights) == 0 }

// scan considers the live codes of a strip.
func (m *binaryMatcher) scan(w *workspace, p *part, at strip) {
	switch {
	case !p.packed || p.sparse && p.rowsWithin(w.budget) != nil:
		m.offerRows(w, p, at, at.live(p))
	case len(m.weights) > 0:
		m.scanWeighted(w, p, at)
	case m.limitFrom(p.segment, at.first(p.segment)) >= 0:
		w.costs.compute(&m.distance, p.planesOf(at))
		m.offerNearest(w, p, at)
	}
}

// limitFrom returns the greatest distance that is of use to a probe without
// weights, at a position or after it.
func (m *binaryMatcher) limitFrom(s *segment, first int) int64 {
	limit := min(m.costLimit(m.floor), int64(m.maxDistance))
	if m.losesTies(s, first) {
		limit--
	}
	return limit
}

// offerNearest takes a strip's distances from the workspace's costs.
func (m *binaryMatcher) offerNearest(w *workspace, p *part, at strip) {
	first := at.first(p.segment)
	if !w.costs.chooseBest(at.live(p), m.limitFrom(p.segment, first), m.size, 0) {
		return
	}
	for i := range w.costs.chosen.all() {
		distance := w.costs.of(i)
		m.offer(Hit{m.correlation(distance), int(distance), p.segment, first + i})
	}
}

// scanWeighted scores exactly whatever the rounded costs cannot exclude.
func (m *binaryMatcher) scanWeighted(w *workspace, p *part, at strip) {
	among := at.live(p)
	if m.maxDistance < m.length {
		w.costs.compute(&m.distance, p.planesOf(at))
		if !w.costs.choose(among, int64(m.maxDistance)) {
			return
		}
		w.near = append(w.near[:0], w.costs.chosen...)
		among = w.near
	}
	w.costs.compute(&m.rounded, p.planesOf(at))
	limit := (m.costLimit(m.floor) + m.under) >> m.shift
	slack := (m.under+m.over)>>m.shift + 1
	if w.costs.chooseBest(among, limit, m.size, slack) {
		m.offerRows(w, p, at, w.costs.chosen)
	}
}

// offerRows scores some codes of a strip one by one.
func (m *binaryMatcher) offerRows(w *workspace, p *part, at strip, codes mask) {
	const worthTransposing = 4 // of the 64 codes in a word
	words := pattern.Words(m.length)
	first := at.first(p.segment)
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
	sliced := p.planesOf(at)
	for group, word := range codes {
		many := bits.OnesCount64(word) >= worthTransposing
		if many {
			sliced.rows(w.rows, group)
		}
		for lane := range codes[group : group+1].all() {
			row := record(w.rows, words, lane)
			if !many {
				sliced.row(row, 64*group+lane)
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

// lookUp considers all the live codes of a part through its index. It considers
// none, and reports false, if a scan with so many probes would be quicker.
func (m *binaryMatcher) lookUp(p *part, x *index, probes int) bool {
	if m.known != nil {
		return false
	}
	radius := m.maxDistance
	positions := m.length
	if len(m.weights) == 0 {
		radius = min(radius, int(m.costLimit(m.floor)))
		positions = 2 * len(m.distance.lists) // a skewed probe reads few planes
	}
	l := lookups.Get().(*lookup)
	defer lookups.Put(l)
	near, ok := l.within(x, m.signs, radius, x.scanCost(positions, probes))
	for _, position := range near {
		if p.has(int(position)) {
			m.offerRow(x.row(int(position)), p.segment, int(position))
		}
	}
	return ok
}

// isPlain reports whether a probe is a complete pattern of bits.
func isPlain(probe pattern.Probe) bool { return probe.Known == nil && probe.Values == nil }

package bank

import (
	"cmp"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
)

// doubt is an analogue code that waits to be scored, and the most that it can
// correlate. The floor rises meanwhile, so that most never are.
type doubt struct {
	segment  *segment
	position int
	bound    float64
}

// maxDoubts returns how many may wait in a search for so many hits.
func maxDoubts(hits int) int { return 512 + 4*hits }

// DoubtBytes returns about the most memory that a search for so many hits of so
// many probes holds in analogue codes that it has yet to score.
func (s *Snapshot) DoubtBytes(probes, hits int) int64 {
	if s.shape.Kind != pattern.Analogue {
		return 0
	}
	const perDoubt = 48 // in a list that grows
	atOnce := min(probes, parallel.Cores()*groupProbes(s.shape.Length))
	return int64(atOnce * min(s.count, maxDoubts(hits)) * perDoubt)
}

// assure notes that one more code correlates better than least. Once enough
// codes are sure of some correlation, that is the floor.
func (m *analogueMatcher) assure(least float64) {
	if least <= m.floor {
		return
	}
	enough := m.size
	if m.bestOnly {
		enough = 1
	}
	m.assured = append(m.assured, least)
	if spare := len(m.assured) - enough; spare >= enough/4 {
		slices.Sort(m.assured)
		m.floor = max(m.floor, m.assured[spare])
		m.assured = slices.Delete(m.assured, 0, spare)
	}
}

func (m *analogueMatcher) postpone(d doubt) {
	m.doubts = append(m.doubts, d)
	if most := maxDoubts(m.size); len(m.doubts) == most {
		m.dropDoubts()
		if len(m.doubts) > most/2 {
			m.settleDoubts()
		}
	}
}

// dropDoubts forgets those that the floor has left behind.
func (m *analogueMatcher) dropDoubts() {
	m.doubts = slices.DeleteFunc(m.doubts, func(d doubt) bool { return d.bound < m.floor })
}

// So many codes are brought into the cache together, so that their misses overlap.
const fetchedDoubts = 4

// settleDoubts scores the doubts that still reach the floor, the likeliest first.
func (m *analogueMatcher) settleDoubts() {
	m.dropDoubts()
	slices.SortFunc(m.doubts, func(a, b doubt) int { return cmp.Compare(b.bound, a.bound) })
	for some := range slices.Chunk(m.doubts, fetchedDoubts) {
		if some[0].bound < m.floor {
			break
		}
		for _, d := range some {
			d.segment.values.fetch(d.position)
		}
		for _, d := range some {
			m.offerCode(d.segment, d.position)
		}
	}
	clear(m.doubts)
	m.doubts = m.doubts[:0]
}

package bank

import (
	"slices"

	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// Part is a segment as one snapshot sees it.
type Part struct {
	*Segment
	budget  Budget
	live    []bitset.Set // for each block, the codes that the snapshot has
	present int          // how many those are
	dead    extent       // the codes that writes have replaced or deleted
}

func newParts(segments []*Segment, budget Budget) []Part {
	parts := make([]Part, len(segments))
	for i, s := range segments {
		all := s.newSet()
		all.AddFirst(s.count)
		parts[i] = Part{Segment: s, budget: budget, live: s.splitSet(all), present: s.count}
	}
	return parts
}

// Live returns the codes of a block that the snapshot has. The caller must not change them.
func (p *Part) Live(block int) bitset.Set { return p.live[block] }

// LiveSet returns a new set of the positions of all the codes that the snapshot has.
func (p *Part) LiveSet() bitset.Set { return slices.Concat(p.live...) }

// Present returns how many of the segment's codes the snapshot has.
func (p *Part) Present() int { return p.present }

// newSet returns an empty set of positions, padded as the last block is.
func (s *Segment) newSet() bitset.Set {
	unit := simd.ColumnCodes
	if s.shape.Kind == pattern.Analogue {
		unit = simd.PanelCodes
	}
	return bitset.New(flat.CeilDiv(s.count, unit) * unit)
}

func (s *Segment) splitSet(whole bitset.Set) []bitset.Set {
	return slices.Collect(slices.Chunk(whole, s.blockCodes/64))
}

// Has reports whether the snapshot has the code at a position.
func (p *Part) Has(position int) bool {
	block, i := p.locate(position)
	return p.live[block].Has(i)
}

func (p *Part) liveExtent() extent { return p.extent().minus(p.dead) }

// remove buries a code. It copies what p still shares with before, the part
// that readers see, and nothing more.
func (p *Part) remove(position int, before *Part) {
	block, i := p.locate(position)
	if &p.live[0] == &before.live[0] {
		p.live = slices.Clone(p.live)
	}
	if &p.live[block][0] == &before.live[block][0] {
		p.live[block] = slices.Clone(p.live[block])
	}
	p.live[block].Remove(i)
	p.present--
	p.dead = p.dead.plus(p.extentOf(position))
}

// lookUp returns which of the parts has an id, and at which position. It tries the hint first.
func lookUp(parts []Part, id string, hint int) (which, position int, ok bool) {
	hash := hashID(id)
	for i := range parts {
		if !parts[i].bloom.mayHave(hash) {
			continue
		}
		if hint < parts[i].count && parts[i].ID(hint) == id && parts[i].Has(hint) {
			return i, hint, true
		}
		if position, ok := parts[i].find(id); ok && parts[i].Has(position) {
			return i, position, true
		}
	}
	return 0, 0, false
}

package bank

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// part is a segment as one snapshot sees it.
type part struct {
	*segment
	live   []mask  // for each block, the codes that the snapshot has
	sparse bool    // a filter has left few of the codes
	dead   measure // the codes that writes have replaced or deleted
}

func newParts(segments []*segment) []part {
	parts := make([]part, len(segments))
	for i, s := range segments {
		all := s.newMask()
		all.addFirst(s.count)
		parts[i] = part{segment: s, live: s.splitMask(all)}
	}
	return parts
}

// newMask returns an empty set of positions, padded as the last block is.
func (s *segment) newMask() mask {
	unit := simd.ColumnCodes
	if s.shape.Kind == pattern.Analogue {
		unit = simd.PanelCodes
	}
	return newMask(ceilDiv(s.count, unit) * unit)
}

func (s *segment) splitMask(whole mask) []mask {
	return slices.Collect(slices.Chunk(whole, s.blockCodes/64))
}

func (p *part) has(position int) bool {
	block, i := p.locate(position)
	return p.live[block].has(i)
}

func (p *part) liveMeasure() measure { return p.measure().minus(p.dead) }

// remove buries a code. It copies what p still shares with before, the part
// that readers see, and nothing more.
func (p *part) remove(position int, before *part) {
	block, i := p.locate(position)
	if &p.live[0] == &before.live[0] {
		p.live = slices.Clone(p.live)
	}
	if &p.live[block][0] == &before.live[block][0] {
		p.live[block] = slices.Clone(p.live[block])
	}
	p.live[block].remove(i)
	p.dead = p.dead.plus(p.measureOf(position))
}

// lookUp returns which of the parts has an id, and at which position.
func lookUp(parts []part, id string) (which, position int, ok bool) {
	hash := hashID(id)
	for i := range parts {
		if !parts[i].bloom.mayHave(hash) {
			continue
		}
		if position, ok := parts[i].find(id); ok && parts[i].has(position) {
			return i, position, true
		}
	}
	return 0, 0, false
}

// cursor walks a part's codes in order of id.
type cursor struct {
	part     *part
	position int
	id       string
	group    int      // which 64 codes rows holds
	rows     []uint64 // if the segment keeps none
}

// seek moves to the first code at or after position, if there is one.
func (c *cursor) seek(position int) bool { return c.seekBefore(position, c.part.count) }

func (c *cursor) seekBefore(position, end int) bool {
	for ; position < end; position += 64 - position%64 {
		block, i := c.part.locate(position)
		if later := c.part.live[block][i/64] >> (i % 64); later != 0 {
			position += bits.TrailingZeros64(later)
			if position >= end {
				break
			}
			c.position = position
			c.id = c.part.ids.text(position)
			return true
		}
	}
	return false
}

func (c *cursor) read(code *Code) {
	s := c.part.segment
	s.read(code, c.position, nil)
	if s.keepsRows {
		return
	}
	words := pattern.Words(s.shape.Length)
	if c.rows == nil || c.group != c.position/64 {
		// Codes that were handed out stay valid, so the rows are not reused.
		c.group = c.position / 64
		c.rows = make([]uint64, 64*words)
		block, i := s.locate(c.position)
		s.planes[block].rows(c.rows, i/64)
	}
	code.Bits = record(c.rows, words, c.position%64)
}

// inOrder yields the parts' codes in order of id, leaving out those before
// first. Each lasts until the next.
func inOrder(parts []part, first string) iter.Seq[*Code] {
	byID := func(a, b *cursor) int { return strings.Compare(a.id, b.id) }
	return func(yield func(*Code) bool) {
		var queue []*cursor
		for i := range parts {
			if c := (&cursor{part: &parts[i]}); c.seek(parts[i].rank(first)) {
				queue = append(queue, c)
			}
		}
		slices.SortFunc(queue, byID)
		var code Code
		for len(queue) > 0 {
			head := queue[0]
			head.read(&code)
			if !yield(&code) {
				return
			}
			if !head.seek(head.position + 1) {
				queue = queue[1:]
			} else if len(queue) > 1 && queue[1].id < head.id {
				ahead, _ := slices.BinarySearchFunc(queue[1:], head, byID)
				copy(queue, queue[1:ahead+1])
				queue[ahead] = head
			}
		}
	}
}

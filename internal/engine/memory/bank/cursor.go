package bank

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
)

// cursor walks a part's codes in order of id.
type cursor struct {
	part     *Part
	position int
	id       string
	group    int      // which 64 codes rows holds
	rows     []uint64 // if the segment keeps none
}

// seek moves to the first code at or after position, if there is one.
func (c *cursor) seek(position int) bool {
	for ; position < c.part.count; position += 64 - position%64 {
		block, i := c.part.locate(position)
		if later := c.part.live[block][i/64] >> (i % 64); later != 0 {
			c.position = position + bits.TrailingZeros64(later)
			c.id = c.part.ids.text(c.position)
			return true
		}
	}
	return false
}

func (c *cursor) read(code *Code) {
	s := c.part.Segment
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
		s.planes[block].Rows(c.rows, i/64)
	}
	code.Bits = flat.Row(c.rows, words, c.position%64)
}

// Places yields the segment and the position of each code, in byte order of their ids.
func (s *Snapshot) Places() iter.Seq2[*Segment, int] {
	return func(yield func(*Segment, int) bool) {
		walk(s.parts, "", func(c *cursor) bool { return yield(c.part.Segment, c.position) })
	}
}

// inOrder yields the parts' codes in order of id, leaving out those before
// first. Each lasts until the next.
func inOrder(parts []Part, first string) iter.Seq[*Code] {
	return func(yield func(*Code) bool) {
		var code Code
		walk(parts, first, func(c *cursor) bool {
			c.read(&code)
			return yield(&code)
		})
	}
}

// walk merges the parts' codes from first on, for as long as visit returns true.
func walk(parts []Part, first string, visit func(*cursor) bool) {
	byID := func(a, b *cursor) int { return strings.Compare(a.id, b.id) }
	var queue []*cursor
	for i := range parts {
		if c := (&cursor{part: &parts[i]}); c.seek(parts[i].rank(first)) {
			queue = append(queue, c)
		}
	}
	slices.SortFunc(queue, byID)
	for len(queue) > 0 && visit(queue[0]) {
		head := queue[0]
		if !head.seek(head.position + 1) {
			queue = queue[1:]
		} else if len(queue) > 1 && queue[1].id < head.id {
			ahead, _ := slices.BinarySearchFunc(queue[1:], head, byID)
			copy(queue, queue[1:ahead+1])
			queue[ahead] = head
		}
	}
}

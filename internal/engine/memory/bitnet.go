package memory

import (
	"context"
	"math/bits"
	"slices"

	"github.com/engram/engram/internal/engine/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// bitNet is the classic case, in integers: binary codes and state, a hard
// threshold and synchronous updates.
type bitNet struct {
	filters *bitFilters
	// cut is the part of the diagonal that is taken out: 0 or M.
	cut                     int32
	state, previous, before pattern.Bits
	overlaps                []int32
	steps                   int
}

func newBitNet(f *bitFilters, selfConnections bool, input pattern.Bits) *bitNet {
	words := len(input)
	states := make(pattern.Bits, 3*words)
	n := &bitNet{
		filters: f, overlaps: make([]int32, f.codes),
		state: states[:words], previous: states[words : 2*words], before: states[2*words:],
	}
	if !selfConnections {
		n.cut = int32(f.codes)
	}
	copy(n.state, input)
	return n
}

func (n *bitNet) step(context.Context, float64) (motion, error) {
	total := n.correlate()
	n.state, n.previous, n.before = n.before, n.state, n.previous
	n.steps++

	// With V the overlaps of the codes that are +1 at a position, its input is
	// 2V − total − cut·state. A +1 stays if that is at least 0, and a −1 turns
	// only if it is above 0.
	toStay, toTurn := (total+n.cut-1)>>1, (total-n.cut)>>1
	for w, was := range n.previous {
		stay, turn := simd.Vote(n.filters.strip(w), n.overlaps, toStay, toTurn)
		n.state[w] = was&stay | ^was&turn
	}
	n.state[len(n.state)-1] &= ^uint64(0) << (-n.filters.length & 63)

	switch {
	case slices.Equal(n.state, n.previous):
		return still, nil
	case n.steps > 1 && slices.Equal(n.state, n.before):
		return alternating, nil
	}
	return moving, nil
}

// correlate finds the state's overlaps, and returns their sum.
func (n *bitNet) correlate() (total int32) {
	clear(n.overlaps)
	for w, word := range n.state {
		addDistances(n.overlaps, n.filters.strip(w), word)
	}
	for i, distance := range n.overlaps {
		n.overlaps[i] = int32(n.filters.length) - 2*distance
		total += n.overlaps[i]
	}
	return total
}

func addDistances(dst []int32, strip []uint64, word uint64) {
	for i, other := range strip[:len(dst)] {
		dst[i] += int32(bits.OnesCount64(word ^ other))
	}
}

func (n *bitNet) values() []float64 { return valuesOf(pattern.Probe{Signs: n.state}, n.filters.length) }

func (n *bitNet) spell() *pattern.Spelling { return new(pattern.Spell(n.filters.length, n.state, nil)) }

func (n *bitNet) find(filters) (code, sign int) { return n.filters.findBits(n.state) }

// valuesOf returns a probe as numbers, with 0 where it is unknown.
func valuesOf(probe pattern.Probe, length int) []float64 {
	values := make([]float64, length)
	for t := range values {
		values[t] = probe.At(t)
	}
	return values
}

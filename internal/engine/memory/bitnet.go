package memory

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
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
	votes                   []int16 // the overlaps again
	steps                   int
}

func newBitNet(f *bitFilters, selfConnections bool, input pattern.Bits) *bitNet {
	words := len(input)
	states := make(pattern.Bits, 3*words)
	n := &bitNet{
		filters: f, overlaps: make([]int32, f.codes), votes: make([]int16, f.codes),
		state: states[:words], previous: states[words : 2*words], before: states[2*words:],
	}
	if !selfConnections {
		n.cut = int32(f.codes)
	}
	copy(n.state, input)
	return n
}

func (n *bitNet) step(context.Context, float64) (motion, error) {
	n.state, n.previous, n.before = n.before, n.state, n.previous
	n.steps++
	total, reach := n.correlate()
	if reach+n.cut <= math.MaxInt16 {
		n.vote(total)
	} else {
		n.sum()
	}
	switch {
	case slices.Equal(n.state, n.previous):
		return still, nil
	case n.steps > 1 && slices.Equal(n.state, n.before):
		return alternating, nil
	}
	return moving, nil
}

// correlate finds the previous state's overlaps. It returns their sum, and
// that of their magnitudes.
func (n *bitNet) correlate() (total, reach int32) {
	clear(n.overlaps)
	for w, word := range n.previous {
		addDistances(n.overlaps, n.filters.strip(w), word)
	}
	for i, distance := range n.overlaps {
		overlap := int32(n.filters.length) - 2*distance
		n.overlaps[i] = overlap
		n.votes[i] = int16(overlap)
		total += overlap
		reach += max(overlap, -overlap)
	}
	return total, reach
}

// vote makes the new state in 16 bits, which hold the sums at any useful load.
//
// With V the overlaps of the codes that are +1 at a position, its input is
// 2V − total − cut·state. A +1 stays if that is at least 0, and a −1 turns
// only if it is above 0.
func (n *bitNet) vote(total int32) {
	toStay := int16((total + n.cut - 1) >> 1)
	toTurn := int16((total - n.cut) >> 1)
	for w, was := range n.previous {
		stay, turn := simd.Vote(n.filters.strip(w), n.votes, toStay, toTurn)
		n.state[w] = was&stay | ^was&turn
	}
	n.state[len(n.state)-1] &= ^uint64(0) << (-n.filters.length & 63)
}

// sum makes the new state in float64, which holds any of these sums exactly.
func (n *bitNet) sum() {
	weights := make([]float64, len(n.overlaps))
	inputs := make([]float64, n.filters.length)
	for i, overlap := range n.overlaps {
		weights[i] = float64(overlap)
	}
	n.filters.superpose(inputs, weights)
	for t, input := range inputs {
		was := n.previous.Sign(t)
		inputs[t] = signOr(input-float64(n.cut)*was, was)
	}
	appendSigns(n.state[:0], inputs)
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

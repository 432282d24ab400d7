package search

import (
	"context"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/mih"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// join finds the pairs among a pairing's remaining codes by multi-index hashing.
type join struct {
	*pairing
	geometry mih.Geometry
	radius   int
	rows     []uint64
	places   []place // of the rows' codes
	memory   *ram.Part
}

// canJoin reports whether a query's bounds come to a Hamming distance.
func canJoin(codes *bank.Snapshot, q Query) bool {
	shape := codes.Shape()
	return shape.Kind == pattern.Binary && shape.Measure == pattern.Correlation && q.Shifts(shape) == 1
}

// JoinWork returns a join's steps as the table of costs counts them.
func JoinWork(s mih.Steps) measure.Work {
	return measure.Work{s.Buckets, s.Entries, s.Candidates, s.Sorted}
}

// planJoin returns nil if a scan is quicker, or if the memory for a join cannot be had.
func (p *pairing) planJoin(ctx context.Context) *join {
	codes := p.remaining()
	if !canJoin(codes, p.query) || codes.Len() < 2 {
		return nil
	}
	length := codes.Shape().Length
	j := &join{pairing: p, radius: length, memory: ram.NewPart(ctx)}
	for j.radius >= 0 && !p.query.limits().Admits(measure.FitAt(j.radius, length)) {
		j.radius--
	}
	const placeBytes = 16
	bytes := int64(codes.Len() * (8*pattern.Words(length) + placeBytes))
	if j.radius < 0 || !j.reserve(bytes) {
		return nil
	}
	j.gather(codes)
	var cost float64
	j.geometry, cost = mih.ForJoin(j.rows, length, j.radius, func(s mih.Steps) float64 { return costOf(JoinWork(s), costs["join"]) })
	if cost >= scanCost(codes, p.query) || !j.reserve(bytes+j.geometry.JoinBytes()) {
		j.memory.Release()
		return nil
	}
	return j
}

// reserve fails the search if the memory is only taken for now, since a scan in place of a join might take hours.
func (j *join) reserve(bytes int64) bool {
	err := j.memory.Resize(bytes)
	if fault.KindOf(err) != fault.TooLarge {
		j.failIf(err)
	}
	return err == nil
}

func (j *join) gather(codes *bank.Snapshot) {
	j.rows = make([]uint64, 0, codes.Len()*pattern.Words(codes.Shape().Length))
	j.places = make([]place, 0, codes.Len())
	var reader bank.RowReader
	for _, part := range codes.Parts() {
		for block := range part.Blocks() {
			reader.Each(part.Segment, block*part.BlockCodes(), part.Live(block), func(position int, row *bank.Row) {
				j.rows = append(j.rows, row.Bits...)
				j.places = append(j.places, place{part.Segment, position})
			})
		}
	}
}

// run visits each pair once, one call at a time. A and B are numbers of the join's places.
func (j *join) run(ctx context.Context, visit func(mih.Pair)) {
	defer j.memory.Release()
	done := 0.0
	j.geometry.Join(ctx, j.rows, j.radius, func(pairs []mih.Pair, share float64) {
		j.mu.Lock()
		defer j.mu.Unlock()
		for _, pair := range pairs {
			visit(pair)
		}
		if share > 0 {
			done += share
			j.reportProgress(ctx, done)
		}
	})
}

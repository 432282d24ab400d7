package bank

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/parallel"
)

const (
	// A group's probes visit the blocks together. Its size is bounded so that
	// their recipes share the cache with a block.
	maxGroupProbes    = 256
	maxGroupPositions = 1 << 19
	// Each core takes groups of its own if they can be this large. A scan needs
	// more, since every group reads all the codes from memory.
	minLookupGroup = 16
	minScanGroup   = 64
	// A search that scans fewer bytes is over before another core has woken.
	minParallelBytes = 4 << 20
)

// pass takes some tasks through the segments of one bank. Their snapshots may differ.
type pass struct {
	tasks []*task
	spans []span // each segment that any task has, whole
}

// span is the blocks [from, to) of a segment. With an index it is the whole segment.
type span struct {
	*segment
	from, to int
	index    *index
}

func newPass(tasks []*task, indexes map[*segment]*index) pass {
	p := pass{tasks: tasks}
	for i, t := range tasks {
		if i > 0 && t.codes == tasks[i-1].codes {
			continue
		}
		for _, part := range t.codes.parts {
			if i == 0 || !slices.ContainsFunc(p.spans, func(s span) bool { return s.segment == part.segment }) {
				p.spans = append(p.spans, span{segment: part.segment, to: part.blocks(), index: indexes[part.segment]})
			}
		}
	}
	return p
}

// run divides the work among the cores, if there is enough of it.
func (p pass) run(ctx context.Context) {
	codes := p.tasks[0].codes
	probes := len(p.tasks)
	cores := parallel.Cores()
	bytes := codes.scanBytes()
	group := groupProbes(codes.shape.Length)
	least := minScanGroup
	if slices.ContainsFunc(p.spans, func(s span) bool { return s.index != nil }) {
		least = minLookupGroup
	}
	switch {
	case probes <= group && (cores == 1 || probes*bytes < minParallelBytes):
		p.alone(ctx, p.tasks)
	case probes >= cores*least || probes > group || bytes < minParallelBytes || p.blocks() < min(cores, probes):
		p.divideProbes(ctx, ceilDiv(probes, cores*ceilDiv(probes, cores*group)))
	default:
		p.divideBlocks(ctx)
	}
}

func (p pass) blocks() int {
	blocks := 0
	for _, whole := range p.spans {
		blocks += whole.to
	}
	return blocks
}

func groupProbes(length int) int { return min(maxGroupProbes, maxGroupPositions/length) }

// alone does some of the tasks on the calling goroutine.
func (p pass) alone(ctx context.Context, tasks []*task) {
	w := newWorker(tasks)
	for _, s := range p.spans {
		w.visit(ctx, s)
	}
	w.deliver()
}

// divideProbes has the cores take a group of probes at a time.
func (p pass) divideProbes(ctx context.Context, group int) {
	_ = parallel.Do(ctx, ceilDiv(len(p.tasks), group), func(_, i int) { // Search reports ctx's error
		p.alone(ctx, p.tasks[i*group:min(len(p.tasks), (i+1)*group)])
	})
}

// divideBlocks has the cores take a span at a time, for all the probes.
func (p pass) divideBlocks(ctx context.Context) {
	spans := p.taperedSpans()
	workers := make([]*worker, parallel.Cores())
	workers[0] = newWorker(p.tasks)
	_ = parallel.Do(ctx, len(spans), func(core, i int) { // Search reports ctx's error
		if workers[core] == nil {
			workers[core] = newWorker(p.tasks)
		}
		workers[core].visit(ctx, spans[i])
	})
	for _, other := range workers[1:] {
		if other != nil {
			workers[0].absorb(other)
		}
	}
	workers[0].deliver()
}

// taperedSpans start long, since each has a cost of its own, and end short, so
// that the cores end together.
func (p pass) taperedSpans() []span {
	left := p.blocks()
	var spans []span
	for _, rest := range p.spans {
		for rest.from < rest.to {
			s := rest
			if s.index == nil {
				s.to = min(s.to, s.from+max(1, left/(2*parallel.Cores())))
			}
			spans = append(spans, s)
			left -= s.to - s.from
			rest.from = s.to
		}
	}
	return spans
}

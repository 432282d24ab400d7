package search

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/parallel"
)

// handover is about the nanoseconds that it takes to give work to another goroutine.
const handover = 40_000

// run finds the tasks' best codes, unless ctx ends. A few tasks take their turn at the
// bank, if company would make their scan cheaper.
func run(ctx context.Context, tasks []*task, borrowCores bool) {
	t := tasks[0]
	if SharesScans(t.codes, len(tasks)) {
		p := newPlanner(t.codes)
		gain := p.estimate(t, t.Best.Floor(), len(tasks)) - p.estimate(t, t.Best.Floor(), MaxSharers)
		p.release()
		if gain*float64(len(tasks)) > handover/2 {
			bank.Shared[scanQueue](t.codes).run(ctx, tasks)
			return
		}
	}
	pass(ctx, tasks, borrowCores)
}

// pass takes some tasks through the segments of one bank together. Their snapshots may differ.
func pass(ctx context.Context, tasks []*task, borrowCores bool) {
	own := worker{planner: newPlanner(tasks[0].codes), tasks: tasks}
	spans := spansOf(tasks)
	var pieces []measure.Span
	if borrowCores && parallel.Cores() > 1 {
		pieces = own.divide(spans)
	}
	if len(pieces) > 1 {
		own.share(ctx, pieces)
	} else {
		for _, span := range spans {
			own.visit(ctx, span)
		}
	}
	own.finish()
}

// spansOf returns each segment that any of the tasks has, whole.
func spansOf(tasks []*task) (spans []measure.Span) {
	for i, t := range tasks {
		if i > 0 && t.codes == tasks[i-1].codes {
			continue
		}
		for _, part := range t.codes.Parts() {
			if i == 0 || !slices.ContainsFunc(spans, func(s measure.Span) bool { return s.Segment == part.Segment }) {
				spans = append(spans, measure.Span{Segment: part.Segment, To: part.Blocks()})
			}
		}
	}
	return spans
}

// worker takes its tasks to one span after another.
type worker struct {
	planner *planner
	tasks   []*task
	present []*measure.Search
}

// arrive returns the searches whose snapshots have live codes in a segment, and points them at it.
func (w *worker) arrive(at *bank.Segment) []*measure.Search {
	w.present = w.present[:0]
	var part *bank.Part
	for i, t := range w.tasks {
		if i == 0 || t.codes != w.tasks[i-1].codes {
			part = partOf(t.codes, at)
		}
		if part != nil && part.Present() > 0 {
			t.Part = part
			w.present = append(w.present, &t.Search)
		}
	}
	return w.present
}

func partOf(codes *bank.Snapshot, segment *bank.Segment) *bank.Part {
	for i := range codes.Parts() {
		if part := &codes.Parts()[i]; part.Segment == segment {
			return part
		}
	}
	return nil
}

func (w *worker) visit(ctx context.Context, span measure.Span) {
	w.planner.visit(ctx, w.arrive(span.Segment), span, nil)
}

// finish leaves the tasks' rankings complete.
func (w *worker) finish() {
	for _, t := range w.tasks {
		t.Finish()
	}
	w.planner.release()
}

// divide cuts the spans into pieces for the cores, or returns nil if the work would be over
// before another core had woken. The pieces start long, since each has a cost of its own,
// and end short, so that the cores end together.
func (w *worker) divide(spans []measure.Span) (pieces []measure.Span) {
	perBlock := make([]float64, len(spans))
	left := 0.0
	for i, span := range spans {
		if searches := w.arrive(span.Segment); len(searches) > 0 {
			_, cost := w.planner.cheapest(searches[0], searches[0].Best.Floor(), len(searches), nil)
			perBlock[i] = cost * float64(len(searches)) / float64(span.To)
			left += cost * float64(len(searches))
		}
	}
	if left < 2*handover {
		return nil
	}
	for i, rest := range spans {
		for rest.From < rest.To {
			share := max(handover/2, left/float64(2*parallel.Cores()))
			piece := rest
			piece.To = rest.From + int(min(float64(rest.To-rest.From), 1+share/perBlock[i]))
			pieces = append(pieces, piece)
			left -= perBlock[i] * float64(piece.To-piece.From)
			rest.From = piece.To
		}
	}
	return pieces
}

// share has the cores take a piece at a time. Each has copies of the tasks, whose finds are merged in the end.
func (w *worker) share(ctx context.Context, pieces []measure.Span) {
	floors := make([]float64, len(w.tasks))
	for i, t := range w.tasks {
		floors[i] = t.Best.Floor()
	}
	workers := make([]*worker, parallel.MaxCores())
	workers[0] = w
	_ = parallel.Do(ctx, len(pieces), func(core, i int) { // Search reports ctx's error.
		if workers[core] == nil {
			workers[core] = w.fork(floors)
		}
		workers[core].visit(ctx, pieces[i])
	})
	for _, other := range workers[1:] {
		if other != nil {
			w.absorb(other)
		}
	}
}

func (w *worker) fork(floors []float64) *worker {
	other := &worker{planner: newPlanner(w.tasks[0].codes)}
	for i, t := range w.tasks {
		twin := newTask(t.codes, t.probe, t.limits)
		twin.Best.Raise(floors[i])
		other.tasks = append(other.tasks, twin)
	}
	return other
}

func (w *worker) absorb(other *worker) {
	other.finish()
	for i, twin := range other.tasks {
		for _, entry := range twin.Best.Sorted() {
			w.tasks[i].Best.Offer(entry)
		}
		twin.release()
	}
}

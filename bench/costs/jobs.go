package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/mih"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
)

// network is some random codes.
type network struct {
	kind          pattern.Kind
	measure       pattern.Measure
	length, count int
	sparsity      int // A bit is set with a chance of 2^−sparsity.
}

var networks = []network{
	{pattern.Binary, pattern.Correlation, 256, 64, 1},
	{pattern.Binary, pattern.Correlation, 256, 1000, 1},
	{pattern.Binary, pattern.Correlation, 256, 200_000, 1},
	{pattern.Binary, pattern.Correlation, 256, 1_000_000, 1},
	{pattern.Binary, pattern.Correlation, 256, 1_000_000, 2},
	{pattern.Binary, pattern.Correlation, 64, 3_000_000, 1},
	{pattern.Binary, pattern.Correlation, 1024, 500_000, 1},
	{pattern.Binary, pattern.Correlation, 8192, 80_000, 1},
	{pattern.Binary, pattern.Tanimoto, 2048, 1000, 5},
	{pattern.Binary, pattern.Tanimoto, 2048, 500_000, 5},
	{pattern.Binary, pattern.Tanimoto, 192, 500_000, 2},
	{pattern.Analogue, pattern.Correlation, 384, 64, 0},
	{pattern.Analogue, pattern.Correlation, 384, 1000, 0},
	{pattern.Analogue, pattern.Correlation, 96, 400_000, 0},
	{pattern.Analogue, pattern.Correlation, 384, 120_000, 0},
	{pattern.Analogue, pattern.Correlation, 1536, 30_000, 0},
}

func (n network) draw(rng *rand.Rand) bank.Code {
	if n.kind == pattern.Analogue {
		values := make([]float64, n.length)
		for t := range values {
			values[t] = float64(float32(rng.NormFloat64()))
		}
		return bank.Code{Values: values}
	}
	code := bank.Code{Bits: pattern.NewBits(n.length)}
	for w := range code.Bits {
		code.Bits[w] = math.MaxUint64
		for range n.sparsity {
			code.Bits[w] &= rng.Uint64()
		}
	}
	return code
}

func (n network) fill(rng *rand.Rand) *bank.Snapshot {
	shape := pattern.Shape{Length: n.length, Kind: n.kind, Measure: n.measure}
	batch := bank.NewBatch(shape)
	for i := range n.count {
		code := n.draw(rng)
		code.ID = fmt.Sprintf("%07d", i)
		if err := batch.Add(code); err != nil {
			panic(err) // The codes are made to fit.
		}
	}
	b := bank.New(shape, nil)
	b.Upsert(batch)
	return b.Snapshot()
}

// job is some searches of a network.
type job struct {
	company  int
	floor    float64
	weighted bool
	oneIn    int // codes passes the filter
}

func (j job) String() string {
	text := fmt.Sprintf("%d at once", j.company)
	if j.floor > -1 {
		text += fmt.Sprintf(", above %v", j.floor)
	}
	if j.weighted {
		text += ", weighted"
	}
	if j.oneIn > 1 {
		text += fmt.Sprintf(", 1 in %d passing", j.oneIn)
	}
	return text
}

var jobs = []job{
	{company: 1, floor: -1, oneIn: 1}, {company: 4, floor: -1, oneIn: 1}, {company: 16, floor: -1, oneIn: 1}, {company: 128, floor: -1, oneIn: 1},
	{company: 1, floor: -1, oneIn: 1, weighted: true}, {company: 16, floor: -1, oneIn: 1, weighted: true},
	{company: 1, floor: -1, oneIn: 300}, {company: 16, floor: -1, oneIn: 300}, {company: 1, floor: -1, oneIn: 300, weighted: true},
	{company: 1, floor: 0.94, oneIn: 1}, {company: 32, floor: 0.94, oneIn: 1}, {company: 1, floor: 0.88, oneIn: 1}, {company: 32, floor: 0.88, oneIn: 1},
	{company: 1, floor: 0.91, oneIn: 1}, {company: 32, floor: 0.91, oneIn: 1}, {company: 32, floor: 0.97, oneIn: 1},
	{company: 32, floor: 0.82, oneIn: 1}, {company: 32, floor: 0.76, oneIn: 1}, {company: 128, floor: 0.76, oneIn: 1}, {company: 128, floor: 0.7, oneIn: 1},
	{company: 32, floor: 0.64, oneIn: 1},
}

// time builds each of the network's indexes, and then gives every method every job.
func (n network) time(ctx context.Context) (timings []timing) {
	rng := rand.New(rand.NewPCG(1, 1))
	codes := n.fill(rng)
	m := measure.For(codes.Shape())
	methods := m.NewMethods()
	for _, method := range methods {
		if indexed, ok := method.(measure.Indexed); ok {
			timings = append(timings, timeBuilds(indexed, codes)...)
		}
	}
	for _, j := range jobs {
		if j.weighted && (!m.Weighted || n.kind == pattern.Analogue) || j.oneIn > n.count {
			continue
		}
		filtered := thinned(codes, j.oneIn)
		for _, method := range methods {
			if t, ok := n.timeJob(ctx, rng, j, method, filtered); ok {
				timings = append(timings, t)
			}
		}
	}
	return timings
}

func timeBuilds(method measure.Indexed, codes *bank.Snapshot) (timings []timing) {
	for _, part := range codes.Parts() {
		if method.Ready(&part) {
			continue
		}
		t := timing{method: method.Name() + " build", job: method.Name(), work: method.BuildWork(codes, &part)}
		began := time.Now()
		method.Build(codes, &part)
		t.nanoseconds = float64(time.Since(began))
		if method.Ready(&part) {
			timings = append(timings, t)
		}
	}
	return timings
}

// thinned returns one code in so many.
func thinned(codes *bank.Snapshot, oneIn int) *bank.Snapshot {
	var sets []bitset.Set
	for _, part := range codes.Parts() {
		passing := make(bitset.Set, len(part.LiveSet()))
		for position := 0; position < part.Len(); position += oneIn {
			passing.Add(position)
		}
		sets = append(sets, passing)
	}
	return codes.Subset(sets)
}

// timeJob takes the median of some runs with fresh probes. It reports false if the method cannot do the job.
func (n network) timeJob(ctx context.Context, rng *rand.Rand, j job, method measure.Method, codes *bank.Snapshot) (t timing, ok bool) {
	const runs, longest = 9, 100 * time.Millisecond
	if method.Name() == "rows" && codes.Len()*j.company > 1<<20 {
		return t, false // It is hopeless, and would take long to show it.
	}
	t = timing{method: method.Name(), job: fmt.Sprintf("%d × %d, %v", n.length, n.count, j)}
	searches := make([]*measure.Search, j.company)
	for i := range searches {
		searches[i] = &measure.Search{Scorer: measure.For(codes.Shape()).NewScorer()}
	}
	var times []time.Duration
	for start := time.Now(); len(times) < runs && time.Since(start) < longest; {
		for _, s := range searches {
			s.Scorer.Reset(n.probe(rng, j.weighted), n.length)
			s.Best.Reset(measure.Limits{TopK: 3, MinScore: &j.floor})
		}
		t.work = measure.Work{}
		began := time.Now()
		for _, part := range codes.Parts() {
			for _, s := range searches {
				s.Part = &part
			}
			work, ok := method.Work(searches[0], j.floor, j.company)
			if !ok || len(method.Run(ctx, searches, measure.Span{Segment: part.Segment, To: part.Blocks()})) > 0 {
				return t, false
			}
			floats.Add(t.work[:], work[:])
		}
		for _, s := range searches {
			s.Finish()
		}
		times = append(times, time.Since(began))
	}
	t.nanoseconds = float64(harness.Quantile(times, 0.5)) / float64(j.company)
	return t, true
}

// probe returns a stranger. A hash has an eighth of its bits flipped, as a copy would.
func (n network) probe(rng *rand.Rand, weighted bool) pattern.Probe {
	probe := n.draw(rng).Probe()
	for t := 0; t < n.length && n.kind == pattern.Binary && n.measure == pattern.Correlation; t++ {
		if rng.IntN(8) == 0 {
			probe.Signs.Flip(t)
		}
	}
	for t := 0; t < n.length && weighted; t++ {
		probe.Values = append(probe.Values, probe.Signs.Sign(t)*math.Abs(rng.NormFloat64()))
	}
	return probe
}

// timeJoins has each of several costs choose a geometry, so that the steps vary.
func timeJoins(ctx context.Context) (timings []timing) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, j := range []struct{ length, count, radius, sparsity int }{
		{256, 20_000, 31, 1}, {256, 200_000, 31, 1}, {256, 200_000, 10, 1}, {256, 50_000, 47, 1}, {256, 50_000, 31, 2}, {64, 200_000, 8, 1},
		{64, 50_000, 14, 1}, {256, 20_000, 70, 1}, {256, 20_000, 47, 2},
	} {
		var rows []uint64
		for range j.count {
			rows = append(rows, network{length: j.length, sparsity: j.sparsity}.draw(rng).Bits...)
		}
		for _, steps := range []measure.Work{{6, 0.3, 15, 15}, {20, 0.1, 5, 15}, {2, 1, 50, 5}} {
			g, _ := mih.ForJoin(rows, j.length, j.radius, func(s mih.Steps) float64 {
				work := search.JoinWork(s)
				return floats.Dot(work[:], steps[:])
			})
			began := time.Now()
			g.Join(ctx, rows, j.radius, func([]mih.Pair, float64) {})
			timings = append(timings, timing{method: "join", job: "join", work: search.JoinWork(g.JoinSteps(j.radius)), nanoseconds: float64(time.Since(began))})
		}
	}
	return timings
}

package measure

import (
	"context"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/quantise"
)

// cosineProjection scans short projections of the codes, if only near ones are wanted.
// They are a quarter of the bytes or less, and bound each correlation from above.
type cosineProjection struct {
	bounder
	projector quantise.Projector
	whole     cosineBytes
}

// Where more of the codes pass, the whole bytes of all are quicker to read than the rows of those.
const mostPassing = 1.0 / 16

// projectedProbe is a probe's projection.
type projectedProbe struct {
	by      *quantise.Projection
	unit    []float64
	rounded quantise.Probe
}

// projectedCodes is a segment's index.
type projectedCodes struct {
	by    *quantise.Projection
	codes *quantise.Codes
	// passing has, for each hundredth from 0 to 1, the share of a sample of pairs whose bounds reach it.
	passing [101]float64
}

func projectedOf(s *bank.Segment) *bank.Derived[projectedCodes] {
	return bank.DerivedOf[projectedCodes](s)
}

// isProjectable reports whether a segment's codes are many enough, and of a length, to be worth projecting.
func isProjectable(p *bank.Part) bool {
	const leastLength = 96
	length := p.Shape().Length
	return p.Len() >= MinIndexedCodes && leastLength <= length && length <= quantise.MaxProjectedLength
}

func (*cosineProjection) Name() string { return "cosine projection" }

// Work is that of the bytes, and then counts the values of the codes that pass.
func (*cosineProjection) Work(s *Search, floor float64, company int) (Work, bool) {
	// Until there is an index to say, it is hoped that few codes will pass so high a floor.
	const hopefulFloor, hopedFor = 0.7, 0.0002
	if !isProjectable(s.Part) || floor <= 0 || s.Scorer.(*cosineScorer).partial() {
		return Work{}, false
	}
	width := min(quantise.UsualWidth, s.Part.Shape().Length/4)
	passing := hopedFor
	if x := projectedOf(s.Part.Segment).Peek(); x != nil {
		width = x.by.Width()
		passing = x.passing[int(100*min(floor, 1))]
	} else if floor < hopefulFloor {
		return Work{}, false
	}
	work := byteWork(s.Part, width, company)
	work[3] = passing * float64(s.Part.Present()*s.Part.Shape().Length)
	return work, passing < mostPassing/2
}

func (m *cosineProjection) Run(ctx context.Context, searches []*Search, span Span) []*Search {
	x := projectedOf(span.Segment).Peek()
	if x == nil {
		return searches
	}
	for _, s := range searches {
		m.aim(s.Scorer.(*cosineScorer), x)
	}
	ask := func(s *Search, c *cosineScorer) (*quantise.Probe, float64) {
		return &c.projected.rounded, s.Best.floor - quantise.ProjectionSlack
	}
	var crowded []*Search
	for block := span.From; block < span.To && ctx.Err() == nil; block++ {
		crowded = crowded[:0]
		m.bound(searches, x.codes, block, ask, func(s *Search, c *cosineScorer, bounds *quantise.Bounds) {
			if float64(bounds.Reached.Len()) > mostPassing*float64(span.BlockCodes()) {
				c.rounded.Aim(c.unit, span.Quantised())
				crowded = append(crowded, s)
				return
			}
			for i := range bounds.Reached.All() {
				c.postpone(s, block*span.BlockCodes()+i, -1, bounds.Most(i)+quantise.ProjectionSlack)
			}
		})
		m.whole.scan(crowded, span.Segment, block)
	}
	for _, s := range searches { // These bounds are only from above, so nothing else would raise the floors.
		s.Finish()
	}
	return nil
}

func (m *cosineProjection) aim(c *cosineScorer, x *projectedCodes) {
	p := &c.projected
	if p.by != x.by {
		p.by = x.by
		p.unit = flat.Resize(p.unit, x.by.Width())
		m.projector.Project(p.unit, x.by, c.unit)
	}
	p.rounded.Aim(p.unit, x.codes)
}

func (*cosineProjection) Ready(p *bank.Part) bool { return projectedOf(p.Segment).Peek() != nil }

// BuildWork counts the values, and then the length again if the projection has yet to be fitted.
func (*cosineProjection) BuildWork(codes *bank.Snapshot, p *bank.Part) Work {
	length := p.Shape().Length
	unfitted := bank.Shared[sharedProjection](codes).get() == nil
	return Work{float64(p.Len() * length), float64(flat.Bit(unfitted) * length)}
}

func (m *cosineProjection) Earn(codes *bank.Snapshot, p *bank.Part, share float64) {
	projectedOf(p.Segment).Earn(share, func() { m.Build(codes, p) })
}

func (*cosineProjection) Build(codes *bank.Snapshot, p *bank.Part) {
	if !isProjectable(p) {
		return
	}
	length := p.Shape().Length
	building := quantise.Bytes(length/4, p.Len()) + quantise.ProjectionFitBytes(length)
	projectedOf(p.Segment).Get(p, building, func() (*projectedCodes, int64) {
		x := &projectedCodes{by: projectionFor(codes)}
		var projector quantise.Projector
		unit := make([]float64, length)
		project := func(dst []float64, position int) {
			p.Unit(unit, position)
			projector.Project(dst, x.by, unit)
		}
		x.codes = quantise.New(x.by.Width(), p.Len(), p.BlockCodes(), project)
		x.measurePassing(p, project)
		return x, quantise.Bytes(x.by.Width(), p.Len()) + x.by.Bytes()
	})
}

// measurePassing tries some of the codes as probes, each on a block that lies far from it.
func (x *projectedCodes) measurePassing(p *bank.Part, project quantise.Source) {
	const probes = 128
	unit := make([]float64, x.by.Width())
	bounds := []quantise.Bounds{{Probe: new(quantise.Probe)}}
	tried := 0
	for n := range probes {
		position := n * p.Len() / probes
		block := (position + p.Len()/2) % p.Len() / p.BlockCodes()
		project(unit, position)
		bounds[0].Probe.Aim(unit, x.codes)
		x.codes.Bound(bounds, block)
		for i := range bounds[0].Reached.All() {
			x.passing[min(max(0, int(100*(bounds[0].Most(i)+quantise.ProjectionSlack))), 100)]++
		}
		tried += min(p.BlockCodes(), p.Len()-block*p.BlockCodes())
	}
	reaching := 0.0
	for bin := 100; bin >= 0; bin-- {
		reaching += x.passing[bin]
		x.passing[bin] = min(1, reaching/float64(tried))
	}
}

// sharedProjection is the one that a bank's segments share, so that a probe is projected once.
// It is fitted anew when the last index that uses it has gone.
type sharedProjection struct {
	fitting sync.Mutex
	fitted  atomic.Pointer[weak.Pointer[quantise.Projection]]
}

func (s *sharedProjection) get() *quantise.Projection {
	if fitted := s.fitted.Load(); fitted != nil {
		return fitted.Value()
	}
	return nil
}

func projectionFor(codes *bank.Snapshot) *quantise.Projection {
	shared := bank.Shared[sharedProjection](codes)
	shared.fitting.Lock()
	defer shared.fitting.Unlock()
	if p := shared.get(); p != nil {
		return p
	}
	whole := codes.Whole()
	p := quantise.NewProjection(whole.Shape().Length, whole.Positions(), func(dst []float64, i int) {
		parts := whole.Parts()
		for ; i >= parts[0].Len(); parts = parts[1:] {
			i -= parts[0].Len()
		}
		parts[0].Unit(dst, i)
	})
	shared.fitted.Store(new(weak.Make(p)))
	return p
}

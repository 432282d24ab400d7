package verdict

import (
	"sync"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// Code is a stored pattern, as a complete probe, and its group. A code whose
// Group is empty is a group of its own.
type Code struct {
	Pattern pattern.Probe
	Group   string
}

// Model describes the strangers to one set of codes. It never changes, so any
// number of goroutines may use it.
type Model struct {
	Kind Kind

	// The model depends on the first so many codes of a sketch, which may have been all.
	asked    int
	askedAll bool

	shape pattern.Shape
	tail  Tail
	// thingsPerCode is under 1 as far as codes are near copies of each other.
	thingsPerCode float64
	// The sampled things, and the correlation from which a code is a near copy of each.
	rivals matrix
	copies []float32
}

// Fit learns from the codes of a [Sketch], of which there are count. It asks
// for them in order, and for no more than it needs.
func Fit(shape pattern.Shape, count int, codeAt func(int) Code) *Model {
	s := sampler{shape: shape, count: count, codeAt: codeAt, groups: map[string]int{}}
	sample := s.sample()
	grouped := len(s.groups) > 0
	m := &Model{Kind: describe(&sample, shape.Length, grouped), asked: s.asked, askedAll: s.asked == count, shape: shape}
	m.tail = Fitted().Tail(&m.Kind)
	m.thingsPerCode = float64(max(1, len(sample.things))) / float64(max(1, s.read))
	if m.Kind.Structure > 0 {
		m.rivals = newMatrix(sample.things)
		for i := range sample.things {
			m.copies = append(m.copies, 1-sample.things[i].radius)
		}
	}
	return m
}

// Covers reports whether a sketch of count codes gives this model too, if it starts with the same ones.
func (m *Model) Covers(count int) bool { return count == m.asked || count > m.asked && !m.askedAll }

// Bytes returns about the most memory that the model of so many codes comes to hold.
func Bytes(shape pattern.Shape, codes int) int {
	perCode := 128 + 2*8*pattern.Words(shape.Length) // by code and by position
	if shape.Kind == pattern.Analogue {
		perCode = 128 + 2*4*roundUp(shape.Length, simd.DotBlock) // the values and their squares
	}
	return perCode * min(codes, sampleSizeFor(shape))
}

// Things returns how many things there are among so many distinct codes.
func (m *Model) Things(distinct float64) float64 { return distinct * m.thingsPerCode }

// Chance estimates the chance that a stranger would fit some code as well as
// the probe fits best. tries counts the distinct codes, times the shifts and the
// probes of which any could have fitted so well.
func (m *Model) Chance(probe, best pattern.Probe, tries float64) float64 {
	if isBlank(m.shape.Length, probe) {
		return 1
	}
	var ofKind float64
	if m.tail.weight > 0 {
		ofKind = m.tail.Chance(m.Compare(probe, best), m.Things(tries))
	}
	// Each near copy is one more try for random signs, but hardly for a thing of the kind.
	tries += m.tail.weight * (m.Things(tries) - tries)
	ofSigns := tries * ChanceOfSigns(m.shape, probe, best, max(ofKind, tightEnough)/tries)
	return min(1, max(ofKind, ofSigns))
}

// isBlank reports whether a probe is complete, and one value throughout. An unknown position is 0.
func isBlank(length int, probe pattern.Probe) bool {
	first := probe.At(0)
	for t := range length {
		if probe.At(t) != first {
			return false
		}
	}
	return true
}

// correlations are those of the sampled things with a probe, with its best code
// over what the probe knows, and with the whole of that code.
type correlations struct{ probe, best, whole [sampleSize]float32 }

var correlationPool = sync.Pool{New: func() any { return new(correlations) }}

// Compare sets a probe against its best code and that code's rivals.
func (m *Model) Compare(probe, best pattern.Probe) Comparison {
	p, b := newPoint(m.shape.Length, probe, probe), newPoint(m.shape.Length, best, probe)
	r, length := p.correlation(&b), float64(m.shape.Length)
	if m.rivals == nil {
		return compare(&p, r, nil, nil, length)
	}
	c := correlationPool.Get().(*correlations)
	defer correlationPool.Put(c)
	withProbe, withBest := c.probe[:len(m.copies)], c.best[:len(m.copies)]
	m.rivals.correlate(withProbe, &p)
	m.rivals.correlate(withBest, &b)
	withWhole := withBest
	if probe.Known != nil {
		withWhole = c.whole[:len(m.copies)]
		m.rivals.correlate(withWhole, new(newPoint(m.shape.Length, best, best)))
	}
	rivals := 0
	for i, nearCopy := range m.copies {
		isProbe := probe.ID != "" && withProbe[i] >= nearCopy // since a stored code may be in the sample
		if withWhole[i] < nearCopy && !isProbe {
			withProbe[rivals], withBest[rivals] = withProbe[i], withBest[i]
			rivals++
		}
	}
	return compare(&p, r, withProbe[:rivals], withBest[:rivals], length)
}

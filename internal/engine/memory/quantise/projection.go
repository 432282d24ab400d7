package quantise

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// ProjectionSlack is how far the dot product of two projections may fall short
// of that of their vectors, through the rounding of float32.
const ProjectionSlack = 4e-4

// Projection shortens unit vectors and never lessens their dot product. A short
// vector has the parts along some principal axes, and then the norm of all that is
// left. Two vectors' remainders can do no better than point the same way, so by
// the Cauchy–Schwarz inequality the short product bounds the whole one.
type Projection struct {
	length int
	axes   []float32 // orthonormal, end to end
}

const (
	// MaxProjectedLength bounds the memory of a fit, and the rounding of a projection.
	MaxProjectedLength = 4096
	// UsualWidth is that of the short vectors, unless they need more to hold enoughVariance.
	UsualWidth = 48
	maxWidth   = 192
	// With so much of the variance in its short vector, hardly one unrelated code in a thousand is bounded above 0.9.
	enoughVariance = 0.2
	sampleValues   = 1 << 22
)

// ProjectionFitBytes returns about the most memory that NewProjection takes.
func ProjectionFitBytes(length int) int64 { return 4 * int64(sampleValues+length*(length+6*maxWidth)) }

// NewProjection finds the axes along which a sample of some unit vectors spreads most.
// The short vectors are at most a quarter as long.
func NewProjection(length, count int, source Source) *Projection {
	// A sample overstates how much its own axes hold, so that is measured on other vectors.
	others := make([][]float64, min(count, 256))
	for i := range others {
		others[i] = make([]float64, length)
		source(others[i], count-1-i*count/len(others))
	}
	along := make([]float64, len(others))
	variance := 0.0

	p := &Projection{length: length}
	for j, axis := range principalAxes(secondMoments(length, count, source), length, min(length/4, maxWidth)-1) {
		if width := j + 1; width >= UsualWidth && width%4 == 0 && variance >= enoughVariance {
			break
		}
		p.axes = append(p.axes, make([]float32, length)...)
		narrow(flat.Row(p.axes, length, j), axis)
		for i, other := range others {
			along[i] = floats.Dot(axis, other)
		}
		variance += stat.PopVariance(along, nil)
	}
	return p
}

// secondMoments returns the mean outer product of a sample of the vectors.
func secondMoments(length, count int, source Source) []float32 {
	sampled := min(count, sampleValues/length)
	byPosition := make([]float32, length*sampled)
	unit := make([]float64, length)
	for i := range sampled {
		source(unit, i*count/sampled)
		for t, value := range unit {
			byPosition[t*sampled+i] = float32(value)
		}
	}
	moments := make([]float32, length*length)
	for t := range length {
		for u := range t + 1 {
			moment := simd.Dot(flat.Row(byPosition, sampled, t), flat.Row(byPosition, sampled, u)) / float32(sampled)
			moments[t*length+u] = moment
			moments[u*length+t] = moment
		}
	}
	return moments
}

// principalAxes returns about the leading eigenvectors of a matrix, by subspace iteration.
// They need not be exact, but they must be orthonormal.
func principalAxes(matrix []float32, length, count int) [][]float64 {
	// Some of the old axis stays in the new, which keeps the axes independent if the sample spans too few.
	const iterations, kept = 12, 1e-5
	axes := make([][]float64, count)
	for j := range axes {
		axes[j] = make([]float64, length)
		axes[j][j*length/count] = 1
	}
	narrowed := make([]float32, length)
	product := make([]float32, length)
	for range iterations {
		for j, axis := range axes {
			narrow(narrowed, axis)
			multiply(product, matrix, narrowed)
			for t := range axis {
				axis[t] = kept*axis[t] + float64(product[t])
			}
			orthonormalise(axis, axes[:j])
		}
	}
	for j, axis := range axes { // A second round removes what rounding left.
		orthonormalise(axis, axes[:j])
	}
	return axes
}

// orthonormalise is a step of Gram and Schmidt's process.
func orthonormalise(axis []float64, earlier [][]float64) {
	for _, other := range earlier {
		floats.AddScaled(axis, -floats.Dot(axis, other), other)
	}
	pattern.Normalise(axis, axis)
}

// multiply sets dst to a matrix times a vector.
func multiply(dst, matrix, vector []float32) {
	for i := range dst {
		dst[i] = simd.Dot(flat.Row(matrix, len(vector), i), vector)
	}
}

func narrow(dst []float32, src []float64) {
	for t, value := range src {
		dst[t] = float32(value)
	}
}

// Width returns the length of a short vector.
func (p *Projection) Width() int { return len(p.axes)/p.length + 1 }

// Bytes returns the projection's memory.
func (p *Projection) Bytes() int64 { return 4 * int64(len(p.axes)) }

// Projector shortens vectors. It is scratch memory, for one goroutine at a time.
type Projector struct {
	vector []float32
}

// Project sets dst to the short form of a unit vector, at unit length.
func (r *Projector) Project(dst []float64, p *Projection, unit []float64) {
	r.vector = flat.Resize(r.vector, len(unit))
	narrow(r.vector, unit)
	// Adding to the remainder keeps it from falling short where it is nearly 0.
	remainder := 1 + ProjectionSlack/4
	for j := range dst[:len(dst)-1] {
		dst[j] = float64(simd.Dot(flat.Row(p.axes, p.length, j), r.vector))
		remainder -= dst[j] * dst[j]
	}
	dst[len(dst)-1] = math.Sqrt(max(0, remainder))
	floats.Scale(1/math.Sqrt(floats.Dot(dst, dst)), dst)
}

package quantise

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/simd"
)

// ProjectionSlack is how far the dot product of two projections may fall short
// of that of their vectors, through the rounding of float32.
const ProjectionSlack = 2e-3

// Projection shortens unit vectors and never lessens their dot product. A short
// vector has the parts along some principal axes, and then the norm of all that is
// left. Two vectors' remainders can do no better than point the same way, so by
// the Cauchy–Schwarz inequality the short product bounds the whole one.
type Projection struct {
	length int
	axes   []float32 // orthonormal, end to end
}

// NewProjection finds the axes along which a sample of unit vectors spreads most, by
// subspace iteration. The sample's vectors lie end to end. The short vectors have width values.
func NewProjection(sample []float32, length, width int) *Projection {
	const iterations = 4
	count := len(sample) / length
	transposed := make([]float32, len(sample))
	for i, value := range sample {
		transposed[i%length*count+i/length] = value
	}
	axes := make([][]float64, width-1)
	for j := range axes {
		axes[j] = make([]float64, length)
		axes[j][j*length/len(axes)] = 1
	}
	p := &Projection{length: length, axes: make([]float32, len(axes)*length)}
	along := make([]float32, count)
	for range iterations {
		for j, axis := range axes {
			narrow(flat.Row(p.axes, length, j), axis)
			multiply(along, sample, flat.Row(p.axes, length, j))
			// The old axis stays in the sum, which keeps the axes independent if the sample spans too few.
			for t := range axis {
				axis[t] += float64(simd.Dot(flat.Row(transposed, count, t), along))
			}
			orthonormalise(axis, axes[:j])
		}
	}
	for j, axis := range axes {
		narrow(flat.Row(p.axes, length, j), axis)
	}
	return p
}

// orthonormalise is a step of Gram and Schmidt's process. The second round removes what rounding left.
func orthonormalise(axis []float64, earlier [][]float64) {
	for range 2 {
		for _, other := range earlier {
			floats.AddScaled(axis, -floats.Dot(axis, other), other)
		}
		pattern.Normalise(axis, axis)
	}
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

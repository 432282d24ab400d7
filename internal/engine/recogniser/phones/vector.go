package phones

import (
	_ "embed"
	"sync"

	"github.com/engram/engram/internal/engine/recogniser/phones/perceptron"
	"github.com/engram/engram/internal/engine/simd"
)

// The geometry of steps and of the perceptron.
const (
	Stride  = 2   // frames from one step to the next
	Reach   = 9   // frames on each side that a step depends on
	Classes = 128 // silence, and the start, middle and end of each phone
	Inputs  = (len(context) + 1) * cepstra

	bottleneck = 32
	contour    = 32
)

// context is the frames round a step that the perceptron sees.
var context = [...]int{-Reach, -6, -4, -2, -1, 0, 1, 2, 4, 6, Reach}

// Layers is the shape of the perceptron.
var Layers = []perceptron.Shape{
	{Inputs: Inputs, Outputs: 288, Rectified: true},
	{Inputs: 288, Outputs: 192, Rectified: true},
	{Inputs: 192, Outputs: bottleneck},
	{Inputs: bottleneck, Outputs: Classes},
}

//go:embed weights.bin
var weights []byte

var net = sync.OnceValue(func() *perceptron.Net {
	n, err := perceptron.Load(Layers, weights)
	if err != nil {
		panic("phones: weights.bin does not fit Layers: " + err.Error())
	}
	return n
})

// Vector has unit length and three parts: the probabilities of the classes,
// the perceptron's narrowest layer, and the cepstrum with its slopes.
type Vector [Classes + bottleneck + contour]float32

// Each part's share of a similarity.
const (
	classShare      = 0.4
	bottleneckShare = 0.3
	contourShare    = 1 - classShare - bottleneckShare
)

// temperature softens the probabilities, so that like phones overlap.
const temperature = 2.5

// Dot returns the similarity of two vectors, which is 1 at most.
func (v *Vector) Dot(w *Vector) float32 { return simd.Dot(v[:], w[:]) }

// Add adds a multiple of w.
func (v *Vector) Add(w *Vector, times float32) {
	for d := range v {
		v[d] += times * w[d]
	}
}

// Step is 20 ms of sound.
type Step struct {
	Vector Vector
	Level  float32 // in decibels, beside the loudest frame near it
}

// view is a run of cepstra, whose ends repeat, with the norm to read them by.
type view struct {
	cepstra []cepstrum
	norm    norm
}

func (v *view) at(t int) *cepstrum { return &v.cepstra[min(max(t, 0), len(v.cepstra)-1)] }

// input writes what the perceptron sees of frame t: the frames round it less
// their mean, and the shape of that mean.
func (v *view) input(dst []float32, t int) {
	n := &v.norm
	for i, offset := range context {
		out := (*cepstrum)(dst[i*cepstra:])
		for k, x := range v.at(t + offset) {
			out[k] = (x - n.mean[k]) * n.gain
		}
	}
	shape := dst[len(context)*cepstra:]
	shape[0] = 0
	for k := 1; k < cepstra; k++ {
		shape[k] = n.mean[k] * n.gain / 2
	}
}

// lifter evens out the cepstra, which shrink with their order.
var lifter = [...]float32{0.5, 1, 1.19, 1.32, 1.41, 1.5, 1.57, 1.63, 1.68, 1.73, 1.78}

// contour writes the cepstrum of frames t and t+1, and its fast and slow slopes.
func (v *view) contour(dst []float32, t int) {
	const slowCepstra = 8
	for k, lift := range lifter {
		c := func(offset int) float32 { return v.at(t + offset)[k] }
		scale := lift / sqrt(v.norm.spread[k]) * v.norm.gain
		dst[k] = scale * 0.6 * (c(0) + c(1) - 2*v.norm.mean[k])
		dst[len(lifter)+k] = scale * 0.73 * (c(2) - c(-1) + (c(3)-c(-2))/2)
		if k < slowCepstra {
			dst[2*len(lifter)+k] = scale * 0.29 * (c(2) + c(4) + c(6) - c(-1) - c(-3) - c(-5))
		}
	}
}

// workspace is the memory that describing needs, which streams share.
type workspace struct {
	input [Inputs]float32
	pass  perceptron.Pass
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// describe sets the vector of frame t.
func (v *view) describe(dst *Vector, t int) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	v.input(w.input[:], t)
	net().Run(&w.pass, simd.Rows{Data: w.input[:], Stride: Inputs})

	*dst = Vector{}
	classes, narrowest, slopes := dst[:Classes], dst[Classes:][:bottleneck], dst[Classes+bottleneck:]
	perceptron.Softmax(classes, w.pass.Output(len(Layers)-1).Data, temperature)
	copy(narrowest, w.pass.Output(len(Layers)-2).Data)
	v.contour(slopes, t)
	setEnergy(classes, classShare)
	setEnergy(narrowest, bottleneckShare)
	setEnergy(slopes, contourShare)
}

func setEnergy(part []float32, energy float32) {
	scale := sqrt(energy / (simd.Dot(part, part) + 1e-6))
	for d := range part {
		part[d] *= scale
	}
}

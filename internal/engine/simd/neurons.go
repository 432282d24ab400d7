package simd

// NeuronCount is the number of cells in a group of [Neurons].
const NeuronCount = 40

// Neurons is a group of leaky integrate-and-fire cells that fire at a
// potential of 1 and reset to 0. Time is counted in steps.
type Neurons struct {
	Potential [NeuronCount]float32
	Current   [NeuronCount]float32 // the cell's own input
	Decay     [NeuronCount]float32 // what Current loses in a step, down to 0
	Resting   [NeuronCount]float32 // steps for which Potential is still held at 0

	Leak       float32 // the step over the membrane's time constant
	Refractory float32 // what Resting becomes when a cell fires
}

// Step advances every cell by one step, in which it takes the common input
// beside its own current, and its potential is shaken by its noise. Bit i of
// the result is set if cell i fired. Every kernel rounds alike.
func (n *Neurons) Step(common float32, noise *[NeuronCount]float32) (fired uint64) {
	return stepNeurons(n, common, noise)
}

func stepNeuronsGo(n *Neurons, common float32, noise *[NeuronCount]float32) (fired uint64) {
	for i, v := range &n.Potential {
		n.Current[i] = max(n.Current[i]-n.Decay[i], 0)
		v += float32(n.Leak*(common+n.Current[i]-v)) + noise[i] // the conversion forbids fusing
		switch {
		case n.Resting[i] > 0:
			v, n.Resting[i] = 0, max(n.Resting[i]-1, 0)
		case v >= 1:
			v, n.Resting[i] = 0, n.Refractory
			fired |= 1 << i
		}
		n.Potential[i] = v
	}
	return fired
}

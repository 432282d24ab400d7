//go:build !amd64 || purego

package simd

func stepNeurons(n *Neurons, common float32, noise *[NeuronCount]float32) uint64 {
	return stepNeuronsGo(n, common, noise)
}

//go:build !purego

package simd

func stepNeurons(n *Neurons, common float32, noise *[NeuronCount]float32) uint64 {
	if active >= avx2 { // 40 cells are five AVX2 vectors, and wider ones would gain nothing
		return stepNeuronsAVX2(n, common, noise)
	}
	return stepNeuronsGo(n, common, noise)
}

//go:noescape
func stepNeuronsAVX2(n *Neurons, common float32, noise *[NeuronCount]float32) (fired uint64)

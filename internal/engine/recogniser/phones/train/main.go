// Command train writes the weights and the babble of package phones. It needs
// the speech synthesiser flite (Carnegie Mellon University; Debian's package
// flite), and about ten minutes of one core. From the top of the repository:
//
//	go run ./internal/engine/recogniser/phones/train
//
// It invents words, has flite's four voices say them, changes the voices and
// the rooms at random, and teaches the perceptron which phone flite was saying.
package main

import (
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/engram/engram/internal/engine/recogniser/phones"
	"github.com/engram/engram/internal/engine/recogniser/phones/perceptron"
	"github.com/engram/engram/internal/engine/simd"
)

const (
	batchSize   = 512
	poolBatches = 64 // shuffled together
	topRate     = 0.003
	warmUp      = 300 // batches
)

func main() {
	dir := flag.String("dir", "internal/engine/recogniser/phones", "folder to write to")
	sentences := flag.Int("sentences", 600, "sentences to synthesise")
	batches := flag.Int("batches", 48_000, "batches to learn from; 0 writes only the babble")
	seed := flag.Uint64("seed", 1, "seed of all that is random")
	flag.Parse()

	if err := writeBabble(newDice(*seed+1), filepath.Join(*dir, "babble.bin")); err != nil {
		log.Fatal(err)
	}
	if *batches == 0 {
		return
	}
	d := newDice(*seed)
	corpus, err := synthesise(d, *sentences)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(*dir, "weights.bin"), learn(d, corpus, *batches).Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}

// writeBabble changes the voice every second and a half.
func writeBabble(d dice, path string) error {
	const sentences, turns, turnFrames = 15, 60, 150
	corpus, err := synthesise(d, sentences)
	if err != nil {
		return err
	}
	var data []byte
	for range turns {
		data = phones.AppendBabble(data, d.excerpt(corpus, turnFrames).frames)
	}
	return os.WriteFile(path, data, 0o644)
}

func learn(d dice, corpus []speech, batches int) *perceptron.Net {
	learner := perceptron.NewLearner(phones.Layers, d.Rand)
	inputs := simd.Rows{Data: make([]float32, poolBatches*batchSize*phones.Inputs), Stride: phones.Inputs}
	labels := make([]int, poolBatches*batchSize)
	var right float64
	for n := range batches {
		first := n % poolBatches * batchSize
		if first == 0 {
			fill(d, corpus, inputs, labels)
		}
		batch := simd.Rows{Data: inputs.From(first, 0).Data[:batchSize*phones.Inputs], Stride: phones.Inputs}
		rate := topRate * min(float32(n+1)/warmUp, 1-float32(n)/float32(batches))
		right += 0.01 * (learner.Learn(batch, labels[first:][:batchSize], rate) - right)
		if (n+1)%4_000 == 0 {
			log.Printf("batch %d of %d: %.1f%% of frames right", n+1, batches, 100*right)
		}
	}
	return learner.Net
}

// fill draws frames, in random order, from stretches as long as words.
func fill(d dice, corpus []speech, inputs simd.Rows, labels []int) {
	const margin = 6
	for places := d.Perm(len(labels)); len(places) > 0; {
		length := 40 + d.IntN(100)
		s := d.excerpt(corpus, length)
		clip := phones.NewClip(d.corrupt(s.frames, d.excerpt(corpus, length).frames), margin, length-margin, d.layout())
		for t := d.IntN(phones.Stride); t < length && len(places) > 0; t += phones.Stride {
			clip.Input(inputs.Row(places[0]), t)
			labels[places[0]], places = s.labels[t], places[1:]
		}
	}
}

// dice makes the random choices.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) normal(deviation float64) float64 { return deviation * d.NormFloat64() }

func (d dice) excerpt(corpus []speech, length int) speech {
	s := corpus[d.IntN(len(corpus))]
	from := d.IntN(len(s.frames) - length)
	return speech{s.frames[from:][:length], s.labels[from:][:length]}
}

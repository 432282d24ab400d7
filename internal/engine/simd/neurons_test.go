package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestNeuronsMatchTheirTwin(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		got := Neurons{Leak: 0.025, Refractory: 4}
		want, everFired := got, uint64(0)
		for step := range 5000 {
			var noise [NeuronCount]float32
			for i := range noise {
				noise[i] = float32(random.NormFloat64()) / 100
			}
			cell, common := random.IntN(NeuronCount), random.Float32()
			got.Current[cell], got.Decay[cell] = 3*random.Float32(), random.Float32()/20
			want.Current[cell], want.Decay[cell] = got.Current[cell], got.Decay[cell]

			fired := got.Step(common, &noise)
			if twin := stepNeuronsGo(&want, common, &noise); fired != twin || got != want {
				t.Fatalf("step %d: fired %b, want %b\ngot  %v\nwant %v", step, fired, twin, got, want)
			}
			everFired |= fired
		}
		if everFired != 1<<NeuronCount-1 {
			t.Errorf("only the cells %b ever fired", everFired)
		}
	})
}

// Under a steady input I, a cell's period is its rest plus τ·ln(I/(I-1)).
func TestNeuronsFireAtTheTextbookRate(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		const tau, rest, input, steps = 400, 40, 1.5, 100_000
		n := Neurons{Leak: 1.0 / tau, Refractory: rest}
		var quiet [NeuronCount]float32
		spikes := 0.0
		for range steps {
			spikes += float64(n.Step(input, &quiet) & 1)
		}
		if want := steps / (rest + tau*math.Log(input/(input-1))); math.Abs(spikes-want) > 1 {
			t.Errorf("%v spikes, want %.1f", spikes, want)
		}
	})
}

package perceptron

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/engram/engram/internal/engine/simd"
)

var shapes = []Shape{{Inputs: 2, Outputs: 32, Rectified: true}, {Inputs: 32, Outputs: 16}, {Inputs: 16, Outputs: 16}}

// quadrants returns points, labelled by whether their signs differ.
func quadrants(random *rand.Rand) (points simd.Rows, labels []int) {
	points.Stride = 2
	for range 64 {
		x, y := float32(random.NormFloat64()), float32(random.NormFloat64())
		points.Data, labels = append(points.Data, x, y), append(labels, int(math.Float32bits(x*y)>>31))
	}
	return points, labels
}

func plainRun(n *Net, values []float32) []float32 {
	for _, l := range n.layers {
		sums := append([]float32(nil), l.weights.Row(l.Inputs)...)
		for out := range sums {
			for in, x := range values {
				sums[out] += x * l.weights.Row(in)[out]
			}
			if l.Rectified {
				sums[out] = max(sums[out], 0)
			}
		}
		values = sums
	}
	return values
}

func TestItLearnsWhatNoLineSeparatesAndSurvivesSaving(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	learner := NewLearner(shapes, random)
	var right float64
	for range 600 {
		points, labels := quadrants(random)
		right += 0.05 * (learner.Learn(points, labels, 0.003) - right)
	}
	if right < 0.95 {
		t.Errorf("%.2f are right", right)
	}

	data := learner.Net.Bytes()
	loaded, err := Load(shapes, data)
	if err != nil {
		t.Fatal(err)
	}
	var pass Pass
	points, labels := quadrants(random)
	loaded.Run(&pass, points)
	for r := range labels {
		for c, want := range plainRun(learner.Net, points.Row(r)) {
			if got := pass.Output(2).Row(r)[c]; math.Abs(float64(got-want)) > 0.02 {
				t.Fatalf("row %d, class %d: got %v, want %v", r, c, got, want)
			}
		}
	}
	for _, bad := range [][]byte{data[:len(data)-2], append(data, 0, 0)} {
		if _, err := Load(shapes, bad); err == nil {
			t.Errorf("%d bytes loaded, of %d", len(bad), len(data))
		}
	}
}

package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func normals(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func TestQuantiseIsWithinHalfAStep(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for _, floor := range []float32{-math.MaxFloat32, 0, 100} {
			for n := Lanes; n < 400; n += Lanes {
				src, guarded := normals(random, n), make([]uint8, n+1)
				q := Quantised{Levels: guarded[:n]}
				Quantise(&q, src, floor)
				for i, x := range src {
					got := q.Low + q.Step*float32(q.Levels[i])
					if math.Abs(float64(got-max(x, floor))) > 0.501*float64(q.Step) || guarded[n] != 0 {
						t.Fatalf("with a floor of %v, %v became %v", floor, x, got)
					}
				}
			}
		}
	})
}

func TestMulAdd(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		before, a, b := normals(random, 50), normals(random, 50), normals(random, 50)
		got := slices.Clone(before)
		MulAdd(got[1:49], a[1:], b[1:])
		for i, want := range before {
			if 1 <= i && i < 49 {
				want += a[i] * b[i]
			}
			if math.Abs(float64(got[i]-want)) > 1e-5 {
				t.Fatalf("element %d is %v, want %v", i, got[i], want)
			}
		}
	})
}

func TestDenseIsTheMatrixProduct(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 3))
		for range 30 {
			outputs, inputs, count := 1+random.IntN(140), 4*(1+random.IntN(48)), 1+random.IntN(10)
			d, weights := NewDense(outputs, inputs), make([][]int8, outputs)
			scales, biases := normals(random, outputs), normals(random, outputs)
			for o := range weights {
				for range inputs - o%3 {
					// Half are the greatest that is allowed, to show that nothing saturates.
					weights[o] = append(weights[o],
						int8(min(random.IntN(4*MaxDenseWeight)-MaxDenseWeight, MaxDenseWeight)))
				}
				d.Set(o, weights[o], scales[o], biases[o])
			}
			src := make([]Quantised, count)
			for r := range src {
				src[r].Levels = make([]uint8, Padded(inputs))
				Quantise(&src[r], normals(random, Padded(inputs)), -math.MaxFloat32)
				copy(src[r].Levels, slices.Repeat([]uint8{math.MaxUint8}, 8))
			}
			before := Rows{Data: normals(random, TiledRows(count)*(d.Outputs()+1)), Stride: d.Outputs() + 1}
			got := Rows{Data: slices.Clone(before.Data), Stride: before.Stride}
			d.AddTo(got, src)
			for r, q := range src {
				for o, want := range before.Row(r) {
					if o < outputs {
						want += biases[o] + scales[o]*float32(product(weights[o], q))
					}
					if math.Abs(float64(got.Row(r)[o]-want)) > 0.05 {
						t.Fatalf("output %d of %d for input %d is %v, want %v", o, outputs, r, got.Row(r)[o], want)
					}
				}
			}
		}
	})
}

func product(weights []int8, q Quantised) (sum float64) {
	for i, w := range weights {
		sum += float64(w) * (float64(q.Low) + float64(q.Step)*float64(q.Levels[i]))
	}
	return sum
}

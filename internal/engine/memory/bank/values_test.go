package bank

import (
	"math"
	"testing"
)

func TestAValueFitsIfFloat32GivesItBack(t *testing.T) {
	for exponent := range uint64(1 << 12) { // with the sign
		for _, fraction := range []uint64{0, 1, 1 << 28, 1 << 29, 1 << 40, 1 << 51, 1<<52 - 1<<29} {
			value := math.Float64frombits(exponent<<52 | fraction)
			if got, want := FitFloat32([]float64{1, value}), float64(float32(value)) == value; got != want {
				t.Fatalf("%g fits: got %v, want %v", value, got, want)
			}
		}
	}
}

package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// smallIntegers sum exactly in any order.
func smallIntegers(rng *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(rng.IntN(17) - 8)
	}
	return values
}

func TestMixEqualsItsDefinition(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for width := Lanes; width <= 14*Lanes; width += Lanes {
			const rows, sources, shifts = 9, 5, 7
			src := Rows{smallIntegers(rng, 1+sources*(width+shifts))[1:], width + shifts}
			dst := Rows{smallIntegers(rng, 3+rows*(width+3))[3:], width + 3}
			want := slices.Clone(dst.Data)
			var m Mixer
			for r := range rows {
				row := want[r*dst.Stride:][:width]
				clear(row)
				for range r % 6 {
					tap := Tap{rng.Int32N(sources), rng.Int32N(shifts + 1), float32(rng.IntN(9) - 4)}
					m.Add(tap)
					for i := range row {
						row[i] += tap.Weight * src.Row(int(tap.Row))[int(tap.Shift)+i]
					}
				}
				m.EndRow()
			}
			m.Mix(dst, src, width)
			if !slices.Equal(dst.Data, want) {
				t.Fatalf("width %d: got %v, want %v", width, dst.Data, want)
			}
		}
	})
}

func TestMixPanicsOnATapOutsideTheSource(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		for _, tap := range []Tap{{Row: 2}, {Row: 1, Shift: 1}, {Shift: -1}} {
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("%+v was read", tap)
					}
				}()
				var m Mixer
				m.Add(tap)
				m.EndRow()
				m.Mix(NewRows(1, Lanes), NewRows(2, Lanes), Lanes)
			}()
		}
	})
}

func TestButterfliesEqualTheirDefinition(t *testing.T) {
	atEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		var dst, src, twiddles Spectrum
		for _, part := range [][]float32{src.Re[:], src.Im[:], twiddles.Re[:], twiddles.Im[:]} {
			copy(part, smallIntegers(rng, SpectrumSize))
		}
		Butterflies(&dst, &src, &twiddles)
		at := func(s *Spectrum, i int) complex64 { return complex(s.Re[i], s.Im[i]) }
		for i := range SpectrumSize / 2 {
			a, b := at(&src, i), at(&src, i+SpectrumSize/2)
			if at(&dst, 2*i) != a+b || at(&dst, 2*i+1) != (a-b)*at(&twiddles, i) {
				t.Fatalf("butterfly %d gave %v and %v", i, at(&dst, 2*i), at(&dst, 2*i+1))
			}
		}
	})
}

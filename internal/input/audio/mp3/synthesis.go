package mp3

import "math"

const windowSlots = 16

// synthesis is the polyphase filter bank that joins the subbands.
type synthesis struct {
	history [windowSlots][2][subbands]float32 // the standard's V, a ring of vectors in two halves
	newest  uint
}

// window is the standard's synthesis window D, unfolded from its first half.
var window = func() (table [windowSlots][subbands]float32) {
	for i := range windowSlots * subbands {
		value := halfWindow[min(i, windowSlots*subbands-i)]
		if i >= len(halfWindow) && i%64 != 0 {
			value = -value
		}
		table[i/subbands][i%subbands] = float32(value) / (1 << 16)
	}
	return table
}()

// next turns one sample of each subband into as many samples of sound.
func (s *synthesis) next(in *[subbands]float32) (out [subbands]float32) {
	dct(in[:], out[:])
	s.newest--
	v := &s.history[s.newest%windowSlots]
	const half = subbands / 2
	for i := range half { // the 64 cosines of the standard's matrix are those of the DCT, mirrored
		v[0][i] = in[half+i]
		v[0][subbands-1-i] = -in[(half+1+i)%subbands]
		v[1][i] = -in[half-i]
		v[1][half+i] = -in[i]
	}
	v[0][half] = 0

	out = [subbands]float32{}
	for age := uint(0); age < windowSlots; age += 2 {
		even := &s.history[(s.newest+age)%windowSlots][0]
		odd := &s.history[(s.newest+age+1)%windowSlots][1]
		evenWindow := &window[age]
		oddWindow := &window[age+1]
		for i := range out {
			out[i] += evenWindow[i]*even[i] + oddWindow[i]*odd[i]
		}
	}
	return out
}

// secants holds 1 / 2cos((2i+1)π/2n) at n/2 + i, for each power of two n.
var secants = func() (table [subbands]float32) {
	for n := 2; n <= subbands; n *= 2 {
		for i := range n / 2 {
			table[n/2+i] = float32(0.5 / math.Cos(float64(2*i+1)*math.Pi/float64(2*n)))
		}
	}
	return table
}()

// dct replaces x with its unscaled DCT-II, by Lee's recursion.
func dct(x, scratch []float32) {
	n := len(x)
	half := n / 2
	if n == 2 {
		x[0], x[1] = x[0]+x[1], (x[0]-x[1])*secants[1]
		return
	}
	even, odd := scratch[:half], scratch[half:n]
	for i := range even {
		even[i] = x[i] + x[n-1-i]
		odd[i] = (x[i] - x[n-1-i]) * secants[half+i]
	}
	dct(even, x)
	dct(odd, x)
	for i := range half - 1 {
		x[2*i] = even[i]
		x[2*i+1] = odd[i] + odd[i+1]
	}
	x[n-2] = even[half-1]
	x[n-1] = odd[half-1]
}

package pattern

import "slices"

// Rolled returns the probe moved round by shift positions, as numpy.roll does.
func (p Probe) Rolled(length, shift int) Probe {
	shift = (shift%length + length) % length
	if shift == 0 {
		return p
	}
	p.Signs = p.Signs.rolled(length, shift)
	p.Known = p.Known.rolled(length, shift)
	if p.Values != nil {
		p.Values = slices.Concat(p.Values[length-shift:], p.Values[:length-shift])
	}
	return p
}

func (b Bits) rolled(length, shift int) Bits {
	if b == nil {
		return nil
	}
	rolled := make(Bits, len(b))
	for w := range rolled {
		rolled[w] = b.Window(64*w-shift) | b.Window(64*w+length-shift)
	}
	padding := 64*len(b) - length
	rolled[len(b)-1] &^= 1<<padding - 1
	return rolled
}

// Window returns the 64 positions from t on. Those outside the pattern are clear.
func (b Bits) Window(t int) uint64 {
	var window uint64
	w := t >> 6
	offset := t & 63
	if uint(w) < uint(len(b)) {
		window = b[w] << offset
	}
	if uint(w+1) < uint(len(b)) {
		window |= b[w+1] >> (64 - offset)
	}
	return window
}

package features

// Layout is the set of bands on which two sounds are compared.
type Layout int

// The layouts. A comparison takes the greater of its two sides' layouts.
const (
	Wide    Layout = iota // every band
	Narrow                // the bands that a telephone carries
	Layouts = 2
)

const narrowBands = 23 // they end at 3.7 kHz

// Bands returns how many bands, from the lowest, the layout uses.
func (l Layout) Bands() int {
	if l == Narrow {
		return narrowBands
	}
	return Bands
}

// Power returns a frame's total over the layout's bands.
func (l Layout) Power(f *Frame) (sum float32) {
	for _, p := range f[:l.Bands()] {
		sum += p
	}
	return sum
}

// Peak returns the greatest power in one of the layout's bands.
func (l Layout) Peak(f *Frame) (peak float32) {
	for _, p := range f[:l.Bands()] {
		if p > peak {
			peak = p
		}
	}
	return peak
}

// LayoutOf tells from the spectrum, and not from the rate of the file, whether
// a sound has been through a telephone's band. The sum or the running mean of
// a stream's frames may be given as one frame.
func LayoutOf(frames []Frame) Layout {
	var below, above float32 // 2.0 to 3.4 kHz, and over 4.6 kHz
	for i := range frames {
		for b := range 5 {
			below += frames[i][17+b]
			above += frames[i][Bands-1-b]
		}
	}
	if above < below*1e-3 {
		return Narrow
	}
	return Wide
}

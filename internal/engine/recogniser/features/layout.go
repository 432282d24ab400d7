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

// LayoutOf tells from the spectrum, and not from the rate of the file, whether
// a sound has been through a telephone's band. The sum or the running mean of
// a stream's frames may be given as one frame.
//
// Quiet frames count as much as loud ones, down to −30 dB, since a vowel has
// little more above 5.5 kHz than what leaks from the window.
func LayoutOf(frames []Frame) Layout {
	var loudest, above, all float32
	for t := range frames {
		loudest = max(loudest, Wide.Power(&frames[t]))
	}
	for t := range frames {
		f := &frames[t]
		power := Wide.Power(f)
		above += (f[Bands-3] + f[Bands-2] + f[Bands-1]) / (power + 1e-3*loudest)
		all += power / (power + 1e-3*loudest)
	}
	if above < 1e-4*all {
		return Narrow
	}
	return Wide
}

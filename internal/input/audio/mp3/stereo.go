package mp3

import (
	"math"
	"slices"
)

// joinStereo turns jointly coded channels into left and right. The granule is
// the second channel's.
func joinStereo(h Header, g *granule, first, second *channel) {
	if !h.midSide && !h.intensity {
		return
	}
	var silent [maxBands]bool
	if h.intensity {
		silent = silentTop(g.layout, &second.spectrum)
	}
	for i, b := range g.layout.bands {
		x, y := first.spectrum[b.start:b.end], second.spectrum[b.start:b.end]
		if silent[i] {
			if left, right, ok := intensityGains(h, g, &second.factors, i); ok {
				for j := range x {
					x[j], y[j] = left*x[j], right*x[j]
				}
				continue
			}
		}
		if h.midSide {
			for j := range x {
				x[j], y[j] = (x[j]+y[j])/math.Sqrt2, (x[j]-y[j])/math.Sqrt2
			}
		}
	}
}

// silentTop marks the bands above the highest line that sounds in their block.
// Those are the ones that intensity stereo sends in the first channel alone.
func silentTop(l *layout, s *spectrum) (silent [maxBands]bool) {
	var heard [windows]bool
	for i, b := range slices.Backward(l.bands) {
		sounds := slices.ContainsFunc(s[b.start:b.end], func(x float32) bool { return x != 0 })
		if i < l.longBands {
			sounds = sounds || slices.Contains(heard[:], true)
		}
		heard[b.window] = heard[b.window] || sounds
		silent[i] = !heard[b.window]
	}
	return silent
}

// intensityGains returns the gains that place a band between left and right. It
// reports false if the band's scale factor has the value that turns intensity stereo
// off.
func intensityGains(h Header, g *granule, f *scaleFactors, band int) (left, right float32, ok bool) {
	top := windows // how many bands cover the highest lines
	if g.layout.shape == longBlock {
		top = 1
	}
	if band >= len(g.layout.bands)-top {
		band -= top // the highest band goes with the one below
	}
	position := f.values[band]
	if !h.lowRate {
		sin, cos := math.Sincos(float64(position) * math.Pi / 12)
		return float32(sin / (sin + cos)), float32(cos / (sin + cos)), position < 7
	}
	ok = position == 0 || position != 1<<f.sizes[band]-1
	quieter := float32(math.Exp2(-float64((position+1)/2<<(g.compression&1)) / 4))
	if position%2 == 1 {
		return quieter, 1, ok
	}
	return 1, quieter, ok
}

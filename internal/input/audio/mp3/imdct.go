package mp3

import "math"

// reorder interleaves the lines of short blocks, which are sent band by band.
func reorder(l *layout, s *spectrum) {
	if l.shape == longBlock {
		return
	}
	sent := *s
	for _, b := range l.bands[l.longBands:] {
		first := b.start - b.window*(b.end-b.start) + b.window
		for i, x := range sent[b.start:b.end] {
			s[first+windows*i] = x
		}
	}
}

type rotation struct{ sin, cos float32 }

// butterflies are the rotations that reduce aliasing, from table B.9.
var butterflies = func() (table [8]rotation) {
	for i, c := range [...]float64{-0.6, -0.535, -0.33, -0.185, -0.095, -0.041, -0.0142, -0.0037} {
		table[i] = rotation{sin: float32(c / math.Hypot(1, c)), cos: float32(1 / math.Hypot(1, c))}
	}
	return table
}()

// reduceAliasing mixes the lines on either side of each edge between long subbands.
func reduceAliasing(l *layout, s *spectrum) {
	for edge := slots; edge < l.longLines; edge += slots {
		for i, b := range butterflies {
			low, high := s[edge-1-i], s[edge+i]
			s[edge-1-i], s[edge+i] = low*b.cos-high*b.sin, high*b.cos+low*b.sin
		}
	}
}

// transforms holds, for each block type, the windowed output of each line of a
// subband: half for this granule and half to overlap the next.
var transforms = func() (table [4][slots][2 * slots]float32) {
	for line := range slots {
		for t := range 2 * slots {
			wave := mdctBasis(2*slots, line, t)
			table[normalBlock][line][t] = float32(wave * sineWindow(2*slots, t))
			table[startBlock][line][t] = float32(wave * startWindow(t))
			table[stopBlock][line][t] = float32(wave * startWindow(2*slots-1-t))
		}
		const size = 2 * slots / windows
		offset := (line%windows + 1) * size / 2
		for t := range size {
			table[shortBlock][line][offset+t] = float32(mdctBasis(size, line/windows, t) * sineWindow(size, t))
		}
	}
	return table
}()

func mdctBasis(size, line, t int) float64 {
	return math.Cos(math.Pi / float64(2*size) * float64((2*t+1+size/2)*(2*line+1)))
}

func sineWindow(size, t int) float64 { return math.Sin(math.Pi / float64(size) * (float64(t) + 0.5)) }

// startWindow rises as a long block's does and falls as a short one's.
func startWindow(t int) float64 {
	switch {
	case t < 18:
		return sineWindow(36, t)
	case t < 24:
		return 1
	case t < 30:
		return sineWindow(12, t-18)
	}
	return 0
}

// inverseMDCT turns each subband's lines into its samples.
func inverseMDCT(g *granule, s *spectrum, overlap *[subbands][slots]float32, dst *[slots][subbands]float32) {
	for subband := range subbands {
		transform := &transforms[g.blockType]
		if g.layout.shape == mixedBlocks && subband*slots < g.layout.longLines {
			transform = &transforms[normalBlock]
		}
		var out [2 * slots]float32
		copy(out[:], overlap[subband][:])
		for line := 0; line < slots; line += 2 {
			a, b := s[subband*slots+line], s[subband*slots+line+1]
			if a == 0 && b == 0 {
				continue
			}
			waveA := &transform[line]
			waveB := &transform[line+1]
			for t := range out {
				out[t] += a*waveA[t] + b*waveB[t]
			}
		}
		copy(overlap[subband][:], out[slots:])
		for t := range dst {
			dst[t][subband] = out[t] * float32(1-2*(subband&t&1)) // odd subbands are mirrored
		}
	}
}

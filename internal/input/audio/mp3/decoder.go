// Package mp3 decodes MPEG-1, 2 and 2.5 Layer III frames, as ISO/IEC 11172-3
// and 13818-3 describe them.
//
// It is here because telephone recordings are MPEG-2.5, which the Go library
// for MP3 does not read. A damaged frame gives noise or silence of the right
// length, as it does in a player, and never an error.
package mp3

import "slices"

const (
	subbands       = 32
	slots          = 18 // samples of a subband in a granule
	lines          = subbands * slots
	reservoirBytes = 511 // the furthest back that a frame's data may start
)

// spectrum is one granule of one channel.
type spectrum [lines]float32

// Decoder carries what one frame leaves for the next. The zero value is ready.
type Decoder struct {
	reservoir []byte
	channels  [2]channel
}

type channel struct {
	factors   scaleFactors
	spectrum  spectrum
	overlap   [subbands][slots]float32
	synthesis synthesis
}

// Decode appends to dst the samples of the frame whose header is h, with the
// channels interleaved and full scale at ±1.
func (d *Decoder) Decode(dst []float32, h Header, frame []byte) []float32 {
	dataStart := min(h.sideInfoStart()+h.sideInfoBytes(), len(frame))
	side := readSideInfo(&bitReader{data: frame[h.sideInfoStart():dataStart]}, h)

	d.reservoir = slices.Delete(d.reservoir, 0, max(0, len(d.reservoir)-reservoirBytes))
	start := len(d.reservoir) - side.mainDataBegin
	d.reservoir = append(d.reservoir, frame[dataStart:]...)
	r := &bitReader{data: d.reservoir[max(0, start):]}

	for index := range h.granules() {
		granules := &side.granules[index]
		for c := range h.Channels {
			if start < 0 { // the stream was joined after this frame's data went by
				d.channels[c].spectrum = spectrum{}
			} else {
				d.channels[c].read(r, h, &granules[c])
			}
		}
		joinStereo(h, &granules[1], &d.channels[0], &d.channels[1])

		n := lines * h.Channels
		dst = slices.Grow(dst, n)
		for c := range h.Channels {
			d.channels[c].render(dst[len(dst)+c:len(dst)+n], h.Channels, &granules[c])
		}
		dst = dst[:len(dst)+n]
	}
	return dst
}

// read decodes a granule's main data into the channel's spectrum.
func (c *channel) read(r *bitReader, h Header, g *granule) {
	end := r.position + g.bits
	c.factors.read(r, h, g)
	readLines(r, g, end, &c.spectrum)
	c.factors.apply(g, &c.spectrum)
	r.position = end
}

// render turns the spectrum into every stride'th sample of dst.
func (c *channel) render(dst []float32, stride int, g *granule) {
	reorder(g.layout, &c.spectrum)
	reduceAliasing(g.layout, &c.spectrum)
	var samples [slots][subbands]float32
	inverseMDCT(g, &c.spectrum, &c.overlap, &samples)
	for slot := range samples {
		for i, sample := range c.synthesis.next(&samples[slot]) {
			dst[(slot*subbands+i)*stride] = sample
		}
	}
}

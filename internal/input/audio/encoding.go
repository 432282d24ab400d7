package audio

import (
	"encoding/binary"
	"math"
	"slices"
)

// coding is what a sample's bytes stand for.
type coding int

const (
	signed    coding = iota
	unsigned         // with zero half-way up
	float            // IEEE 754
	muLaw            // G.711
	aLaw             // G.711
	low24In32        // ALSA's S24_LE, whose padding is the high byte
)

// encoding is how one uncompressed sample is written.
type encoding struct {
	coding    coding
	width     int // bytes
	bigEndian bool
}

// maxFloatSample bounds float samples. It is far above full scale, because some
// programs write floats on the scale of integers.
const maxFloatSample = 1 << 31

// decode appends to dst the samples in data, which holds a whole number of them.
func (e encoding) decode(dst []float32, data []byte) []float32 {
	n := len(data) / e.width
	dst = slices.Grow(dst, n)
	out := dst[len(dst) : len(dst)+n]
	if e == (encoding{coding: signed, width: 2}) { // nearly all audio
		for i := range out {
			out[i] = float32(int16(binary.LittleEndian.Uint16(data[2*i:]))) / (1 << 15)
		}
	} else {
		for i := range out {
			out[i] = e.sample(e.word(data[i*e.width:][:e.width]))
		}
	}
	return dst[:len(dst)+n]
}

// word returns a sample's bytes, the most significant at the top.
func (e encoding) word(data []byte) (word uint64) {
	for _, b := range data {
		if e.bigEndian {
			word = word<<8 | uint64(b)
		} else {
			word = word>>8 | uint64(b)<<56
		}
	}
	if e.bigEndian {
		word <<= 64 - 8*len(data)
	}
	return word
}

func (e encoding) sample(word uint64) float32 {
	switch e.coding {
	case unsigned:
		word ^= 1 << 63
	case low24In32:
		word <<= 8
	case muLaw:
		return float32(expandMuLaw(byte(word>>56))) / (1 << 15)
	case aLaw:
		return float32(expandALaw(byte(word>>56))) / (1 << 15)
	case float:
		if e.width == 4 {
			return finite(float64(math.Float32frombits(uint32(word >> 32))))
		}
		return finite(math.Float64frombits(word))
	}
	return float32(int64(word)) / (1 << 63)
}

// finite returns 0 for NaN and huge numbers, one of which would spoil every later sum,
// and for tiny ones, which would lead to slow subnormal arithmetic.
func finite(x float64) float32 {
	if size := math.Abs(x); size >= 1e-20 && size <= maxFloatSample {
		return float32(x)
	}
	return 0
}

// amplify scales a lossy codec's output, and zeroes the samples that damage has put out of range.
func amplify(samples []float32, gain float32) {
	for i, sample := range samples {
		samples[i] = finite(float64(sample * gain))
	}
}

func expandMuLaw(b byte) int {
	const bias = 0x84
	b = ^b
	size := (int(b&0x0f)<<3+bias)<<(b>>4&7) - bias
	if b&0x80 != 0 {
		return -size
	}
	return size
}

func expandALaw(b byte) int {
	b ^= 0x55
	size := int(b&0x0f)<<4 + 8
	if segment := b >> 4 & 7; segment > 0 {
		size = (size + 0x100) << (segment - 1)
	}
	if b&0x80 == 0 {
		return -size
	}
	return size
}

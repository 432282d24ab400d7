package audio

import (
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/simd"
)

const (
	mixBlocksPerSecond = 100
	// mixMemory is the share of the running sums that is kept at each block: about two seconds' worth.
	mixMemory = 0.995
	// deadPower is the share of the loudest channel's power below which a channel counts as dead.
	deadPower = 1e-4
	// polarityCorrelation is how strongly, either way, a channel must correlate
	// with those before it for its polarity to be set.
	polarityCorrelation = 0.5
)

// mixer averages channels, but so that faulty wiring loses nothing: a dead
// channel does not dilute the others, and an inverted one does not cancel them.
// It decides for fixed blocks of frames, so chunking cannot matter.
type mixer struct {
	channels []mixChannel
	block    int       // frames
	held     int       // frames in each channel's samples
	sum      []float32 // of the channels that updateSums has done in this block
	started  bool
}

type mixChannel struct {
	samples []float32
	// Running sums, without the mean: this channel's power, that of the sum of
	// the channels before it, and the product of the two.
	power, before, cross float64
	polarity             float32
	gain                 float32 // at the end of the last block
}

func newMixer(s signal) *mixer {
	block := (s.rate/mixBlocksPerSecond + simd.DotBlock - 1) / simd.DotBlock * simd.DotBlock
	m := &mixer{channels: make([]mixChannel, s.channels), block: block, sum: make([]float32, block)}
	for i := range m.channels {
		m.channels[i] = mixChannel{samples: make([]float32, block), polarity: 1}
	}
	return m
}

// mix appends to dst one sample for each frame of every block that frames complete.
func (m *mixer) mix(dst, frames []float32) []float32 {
	stride := len(m.channels)
	for len(frames) > 0 {
		n := min(m.block-m.held, len(frames)/stride)
		for c := range m.channels {
			samples := m.channels[c].samples[m.held : m.held+n]
			for i := range samples {
				samples[i] = frames[i*stride+c]
			}
		}
		frames = frames[n*stride:]
		m.held += n
		if m.held == m.block {
			dst = m.flush(dst)
		}
	}
	return dst
}

// flush mixes the frames that are held.
func (m *mixer) flush(dst []float32) []float32 {
	if m.held == 0 {
		return dst
	}
	m.updateSums()
	dst = slices.Grow(dst, m.held)
	out := dst[len(dst) : len(dst)+m.held]
	clear(out)
	share := 1 / float32(m.liveChannels())
	for i := range m.channels {
		c := &m.channels[i]
		gain := c.polarity * share
		if !m.started {
			c.gain = gain
		}
		addRamped(out, c.samples, c.gain, gain) // a jump in gain would click
		c.gain = gain
	}
	m.held = 0
	m.started = true
	return dst[:len(dst)+len(out)]
}

// updateSums adds the held frames to the running sums, and sets the polarities.
func (m *mixer) updateSums() {
	sum := m.sum[:m.held]
	sumMean := 0.0
	clear(sum)
	n := float64(m.held)
	for i := range m.channels {
		c := &m.channels[i]
		x := c.samples[:m.held]
		xMean := mean(x)
		c.power = leakySum(c.power, float64(simd.Dot(x, x))-n*xMean*xMean)
		c.before = leakySum(c.before, float64(simd.Dot(sum, sum))-n*sumMean*sumMean)
		c.cross = leakySum(c.cross, float64(simd.Dot(x, sum))-n*xMean*sumMean)
		if math.Abs(c.cross) > polarityCorrelation*math.Sqrt(c.power*c.before) {
			c.polarity = float32(math.Copysign(1, c.cross))
		}
		addRamped(sum, x, c.polarity, c.polarity)
		sumMean += float64(c.polarity) * xMean
	}
}

// liveChannels counts the channels that carry sound: all of them, if none does.
func (m *mixer) liveChannels() int {
	loudest := 0.0
	for _, c := range m.channels {
		loudest = max(loudest, c.power)
	}
	n := 0
	for _, c := range m.channels {
		if max(c.power, 0) >= deadPower*loudest {
			n++
		}
	}
	return n
}

func leakySum(past, now float64) float64 { return mixMemory*past + now }

func mean(x []float32) float64 {
	var sum float32
	for _, v := range x {
		sum += v
	}
	return float64(sum) / float64(len(x))
}

// addRamped adds x to dst with a gain that goes evenly from one value to another.
func addRamped(dst, x []float32, from, to float32) {
	x = x[:len(dst)]
	if from == to {
		for i := range dst {
			dst[i] += to * x[i]
		}
		return
	}
	step := (to - from) / float32(len(dst))
	for i := range dst {
		dst[i] += (from + step*float32(i+1)) * x[i]
	}
}

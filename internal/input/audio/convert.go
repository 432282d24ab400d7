package audio

// converter turns a decoder's frames into mono samples at Rate.
type converter struct {
	mixer     *mixer     // nil if there is one channel
	resampler *resampler // nil if the rate is right
	mono      []float32
}

func newConverter(s signal) converter {
	var c converter
	if s.channels > 1 {
		c.mixer = newMixer(s)
	}
	if s.rate != Rate {
		c.resampler = newResampler(s.rate)
	}
	return c
}

// convert appends to dst the samples that frames complete.
func (c *converter) convert(dst, frames []float32) []float32 {
	if c.mixer != nil {
		c.mono = c.mixer.mix(c.mono[:0], frames)
		frames = c.mono
	}
	return c.resample(dst, frames)
}

// flush appends to dst the samples that were held back until more input came.
func (c *converter) flush(dst []float32) []float32 {
	if c.mixer != nil {
		dst = c.resample(dst, c.mixer.flush(c.mono[:0]))
	}
	if c.resampler != nil {
		dst = c.resampler.flush(dst)
	}
	return dst
}

func (c *converter) resample(dst, mono []float32) []float32 {
	if c.resampler == nil {
		return append(dst, mono...)
	}
	return c.resampler.resample(dst, mono)
}

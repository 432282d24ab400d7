package audio

import (
	"bufio"
	"math"
)

// endless is the size of data that runs to the end of the input.
const endless = math.MaxInt64

// pcm decodes uncompressed frames.
type pcm struct {
	r        *bufio.Reader
	encoding encoding
	channels int
	left     int64 // bytes; the owner stops calling next before they are used up
}

func (p *pcm) frameBytes() int { return p.encoding.width * p.channels }

func (p *pcm) next(dst []float32) ([]float32, error) {
	if _, err := p.r.Peek(p.frameBytes()); err != nil {
		return dst, err
	}
	n := int(min(int64(p.r.Buffered()), p.left))
	n -= n % p.frameBytes()
	data, _ := p.r.Peek(n) // they are in the buffer
	dst = p.encoding.decode(dst, data)
	p.left -= int64(n)
	return dst, skip(p.r, int64(n))
}

// skip passes over n bytes.
func skip(r *bufio.Reader, n int64) error {
	for n > 0 {
		done, err := r.Discard(int(min(n, math.MaxInt32)))
		if err != nil {
			return err
		}
		n -= int64(done)
	}
	return nil
}

package audio

import (
	"bufio"
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/engram/engram/internal/fault"
)

// Raw describes samples that come with no header.
type Raw struct {
	Encoding string // as FFmpeg names it, such as s16le
	Rate     int
	Channels int // interleaved; 0 means 1
}

var rawEncodings = map[string]encoding{
	"u8": {unsigned, 1, false}, "s8": {signed, 1, false},
	"s16le": {signed, 2, false}, "s16be": {signed, 2, true},
	"s24le": {signed, 3, false}, "s24be": {signed, 3, true},
	"s32le": {signed, 4, false}, "s32be": {signed, 4, true},
	"f32le": {float, 4, false}, "f32be": {float, 4, true},
	"f64le": {float, 8, false}, "f64be": {float, 8, true},
	"mulaw": {muLaw, 1, false}, "alaw": {aLaw, 1, false},
}

// Encodings returns the names that Raw.Encoding may have, sorted.
func Encodings() []string { return slices.Sorted(maps.Keys(rawEncodings)) }

// Validate says what is wrong with the description, if anything.
func (raw Raw) Validate() error {
	if _, ok := rawEncodings[raw.Encoding]; !ok {
		return fault.Invalidf("encoding: %q is not one of %s", raw.Encoding, strings.Join(Encodings(), ", "))
	}
	if raw.Rate == 0 {
		return fault.Invalidf("rate: raw samples need their rate, such as rate=16000")
	}
	return raw.signal().validate()
}

func (raw Raw) signal() signal { return signal{rate: raw.Rate, channels: cmp.Or(raw.Channels, 1)} }

func (raw Raw) open(_ context.Context, r *bufio.Reader) (decoder, signal, error) {
	s := raw.signal()
	return &pcm{r: r, encoding: rawEncodings[raw.Encoding], channels: s.channels, left: endless}, s, nil
}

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

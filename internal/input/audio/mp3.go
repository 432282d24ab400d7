package audio

import (
	"bufio"
	"context"

	"github.com/engram/engram/internal/input/audio/mp3"
)

// mp3Decoder finds the frames of an MP3 file among its tags and any damage.
type mp3Decoder struct {
	r      *bufio.Reader
	frames mp3.Decoder
	signal signal
	delay  leadIn
}

// mp3Search is how far into unknown data the first frame is looked for. A
// broadcast may be joined in the middle of one, and taggers leave padding.
const mp3Search = 8 << 10

func holdsMP3(r *bufio.Reader) bool {
	for offset := range mp3Search {
		if startsFrames(r, offset) {
			return true
		}
	}
	return false
}

// startsFrames reports whether a run of like frames starts at offset. One
// header proves little: any data holds some by chance.
func startsFrames(r *bufio.Reader, offset int) bool {
	const run = 3
	var first mp3.Header
	for i := range run {
		data, err := r.Peek(offset + mp3.HeaderBytes)
		if err != nil {
			return i > 1 && len(data) == offset
		}
		h, ok := mp3.ParseHeader(data[offset:])
		if i == 0 {
			first = h
		}
		if !ok || h.Rate != first.Rate {
			return false
		}
		offset += h.FrameBytes
	}
	return true
}

func openMP3(_ context.Context, r *bufio.Reader) (decoder, signal, error) {
	d := &mp3Decoder{r: r}
	h, err := d.seekFrame()
	if err != nil {
		return nil, signal{}, err
	}
	frame, err := r.Peek(h.FrameBytes)
	delay, _ := h.EncoderInfo(frame)
	d.signal = signal{rate: h.Rate, channels: h.Channels}
	d.delay = leadIn(delay * h.Channels)
	return d, d.signal, err
}

// seekFrame moves to the start of the next frame. A header just where one is
// due is trusted, but one that is found by searching must start a run of frames.
func (d *mp3Decoder) seekFrame() (mp3.Header, error) {
	for inSync := true; ; inSync = false {
		if err := skipID3(d.r); err != nil {
			return mp3.Header{}, err
		}
		head, err := d.r.Peek(mp3.HeaderBytes)
		if err != nil {
			return mp3.Header{}, err
		}
		h, ok := mp3.ParseHeader(head)
		if ok && (inSync && d.signal == signal{h.Rate, h.Channels} || startsFrames(d.r, 0)) {
			return h, nil
		}
		_, _ = d.r.Discard(1) // it is in the buffer
	}
}

func (d *mp3Decoder) next(dst []float32) ([]float32, error) {
	h, err := d.seekFrame()
	if err != nil {
		return dst, err
	}
	if err := d.signal.checkSame(signal{h.Rate, h.Channels}); err != nil {
		return dst, err
	}
	frame, err := d.r.Peek(h.FrameBytes)
	if err != nil {
		return dst, err
	}
	if _, isInfo := h.EncoderInfo(frame); !isInfo {
		from := len(dst)
		dst = d.frames.Decode(dst, h, frame)
		dst = d.delay.drop(dst, from)
		amplify(dst[from:], 1)
	}
	return dst, skip(d.r, int64(h.FrameBytes))
}

package audio

import (
	"bufio"
	"context"
	"slices"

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
	d.signal, d.delay = signal{rate: h.Rate, channels: h.Channels}, leadIn(delay*h.Channels)
	return d, d.signal, err
}

// seekFrame moves to the start of the next frame.
func (d *mp3Decoder) seekFrame() (mp3.Header, error) {
	for inStep := true; ; inStep = false {
		if err := skipID3(d.r); err != nil {
			return mp3.Header{}, err
		}
		head, err := d.r.Peek(mp3.HeaderBytes)
		if err != nil {
			return mp3.Header{}, err
		}
		if h, ok := mp3.ParseHeader(head); ok && (inStep && d.signal == signal{h.Rate, h.Channels} || startsFrames(d.r, 0)) {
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
	if err := d.signal.mustEqual(signal{h.Rate, h.Channels}); err != nil {
		return dst, err
	}
	frame, err := d.r.Peek(h.FrameBytes)
	if err != nil {
		return dst, err
	}
	if _, isInfo := h.EncoderInfo(frame); !isInfo {
		from := len(dst)
		dst = d.delay.drop(d.frames.Decode(dst, h, frame), from)
		amplify(dst[from:], 1)
	}
	return dst, skip(d.r, int64(h.FrameBytes))
}

// leadIn counts the samples that a codec puts before the audio, and that are
// yet to be dropped so that times stay true. Only the first of joined files has
// it dropped, so that decoding always nears the limit on a clip's length.
type leadIn int

// drop removes what it can of them from samples[from:].
func (l *leadIn) drop(samples []float32, from int) []float32 {
	n := min(int(*l), len(samples)-from)
	*l -= leadIn(n)
	return slices.Delete(samples, from, from+n)
}

// skipID3 passes over any ID3v2 tags that come next.
func skipID3(r *bufio.Reader) error {
	const headerBytes, hasFooter = 10, 0x10
	for {
		head, _ := r.Peek(headerBytes) // the caller's next read meets the same error
		if !isID3(head) {
			return nil
		}
		var size int64
		for _, b := range head[6:] {
			size = size<<7 | int64(b)
		}
		if head[5]&hasFooter != 0 {
			size += headerBytes
		}
		if err := skip(r, headerBytes+size); err != nil {
			return err
		}
	}
}

func isID3(head []byte) bool {
	return len(head) >= 10 && string(head[:3]) == "ID3" && head[3] <= 4 && head[6]|head[7]|head[8]|head[9] < 0x80
}

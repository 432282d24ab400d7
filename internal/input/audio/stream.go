// Package audio turns audio, as people have it, into mono samples at one rate.
//
// Decoding streams: nothing seeks, and memory is reserved and does not grow with the
// input's length. A sample is given out as soon as the bytes that decide it have come,
// and does not depend on how the bytes were split. The one exception is an MP4 file
// whose index comes last, which is held until then. Audio that is cut off is read as
// far as it goes, since that is how a pipe ends.
//
// An error of the underlying reader is returned as it is. Any other is a fault.
package audio

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// Rate is the samples a second of all that this package gives out.
const Rate = 16_000

const bufferBytes = 16 << 10

// A decoder reads one format.
type decoder interface {
	// next appends some frames to dst, channel by channel within each, with
	// full scale at ±1. It waits only for what one step needs.
	next(dst []float32) ([]float32, error)
}

// signal is the sample rate and the channel count of a decoder's frames.
type signal struct {
	rate, channels int
}

func (s signal) validate() error {
	if s.rate < limits.MinSampleRate || s.rate > limits.MaxSampleRate {
		return fault.Invalidf("the sample rate is %d Hz, and must be from %d to %d",
			s.rate, limits.MinSampleRate, limits.MaxSampleRate)
	}
	if s.channels < 1 || s.channels > limits.AudioChannels {
		return fault.Invalidf("the audio has %d channels, and must have from 1 to %d", s.channels, limits.AudioChannels)
	}
	return nil
}

// checkSame refuses audio whose rate or channels change part of the way through.
func (s signal) checkSame(later signal) error {
	if later == s {
		return nil
	}
	return fault.Invalidf("the audio changes from %d Hz and %d channels to %d Hz and %d",
		s.rate, s.channels, later.rate, later.channels)
}

// Stream is audio being decoded. It is not safe for concurrent use.
type Stream struct {
	input     *input
	format    format
	decoder   decoder
	signal    signal
	converter converter

	memory      *ram.Part
	largestStep int // the most floats that a step has needed

	frames []float32 // the decoder's last output
	out    []float32 // the converter's last output
	unread []float32 // the tail of out
	err    error     // what follows unread
}

// Open reads the header of the audio in r, whose format it tells from the first
// bytes. If raw is not nil it describes the samples, unless they prove to have
// a header after all. The stream's memory is reserved from the context's hold.
func Open(ctx context.Context, r io.Reader, raw *Raw) (*Stream, error) {
	if raw != nil {
		if err := raw.Validate(); err != nil {
			return nil, err
		}
	}
	s := &Stream{input: &input{r: r}, format: format{name: "audio"}, memory: ram.NewPart(ctx)}
	err := s.guard(func() error {
		buffered := bufio.NewReaderSize(s.input, bufferBytes)
		format, err := identify(buffered, raw)
		if err != nil {
			return err
		}
		s.format = format
		s.decoder, s.signal, err = format.open(ctx, buffered)
		return err
	})
	if errors.Is(err, io.EOF) {
		return nil, fault.Invalidf("the %s ends within its header", s.format.name)
	}
	if err != nil {
		return nil, err
	}
	if err := s.signal.validate(); err != nil {
		return nil, err
	}
	if err := ram.Reserve(ctx, 2*bufferBytes+filterBytes(s.signal.rate)); err != nil {
		return nil, err
	}
	s.converter = newConverter(s.signal)
	return s, nil
}

// Read fills the start of dst with mono samples at Rate, waiting only until it
// has some. After the last of them it returns io.EOF.
func (s *Stream) Read(dst []float32) (int, error) {
	for len(s.unread) == 0 {
		if s.err != nil {
			return 0, s.err
		}
		s.out = s.step(s.out[:0])
		s.unread = s.out
	}
	n := copy(dst, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// step appends to dst what one step of the decoder gives, and sets s.err.
func (s *Stream) step(dst []float32) []float32 {
	s.frames = s.frames[:0]
	s.err = s.guard(func() (err error) {
		s.frames, err = s.decoder.next(s.frames)
		return err
	})
	// The mixer and the resampler each keep a copy of the frames, at most.
	converted := len(s.frames) / s.signal.channels * Rate / s.signal.rate
	s.largestStep = max(s.largestStep, 3*len(s.frames)+converted)
	if err := s.memory.Resize(4 * int64(s.largestStep)); err != nil {
		s.err = err
		return dst
	}
	dst = s.converter.convert(dst, s.frames)
	if s.err != nil {
		dst = s.converter.flush(dst)
	}
	return dst
}

var errPanic = errors.New("the decoder panicked")

// guard runs decode, and returns its failure as io.EOF, the reader's own error or a
// fault. A codec library may panic on damaged input, or disguise the reader's error.
func (s *Stream) guard(decode func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.Wrap(fmt.Errorf("%w: %v", errPanic, cause), fault.Invalid, "the %s is damaged", s.format.name)
		}
	}()
	err = decode()
	switch {
	case err == nil:
		return nil
	case s.input.err != nil:
		return s.input.err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return io.EOF
	case fault.KindOf(err) != fault.Internal:
		return err
	}
	return fault.Wrap(err, fault.Invalid, "the %s is damaged", s.format.name)
}

// input remembers a reader's failure.
type input struct {
	r   io.Reader
	err error
}

func (in *input) Read(p []byte) (int, error) {
	if in.err != nil {
		return 0, in.err
	}
	n, err := in.r.Read(p)
	if err != io.EOF {
		in.err = err
	}
	return n, err
}

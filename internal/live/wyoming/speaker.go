package wyoming

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"strings"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// speeds are those at which each voice's takes are played. The protocol has no way to ask for
// a tempo. Playing faster raises the pitch too, and so stands for another speaker.
var speeds = []float64{1, 0.88, 1.14}

// Speaker has text spoken by a Wyoming text-to-speech service, such as Piper.
type Speaker struct {
	Address string
	// Voices are names, or name:speaker. With none, the service's default is used.
	Voices []string
}

// Speak returns WAV files of a text, a few in each voice. Their memory is reserved from ctx.
func (s Speaker) Speak(ctx context.Context, text string) (takes [][]byte, _ error) {
	voices := s.Voices
	if len(voices) == 0 {
		voices = []string{""}
	}
	for _, chosen := range voices {
		name, speaker, _ := strings.Cut(strings.TrimSpace(chosen), ":")
		for _, speed := range speeds {
			samples, f, err := s.take(ctx, synthesize{Text: text, Voice: voice{name, speaker}})
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if err != nil && fault.KindOf(err) == fault.Internal {
				return nil, fault.Wrap(err, fault.Unavailable, "the text-to-speech service at --tts did not answer")
			}
			if err != nil {
				return nil, err
			}
			takes = append(takes, audio.WAV(samples, int(math.Round(speed*float64(f.Rate))), f.Width, f.Channels))
		}
	}
	return takes, nil
}

// take returns the samples of one utterance.
func (s Speaker) take(ctx context.Context, request synthesize) (samples []byte, f format, _ error) {
	ctx, cancel := context.WithTimeout(ctx, limits.SpeakingPatience)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.Address)
	if err != nil {
		return nil, f, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // That also ends a read that is waiting.
	if err := writeEvent(conn, typeSynthesize, request); err != nil {
		return nil, f, err
	}
	var spoken bytes.Buffer
	for events := newEventReader(conn); ; {
		e, err := events.next()
		if err != nil {
			return nil, f, errors.New(err.Error()) // A fault in it is not the caller's.
		}
		switch e.kind {
		case typeError:
			cause, _ := decodeData[failure](e) // It has failed, whatever it says.
			return nil, f, fault.New(fault.Unavailable, "the text-to-speech service failed: %.200q", cause.Text)
		case typeAudioStop:
			if spoken.Len() == 0 {
				return nil, f, fault.Invalidf("text: the text-to-speech service found nothing in it to say")
			}
			return spoken.Bytes(), f, nil
		case typeAudioChunk:
			f, err = decodeData[format](e)
			if err != nil || f.Width < 2 || f.Width > 4 || f.Rate < limits.MinSampleRate || f.Channels < 1 {
				return nil, f, fmt.Errorf("its audio is described as %+v", f)
			}
			if events.payload.N > int64(limits.SpokenBytes-spoken.Len()) {
				return nil, f, fault.New(fault.TooLarge, "text: its speech is larger than %d bytes", limits.SpokenBytes)
			}
			// The buffer is copied as it grows, and then into a file.
			if err := ram.Reserve(ctx, 3*events.payload.N); err != nil {
				return nil, f, err
			}
			if _, err := io.Copy(&spoken, &events.payload); err != nil {
				return nil, f, err
			}
		}
	}
}

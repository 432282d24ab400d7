// Package clip turns what a caller sent, audio or events, into an utterance.
package clip

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/words"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/eventfile"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
)

// Clip is an audio file, raw samples, or events as JSON or NDJSON.
type Clip struct {
	Data []byte
	Raw  *audio.Raw // nil unless Data is raw samples
}

// Utterance decodes a clip that holds a word, for a recogniser with these settings.
func (c Clip) Utterance(s words.Settings) (*words.Utterance, error) {
	if err := c.suits(s); err != nil {
		return nil, err
	}
	if s.Audio() {
		sound, err := audio.Decode(c.Data, c.Raw, limits.ClipSeconds)
		if err != nil {
			return nil, err
		}
		return words.FromSamples(sound.Samples), nil
	}
	events, err := eventfile.Read(c.Data, s)
	if err != nil {
		return nil, err
	}
	return words.FromEvents(events, s)
}

// Background is Utterance for a clip that may be very long. It never holds all
// the samples, which take five times the memory of their frames.
func (c Clip) Background(s words.Settings) (*words.Utterance, error) {
	if !s.Audio() || c.suits(s) != nil {
		return c.Utterance(s)
	}
	stream, err := c.open()
	if err != nil {
		return nil, err
	}
	var (
		analyser features.Analyser
		frames   []features.Frame
		samples  = make([]float32, audio.Rate)
	)
	for len(frames) <= limits.BackgroundSeconds*features.Rate/features.Hop {
		n, err := stream.Read(samples)
		if errors.Is(err, io.EOF) {
			return words.FromFrames(frames), nil
		}
		if err != nil {
			return nil, err
		}
		frames = analyser.Feed(frames, samples[:n])
	}
	return nil, fault.New(fault.TooLarge, "the audio is longer than %d seconds", limits.BackgroundSeconds)
}

// MediaType returns the type of a clip that has been decoded. That of raw
// samples has their encoding, rate and channels as its parameters.
func (c Clip) MediaType() string {
	stream, err := c.open()
	switch {
	case c.isJSON() || err != nil:
		return "application/json"
	case stream.MediaType() != "":
		return stream.MediaType()
	}
	return fmt.Sprintf("application/octet-stream; encoding=%s; rate=%d; channels=%d", c.Raw.Encoding, c.Raw.Rate, max(c.Raw.Channels, 1))
}

// suits refuses events where audio is due, and audio where events are.
func (c Clip) suits(s words.Settings) error {
	switch events := c.isJSON(); {
	case s.Audio() && events:
		return fault.New(fault.Unsupported, `the body is JSON, but must be audio; events need a recogniser made with "input":"events"`)
	case !s.Audio() && !events && c.isAudio():
		return fault.New(fault.Unsupported, "the body is audio, but the recogniser takes events; /v1/features turns audio into events")
	}
	return nil
}

func (c Clip) isJSON() bool {
	head, _ := io.ReadAll(jsonio.Text(bytes.NewReader(c.Data[:min(len(c.Data), 64)]))) // a cut-off character does not matter
	head = bytes.TrimSpace(head)
	return c.Raw == nil && len(head) > 0 && (head[0] == '{' || head[0] == '[')
}

func (c Clip) isAudio() bool {
	_, err := c.open()
	return err == nil
}

func (c Clip) open() (*audio.Stream, error) { return audio.Open(bytes.NewReader(c.Data), c.Raw) }

// Package clip turns what a caller sent, audio, events or samples, into an utterance.
package clip

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/eventfile"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/input/samplefile"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// Clip is an audio file, raw audio, events or a sensor's samples.
type Clip struct {
	Data    []byte
	Raw     *audio.Raw // nil unless Data is raw audio
	Columns []string   // to take, if Data is a table of samples
}

// Utterance decodes a clip that holds a word, for a recogniser with these settings.
func (c Clip) Utterance(ctx context.Context, s recogniser.Settings) (*recogniser.Utterance, error) {
	if s.Audio() {
		return c.decodeAudio(ctx)
	}
	u, err := c.decodeNumbers(ctx, s)
	if c.Raw != nil || err != nil && !c.isJSON() && c.isAudio() {
		return nil, fault.New(fault.Unsupported,
			"the body is audio, but the recogniser takes events or samples; /v1/features turns audio into events")
	}
	return u, err
}

func (c Clip) decodeAudio(ctx context.Context) (*recogniser.Utterance, error) {
	if c.isJSON() {
		return nil, fault.New(fault.Unsupported, `the body is JSON, but must be audio, or {"text":"…"} alone to teach; `+
			`events need a recogniser made with "input":"events", and samples one with "input":"samples"`)
	}
	samples, err := audio.Decode(ctx, c.Data, c.Raw, limits.ClipSeconds)
	if err != nil {
		return nil, err
	}
	if err := ram.Reserve(ctx, analysisBytes(len(samples))); err != nil {
		return nil, err
	}
	return recogniser.FromSamples(samples), nil
}

func (c Clip) decodeNumbers(ctx context.Context, s recogniser.Settings) (*recogniser.Utterance, error) {
	if err := ram.Reserve(ctx, 2*int64(len(c.Data))+jsonio.DecodedSize(c.Data)); err != nil {
		return nil, err
	}
	if s.Samples() {
		values, err := samplefile.Read(ctx, c.Data, samplefile.Shape{Channels: s.Channels, Columns: c.Columns})
		if err != nil {
			return nil, err
		}
		return recogniser.FromRows(values, s)
	}
	// A table has an event on each line, and they are copied as they grow.
	const perLine = 3 * 24
	if err := ram.Reserve(ctx, perLine*int64(min(bytes.Count(c.Data, []byte("\n")), limits.ClipEvents))); err != nil {
		return nil, err
	}
	events, err := eventfile.Read(c.Data, s)
	if err != nil {
		return nil, err
	}
	return recogniser.FromEvents(events, s)
}

// Kept returns a copy of the clip as it is stored: audio as it is, and events
// or samples as the one JSON document of their utterance, however they were spelt.
func (c Clip) Kept(ctx context.Context, u *recogniser.Utterance, s recogniser.Settings) (kept Clip, err error) {
	switch {
	case s.Audio():
		kept = c
	case s.Samples():
		kept.Data, err = samplefile.Marshal(ctx, u.Rows(), s.Channels)
	default:
		kept.Data, err = json.Marshal(eventfile.Document{Channels: s.Channels, Events: u.Events(recogniser.Peaks)})
	}
	kept.Data = bytes.Clone(kept.Data)
	return kept, err
}

// analysisBytes bounds the memory that the engine takes to analyse so many samples.
func analysisBytes(samples int) int64 {
	return int64(samples) * int64(recogniser.AudioBytesPerSecond) / audio.Rate
}

// Background is Utterance for a clip that may be very long. It never holds all
// the samples, which take more memory than their analysis.
func (c Clip) Background(ctx context.Context, s recogniser.Settings) (*recogniser.Utterance, error) {
	if !s.Audio() || c.isJSON() {
		return c.Utterance(ctx, s)
	}
	stream, err := audio.Open(ctx, bytes.NewReader(c.Data), c.Raw)
	if err != nil {
		return nil, err
	}
	recorder := recogniser.NewRecorder()
	samples := make([]float32, audio.Rate)
	for heard := 0; heard <= limits.BackgroundSeconds*audio.Rate; {
		n, err := stream.Read(samples)
		if errors.Is(err, io.EOF) {
			return recorder.Utterance(), nil
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if err := ram.Reserve(ctx, analysisBytes(n)); err != nil {
			return nil, err
		}
		recorder.Feed(samples[:n])
		heard += n
	}
	return nil, fault.New(fault.TooLarge, "the audio is longer than %d seconds", limits.BackgroundSeconds)
}

// MediaType returns the type of a clip that has been decoded. That of raw
// samples has their encoding, rate and channels as its parameters.
func (c Clip) MediaType() string {
	mediaType, isAudio := audio.MediaType(c.Data, c.Raw)
	switch {
	case c.isJSON() || !isAudio:
		return "application/json"
	case mediaType != "":
		return mediaType
	}
	return fmt.Sprintf("application/octet-stream; encoding=%s; rate=%d; channels=%d",
		c.Raw.Encoding, c.Raw.Rate, max(c.Raw.Channels, 1))
}

// IsRaw reports whether the clip is described as raw audio, and has no header that overrules that.
func (c Clip) IsRaw() bool {
	if c.Raw == nil {
		return false
	}
	mediaType, _ := audio.MediaType(c.Data, c.Raw)
	return mediaType == ""
}

func (c Clip) isJSON() bool {
	start := c.Data[:min(len(c.Data), 64)]
	head, _ := io.ReadAll(jsonio.Text(bytes.NewReader(start))) // a cut-off character does not matter
	head = bytes.TrimSpace(head)
	return c.Raw == nil && len(head) > 0 && (head[0] == '{' || head[0] == '[')
}

func (c Clip) isAudio() bool {
	_, known := audio.MediaType(c.Data, c.Raw)
	return known
}

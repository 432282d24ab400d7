package wyoming

import (
	"context"
	"errors"
	"io"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// transcription is a transcribe event that has yet to be answered.
type transcription struct {
	transcribe
	samples  []float32
	handover handover // nil unless the client has just heard a wake word
	// failure is why the audio cannot be heard. It is told only when the audio has
	// ended, since some clients read nothing until they have sent it all.
	failure error
	memory  *ram.Part
}

var (
	errUtteranceTooLong = fault.New(fault.TooLarge, "the audio is longer than %d seconds", limits.ClipSeconds)
	errPhraseTooLong    = fault.New(fault.TooLarge, "the utterance is longer than a phrase may be")
)

// record adds a run of chunks to the transcription.
func (s *session) record(ctx context.Context) error {
	t := s.transcription
	chunks := &chunkReader{session: s, ctx: ctx, format: s.chunk.format}
	if t.failure == nil {
		t.failure = t.decode(ctx, chunks)
	}
	// What is left of the run is dropped. If the connection has failed, this is what says so.
	_, err := io.Copy(io.Discard, chunks)
	return err
}

func (t *transcription) decode(ctx context.Context, chunks *chunkReader) error {
	// The decoder's memory is given back here, and that of the samples with the transcript.
	ctx, release := ram.Temporary(ctx)
	defer release()
	raw, err := chunks.format.raw()
	if err != nil {
		return err
	}
	stream, err := audio.Open(ctx, chunks, raw)
	if err != nil {
		return err
	}
	buffer := make([]float32, audio.Rate/4)
	for len(t.samples) <= limits.ClipSeconds*audio.Rate {
		n, err := stream.Read(buffer)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		// Appending may hold the samples twice over, and then they are analysed.
		seconds := int64(len(t.samples)+n)/audio.Rate + 1
		if err := t.memory.Resize(seconds * int64(2*4*audio.Rate+recogniser.AudioBytesPerSecond)); err != nil {
			return err
		}
		t.samples = append(t.samples, buffer[:n]...)
	}
	return errUtteranceTooLong
}

// answer ends the transcription. A failure ends the session with an error event. Older
// versions of Home Assistant ignore that, and fail only when the connection closes.
func (s *session) answer(ctx context.Context) error {
	t := s.transcription
	s.transcription = nil
	defer t.memory.Release()
	if t.failure != nil {
		return t.failure
	}
	text, err := s.recognise(ctx, t)
	if err != nil {
		return err
	}
	return writeEvent(s.conn, typeTranscript, transcript{Text: text, Language: t.Language, Context: t.Context})
}

// utterance returns the audio, after any that was handed over.
func (t *transcription) utterance(ctx context.Context) (*recogniser.Utterance, error) {
	data := t.handover.audio()
	if len(data) < assistFormat.Width {
		return recogniser.FromSamples(t.samples), nil
	}
	raw, _ := assistFormat.raw() // Its width is one that is read.
	before, err := audio.Decode(ctx, data, raw, limits.ClipSeconds)
	if err != nil {
		return nil, err
	}
	analysis := (len(before)/audio.Rate + 1) * recogniser.AudioBytesPerSecond
	if err := ram.Reserve(ctx, int64(4*(len(before)+len(t.samples))+analysis)); err != nil {
		return nil, err
	}
	return recogniser.FromSamples(join(before, t.samples)), nil
}

// recognise returns the text of the best match among the recognisers that are served, or of the one that is named.
func (s *Server) recognise(ctx context.Context, t *transcription) (text string, _ error) {
	ctx, release := ram.Temporary(ctx)
	defer release()
	served, err := s.served(ctx)
	if err != nil {
		return "", err
	}
	utterance, err := t.utterance(ctx)
	if err != nil {
		return "", err
	}
	best := 0.0
	tooLong := false
	for _, r := range served {
		if t.Name != "" && t.Name != r.Name {
			continue
		}
		result, err := s.Streams.Recognise(ctx, r, utterance)
		if err != nil {
			return "", err
		}
		tooLong = tooLong || result.Reason == recogniser.TooLong
		if m := result.Match; m != nil && m.Score > best {
			text = m.Text()
			best = m.Score
		}
	}
	if text == "" && tooLong {
		return "", errPhraseTooLong
	}
	return text, nil
}

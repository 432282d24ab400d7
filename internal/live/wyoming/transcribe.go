package wyoming

import (
	"context"
	"errors"
	"io"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// transcription is a transcribe event that has yet to be answered.
type transcription struct {
	transcribe
	samples []float32
	// failure is why the audio cannot be heard. It is logged, and the transcript
	// is empty, since Home Assistant would wait through an error event.
	failure error
	memory  *ram.Part
}

var (
	errUtteranceTooLong = errors.New("the audio is longer than a clip may be")
	errPhraseTooLong    = errors.New("the utterance is longer than a phrase may be")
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

// answer ends the transcription with a transcript, whatever has gone wrong.
func (s *session) answer(ctx context.Context) error {
	t := s.transcription
	s.transcription = nil
	defer t.memory.Release()
	text := ""
	err := t.failure
	if err == nil {
		text, err = s.recognise(ctx, t)
	}
	if err != nil {
		s.Logger.Warn("Wyoming transcript is empty", "client", s.conn.RemoteAddr().String(), "error", err.Error())
	}
	return writeEvent(s.conn, typeTranscript, transcript{Text: text, Language: t.Language, Context: t.Context})
}

// recognise returns the text of the best match among the recognisers that are served, or of the one that is named.
func (s *Server) recognise(ctx context.Context, t *transcription) (text string, _ error) {
	ctx, release := ram.Temporary(ctx)
	defer release()
	served, err := s.served(ctx)
	if err != nil {
		return "", err
	}
	utterance := recogniser.FromSamples(t.samples)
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

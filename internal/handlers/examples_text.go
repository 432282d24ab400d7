package handlers

import (
	"context"
	"strings"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
)

// Speaker turns text into several recordings of it.
type Speaker interface {
	Speak(ctx context.Context, text string) (files [][]byte, err error)
}

// spoken returns a request's clips of audio, with recordings in place of one that is {"text":…}.
func (s *Server) spoken(ctx context.Context, clips []sentClip) ([]sentClip, error) {
	text, isText := textOf(clips)
	if !isText {
		return clips, nil
	}
	switch {
	case text == "" || len(text) > limits.SpokenTextBytes:
		return nil, fault.Invalidf("text: must have 1 to %d bytes", limits.SpokenTextBytes)
	case s.speaker == nil:
		return nil, fault.Invalidf("text: this server has no text-to-speech service; start it with --tts, or send a recording")
	}
	files, err := s.speaker.Speak(ctx, text)
	takes := make([]sentClip, len(files))
	for i, file := range files {
		takes[i].Clip = clip.Clip{Data: file}
	}
	return takes, err
}

// textOf returns the text of a request whose one clip is {"text":…}.
func textOf(clips []sentClip) (text string, isText bool) {
	var typed struct {
		Text *string `json:"text"`
	}
	data := clips[0].Data
	if len(clips) > 1 || len(data) > smallBody || jsonio.Unmarshal(data, &typed) != nil || typed.Text == nil {
		return "", false
	}
	return strings.TrimSpace(*typed.Text), true
}

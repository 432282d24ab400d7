package live

import (
	"context"
	"slices"

	"github.com/engram/engram/internal/input/clip"
)

const (
	// A stream's first few windows of raw audio are examined as clips. Each starts on a frame.
	windowBytes = 48 * 5000
	windows     = 10

	// mostExamined bounds the memory of all windows. A stream that opens beside more others gets no hint.
	mostExamined = 16
)

// examine warns if the audio in the window is a taught word under another
// description. That, or any word that is heard as described, ends the search.
func (s *Stream) examine(ctx context.Context) error {
	window := s.window
	s.window.Data = slices.Clone(window.Data[min(windowBytes, len(window.Data)):])
	s.examined++
	if s.detections > 0 || s.lost || s.examined > windows || !window.IsRaw() {
		s.window = clip.Clip{}
		return nil
	}
	signs := window.Signs(ctx)
	sub := s.subscriptions[0]
	vocabulary, err := sub.recogniser.Vocabulary()
	if err != nil || !signs.Unusual() {
		return err
	}
	hint := signs.Match(ctx, vocabulary, sub.options)
	if hint == "" || window.Heard(ctx, vocabulary, sub.options) != nil { // It may only have lacked its wake word.
		return nil
	}
	s.window = clip.Clip{}
	return s.warn(clip.RawFormat, hint)
}

package handlers

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/live"
)

func (s *Server) streamRoutes() []route {
	const path = recogniserPath + "/stream"
	query := slices.Concat(rawQuery, listenQuery, []string{"flush_after"})
	return []route{
		{method: http.MethodPost, pattern: path, access: reader, query: query, handle: s.streamDuplex},
		{method: http.MethodPut, pattern: path, access: reader, query: query, handle: s.streamDuplex},
		{method: http.MethodGet, pattern: path, access: reader, query: query, handle: s.streamSocket},
	}
}

// detectionLine reports one utterance of a word or a phrase.
type detectionLine struct {
	Type string `json:"type"` // detection
	matchView
}

func newDetectionLine(d recogniser.Match) detectionLine {
	return detectionLine{Type: "detection", matchView: viewMatch(d)}
}

// warningLine reports something that went unheard. The stream goes on.
type warningLine struct {
	Type string `json:"type"` // warning
	recogniser.Warning
}

func newWarningLine(w recogniser.Warning) warningLine {
	return warningLine{Type: "warning", Warning: w}
}

// endLine is the last line of a stream that does not fail.
type endLine struct {
	Type       string  `json:"type"`       // end
	Reason     string  `json:"reason"`     // input_ended or shutdown
	Seconds    float64 `json:"seconds"`    // of input that were heard
	Detections int     `json:"detections"` // lines sent
}

const (
	reasonInputEnded = "input_ended"
	reasonShutdown   = "shutdown"
)

// liveStream is an open stream, with the kind of input that it expects.
type liveStream struct {
	*live.Stream
	takesAudio bool
	raw        *audio.Raw
}

// openStream opens the stream that r asks for, until the response is written.
func (s *Server) openStream(r *request) (liveStream, error) {
	stored, err := s.recogniser(r)
	if err != nil {
		return liveStream{}, err
	}
	raw, err := rawFormat(r)
	if err != nil {
		return liveStream{}, err
	}
	options, err := listenOptions(r, stored)
	if err != nil {
		return liveStream{}, err
	}
	flushAfter, err := queryFlushAfter(r)
	if err != nil {
		return liveStream{}, err
	}
	takesAudio := stored.Settings.Audio()
	switch {
	case takesAudio && r.isNDJSON():
		return liveStream{}, errEventsToAudio
	case !takesAudio && raw != nil:
		return liveStream{}, fault.Invalidf(
			"query parameter encoding: this recogniser takes %s, not audio", stored.Input())
	}
	stream, err := s.streams.Open(r.Context(), options, stored)
	if err != nil {
		return liveStream{}, err
	}
	stream.FlushAfter = flushAfter
	stream.ExamineRaw = true
	r.atEnd(stream.Close)
	return liveStream{stream, takesAudio, raw}, nil
}

// queryFlushAfter returns the pause in the input after which a stream decides what it has heard, or 0 for none.
func queryFlushAfter(r *request) (time.Duration, error) {
	seconds, err := r.queryFloat("flush_after")
	if err != nil || seconds == nil {
		return 0, err
	}
	if *seconds < limits.LeastFlushAfter.Seconds() || *seconds > limits.Patience.Seconds() {
		return 0, fault.Invalidf("query parameter flush_after: must be from %v to %v seconds",
			limits.LeastFlushAfter.Seconds(), limits.Patience.Seconds())
	}
	return time.Duration(*seconds * float64(time.Second)), nil
}

var errEventsToAudio = fault.New(fault.Unsupported, "this recogniser takes audio, not events or other text")

// reserved returns the stream's input, with memory reserved for long lines of text.
func (s liveStream) reserved(r *request, input io.Reader) io.Reader {
	if s.takesAudio {
		return input
	}
	return jsonio.ReserveLines(r.Context(), input)
}

// run listens to client, and returns the line that ends the stream.
func (s liveStream) run(r *request, client live.Client) (endLine, error) {
	reason := reasonInputEnded
	err := s.Listen(r.Context(), client, s.raw)
	if errors.Is(err, live.ErrShutdown) {
		reason = reasonShutdown
		err = nil
	}
	return endLine{Type: "end", Reason: reason, Seconds: s.Seconds(), Detections: s.Detections()}, err
}

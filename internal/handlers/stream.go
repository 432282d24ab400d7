package handlers

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/engram/engram/internal/engine/recogniser/spotting"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/jsonio"
	"github.com/engram/engram/internal/live"
)

func (s *Server) streamRoutes() []route {
	const path = recogniserPath + "/stream"
	query := slices.Concat(rawQuery, listenQuery)
	return []route{
		{method: http.MethodPost, pattern: path, access: reader, query: query, handle: s.streamDuplex},
		{method: http.MethodPut, pattern: path, access: reader, query: query, handle: s.streamDuplex},
		{method: http.MethodGet, pattern: path, access: reader, query: query, handle: s.streamSocket},
	}
}

// detectionLine reports one utterance of a word.
type detectionLine struct {
	Type string `json:"type"` // detection
	matchView
}

func newDetectionLine(d spotting.Detection) detectionLine {
	return detectionLine{Type: "detection", matchView: viewMatch(d)}
}

// endLine is the last line of a stream that does not fail.
type endLine struct {
	Type       string  `json:"type"`       // end
	Reason     string  `json:"reason"`     // input_ended or shutdown
	Seconds    float64 `json:"seconds"`    // of audio, or of the events' time, that were heard
	Detections int     `json:"detections"` // lines sent
}

const (
	reasonInputEnded = "input_ended"
	reasonShutdown   = "shutdown"
)

// liveStream is an open stream and what its input is to be.
type liveStream struct {
	*live.Stream
	takesAudio bool
	raw        *audio.Raw
}

// openStream opens the stream that r asks for, until the response is written.
func (s *Server) openStream(r *request) (liveStream, error) {
	recogniser, err := s.recogniser(r)
	if err != nil {
		return liveStream{}, err
	}
	if cmp.Or(r.query.Get("model"), coincidenceModel) != coincidenceModel {
		return liveStream{}, fault.Invalidf("query parameter model: only %s hears streams", coincidenceModel)
	}
	raw, err := rawFormat(r)
	if err != nil {
		return liveStream{}, err
	}
	options, err := listenOptions(r, recogniser)
	if err != nil {
		return liveStream{}, err
	}
	if !r.query.Has("threshold") {
		options.Threshold = nil // the recogniser's own may change while the stream is open
	}
	takesAudio := recogniser.Settings.Audio()
	switch {
	case takesAudio && r.isNDJSON():
		return liveStream{}, errEventsToAudio
	case !takesAudio && raw != nil:
		return liveStream{}, fault.Invalidf("query parameter encoding: this recogniser takes events as NDJSON, not audio")
	}
	stream, err := s.streams.Open(options, recogniser)
	if err != nil {
		return liveStream{}, err
	}
	r.atEnd(stream.Close)
	return liveStream{stream, takesAudio, raw}, nil
}

var errEventsToAudio = fault.New(fault.Unsupported, "this recogniser takes audio, not events or other text")

// reserving returns the stream's input, which reserves memory for long lines of events.
func (s liveStream) reserving(r *request, input io.Reader) io.Reader {
	if s.takesAudio {
		return input
	}
	return jsonio.ReserveLines(r.Context(), input)
}

// run listens to client, and returns the line that ends the stream.
func (s liveStream) run(r *request, client live.Client) (endLine, error) {
	reason, err := reasonInputEnded, s.Listen(r.Context(), client, s.raw)
	if errors.Is(err, live.ErrShutdown) {
		reason, err = reasonShutdown, nil
	}
	return endLine{Type: "end", Reason: reason, Seconds: s.Seconds(), Detections: s.Detections()}, err
}

// headerWait is how long the status waits for the start of the body, so that a
// body of the wrong kind can get a 4xx. It cannot wait for ever, since some
// clients send nothing until they have it.
const headerWait = 200 * time.Millisecond

func (s *Server) streamDuplex(r *request) (response, error) {
	if err := r.writer.control.EnableFullDuplex(); err != nil {
		return nil, err
	}
	if r.ProtoMajor == 1 {
		// The answer may end before the body does, and net/http then reads on.
		r.writer.Header().Set("Connection", "close")
		r.atEnd(func() { _ = r.writer.control.SetReadDeadline(time.Now().Add(time.Second)) })
	}
	stream, err := s.openStream(r)
	if err != nil {
		return nil, err
	}
	return streamed(func(lines *lineWriter) error {
		client := &duplexClient{Reader: stream.reserving(r, r.liveBody()), lines: lines}
		end, err := client.while(func() (endLine, error) { return stream.run(r, client) })
		if err != nil {
			return err
		}
		return sendLine(lines, end)
	}), nil
}

// duplexClient reads a request's body while it writes the response.
type duplexClient struct {
	io.Reader
	lines *lineWriter
	begun sync.Once
}

// while calls Begin if listen has not within headerWait, and never after it.
func (c *duplexClient) while(listen func() (endLine, error)) (endLine, error) {
	defer c.begun.Do(func() {})
	defer time.AfterFunc(headerWait, c.Begin).Stop()
	return listen()
}

func (c *duplexClient) Begin() {
	c.begun.Do(func() { _ = c.lines.begin() }) // if the client has gone, the next read or write says so
}

func (c *duplexClient) Interrupt() { c.lines.request.reader.interrupt() }

func (c *duplexClient) Detect(d spotting.Detection) error {
	return sendLine(c.lines, newDetectionLine(d))
}

package handlers

import (
	"io"
	"sync"
	"time"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
)

const (
	// headerWait is how long the status waits for the start of the body, so that a
	// body of the wrong kind can get a 4xx. It cannot wait for ever, since some
	// clients send nothing until they have it.
	headerWait = 200 * time.Millisecond

	// The answer to a body of known length is withheld until the body ends, unless the
	// body arrives as a live source does: it falls fileWait behind twice real time,
	// or it pauses for longestPause.
	fileWait     = time.Second
	longestPause = 5 * time.Second
)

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
		// nginx stops passing on a body once the answer has begun.
		lines.withheld = r.ContentLength > 0
		client := &duplexClient{body: stream.reserved(r, r.liveBody()), lines: lines, heard: stream.Seconds}
		end, err := client.withTimers(func() (endLine, error) { return stream.run(r, client) })
		if err != nil {
			return err
		}
		return sendLine(lines, end)
	}), nil
}

// duplexClient reads a request's body while it writes the response.
type duplexClient struct {
	body   io.Reader
	heard  func() float64 // seconds of input so far
	waited time.Duration  // for the body

	mu       sync.Mutex // guards the rest, which timers use too
	lines    *lineWriter
	accepted bool // the input is of a kind that is read
	ended    bool // no timer may write any more
}

// withTimers runs listen. It sends the status within headerWait unless lines are
// withheld, and sends any withheld lines when listen returns.
func (c *duplexClient) withTimers(listen func() (endLine, error)) (endLine, error) {
	if !c.lines.withheld {
		timer := time.AfterFunc(headerWait, c.release)
		defer timer.Stop()
	}
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.ended = true
		c.lines.withheld = false
		if c.accepted {
			_ = c.lines.flush() // if the client has gone, the last line's write says so
		}
	}()
	return listen()
}

// release sends the status and what has been withheld, and lets later lines go at once.
func (c *duplexClient) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.ended {
		c.lines.withheld = false
		_ = c.lines.flush() // if the client has gone, the next read or write says so
	}
}

func (c *duplexClient) isWithheld() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lines.withheld
}

func (c *duplexClient) Read(p []byte) (int, error) {
	if c.isWithheld() {
		allowed := fileWait.Seconds() + c.heard()/2 - c.waited.Seconds()
		wait := time.Duration(min(allowed, longestPause.Seconds()) * float64(time.Second))
		timer := time.AfterFunc(wait, c.release)
		defer timer.Stop()
	}
	began := time.Now()
	n, err := c.body.Read(p)
	c.waited += time.Since(began)
	if fault.KindOf(err) == fault.Timeout {
		err = fault.New(fault.Timeout, "%v; if a proxy such as nginx stopped it when the answer began, "+
			"send a recording whole with its Content-Length, or live input over the WebSocket", err)
	}
	return n, err
}

func (c *duplexClient) Begin() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.accepted = true
	_ = c.lines.flush() // if the client has gone, the next read or write says so
}

func (c *duplexClient) Interrupt() { c.lines.request.reader.interrupt() }

func (c *duplexClient) Detect(d recogniser.Match) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return sendLine(c.lines, newDetectionLine(d))
}

func (c *duplexClient) Warn(w recogniser.Warning) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return sendLine(c.lines, newWarningLine(w))
}

package handlers

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/live"
)

// socketProtocol is what the server answers to a browser's list of
// subprotocols, so that it need not repeat the one that holds the key.
const socketProtocol = "engram"

var errSocketClosed = errors.New("the WebSocket was closed")

func (s *Server) streamSocket(r *request) (response, error) {
	stream, err := s.openStream(r)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(strings.ToLower(r.Header.Get("Upgrade")), "websocket") {
		return nil, fault.Invalidf("GET opens a WebSocket here; to stream over plain HTTP, use POST or PUT")
	}
	return func(r *request) error {
		// The guard has checked the origin, where there is no key to check instead.
		conn, err := websocket.Accept(&r.writer, r.Request, &websocket.AcceptOptions{
			Subprotocols:       []string{socketProtocol},
			InsecureSkipVerify: true,
		})
		if err != nil {
			r.failureSent = true
			return fault.Wrap(err, fault.Invalid, "the WebSocket handshake is malformed")
		}
		defer func() { _ = conn.CloseNow() }() // it is usually closed already
		client := newSocketClient(r, conn, stream)
		defer client.input.Close()
		return client.finish(stream.run(r, client))
	}, nil
}

// socketClient joins a WebSocket's messages into one input.
//
// They are received on a goroutine of their own, because the library can give
// up a read only by closing the connection, and then no last message could go.
type socketClient struct {
	request    *request
	conn       *websocket.Conn
	takesAudio bool
	input      *io.PipeReader
	reserved   io.Reader // input, as the stream reads it
	received   *io.PipeWriter
	text       *bufio.Reader
	idle       *time.Timer
}

func newSocketClient(r *request, conn *websocket.Conn, stream liveStream) *socketClient {
	c := &socketClient{request: r, conn: conn, takesAudio: stream.takesAudio, text: bufio.NewReader(nil)}
	c.input, c.received = io.Pipe()
	c.reserved = stream.reserved(r, c.input)
	c.idle = time.AfterFunc(r.server.patience, func() {
		c.received.CloseWithError(fault.New(fault.Timeout, "no input came for %v", r.server.patience))
	})
	conn.SetReadLimit(-1) // no message is held whole
	go func() { c.received.CloseWithError(c.receive()) }()
	return c
}

// receive passes messages on until the one that ends the input.
func (c *socketClient) receive() error {
	buffer := make([]byte, 16<<10)
	for {
		kind, message, err := c.conn.Reader(context.Background())
		if err != nil {
			return errSocketClosed
		}
		if kind == websocket.MessageText {
			c.text.Reset(message)
			start, _ := c.text.Peek(c.text.Size()) // a shorter message is peeked whole
			switch {
			case isEndMessage(start):
				return io.EOF
			case len(start) == 0:
				continue
			case c.takesAudio:
				return fault.At(errEventsToAudio, `a text message other than {"type":"end"}`)
			}
			message = &lineEnder{Reader: c.text}
		}
		if _, err := io.CopyBuffer(c.received, message, buffer); err != nil {
			return errSocketClosed
		}
	}
}

// lineEnder ends a message's last line, if the client has not.
type lineEnder struct {
	io.Reader
	last byte
}

func (l *lineEnder) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if n == 0 && err == io.EOF && l.last != '\n' {
		n = copy(p, "\n")
	}
	if n > 0 {
		l.last = p[n-1]
		err = nil
	}
	return n, err
}

func isEndMessage(text []byte) bool {
	var message struct {
		Type string `json:"type"`
	}
	return json.Unmarshal(text, &message, json.RejectUnknownMembers(true)) == nil && message.Type == "end"
}

func (c *socketClient) Read(p []byte) (int, error) {
	c.idle.Reset(c.request.server.patience)
	defer c.idle.Stop()
	return c.reserved.Read(p)
}

func (c *socketClient) Interrupt() { c.received.CloseWithError(live.ErrShutdown) }

func (c *socketClient) Begin() {}

func (c *socketClient) Detect(d recogniser.Match) error {
	return sendMessage(c, newDetectionLine(d))
}

func (c *socketClient) Warn(w recogniser.Warning) error { return sendMessage(c, newWarningLine(w)) }

// finish sends the last message, and closes with the status that goes with it.
func (c *socketClient) finish(end endLine, failure error) error {
	c.request.failureSent = true // there is no HTTP response left to cut off
	status := websocket.StatusNormalClosure
	switch {
	case errors.Is(failure, errSocketClosed):
		return nil
	case failure != nil:
		status = websocket.StatusPolicyViolation
		if statusOf(failure) >= http.StatusInternalServerError {
			status = websocket.StatusInternalError
		}
		_ = sendMessage(c, newErrorLine(c.request, failure)) // the first failure is the one to log
	default:
		if end.Reason == reasonShutdown {
			status = websocket.StatusGoingAway
		}
		_ = sendMessage(c, end) // a client need not wait for it
	}
	c.input.Close()
	_ = c.conn.Close(status, "")
	return failure
}

func sendMessage[T any](c *socketClient, message T) error {
	text, err := json.Marshal(&message, encoding)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), c.request.server.patience)
	defer cancel()
	if c.conn.Write(ctx, websocket.MessageText, text) != nil {
		return errSocketClosed
	}
	return nil
}

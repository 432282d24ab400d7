package handlers

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/eventfile"
)

const (
	homeStream     = homePath + "/stream?encoding=f32le&rate=16000"
	gesturesStream = gesturesPath + "/stream"
)

// streamLine is any line of a stream.
type streamLine struct {
	Type string `json:"type"`
	matchView
	recogniser.Warning
	Reason     string  `json:"reason"`
	Seconds    float64 `json:"seconds"`
	Detections int     `json:"detections"`
	Status     int     `json:"status"`
	Detail     string  `json:"detail"`
}

// said returns recordings from samples/ as homeStream takes them. "" is a second of silence.
func said(t *testing.T, names ...string) string {
	t.Helper()
	var samples []float32
	for _, name := range names {
		clip := make([]float32, audio.Rate)
		var err error
		if name != "" {
			clip, err = audio.Decode(t.Context(), []byte(sampleWAV(t, name)), nil, 10)
		}
		if err != nil {
			t.Fatal(err)
		}
		samples = append(samples, clip...)
	}
	data, err := binary.Append(nil, binary.LittleEndian, samples)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// conversation is the client's end of an open stream.
type conversation struct {
	t       *testing.T
	send    func(input string)
	finish  func() // ends the input
	hangUp  func()
	receive func() ([]byte, error)
}

// opener opens a stream and waits for the server to accept it.
type opener func(s *testServer, path string) conversation

// overEachTransport runs a test over HTTP and over a WebSocket.
func overEachTransport(t *testing.T, test func(t *testing.T, open opener)) {
	for name, open := range map[string]opener{"HTTP": openDuplex, "WebSocket": openSocket} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open)
		})
	}
}

// patient returns a context that fails a test which would otherwise hang.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func openDuplex(s *testServer, path string) conversation {
	return duplex(s.t, http.DefaultClient, http.MethodPost, s.url+path, nil)
}

func duplex(t *testing.T, client *http.Client, method, url string, header http.Header) conversation {
	t.Helper()
	body, input := io.Pipe()
	ctx, hangUp := context.WithCancel(patient(t))
	context.AfterFunc(ctx, func() { input.CloseWithError(ctx.Err()) })
	request, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		t.Fatal(err)
	}
	if header != nil {
		request.Header = header
	}
	response, err := client.Do(request) //nolint:bodyclose // closed with ctx
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatal(response, err)
	}
	lines := bufio.NewReader(response.Body)
	return conversation{
		t:       t,
		send:    func(text string) { _, _ = io.WriteString(input, text) }, // a failure shows in what is received
		finish:  func() { input.Close() },
		hangUp:  hangUp,
		receive: func() ([]byte, error) { return lines.ReadBytes('\n') },
	}
}

func dial(s *testServer, path string, options *websocket.DialOptions) *websocket.Conn {
	s.t.Helper()
	conn, _, err := websocket.Dial(patient(s.t), s.url+path, options) //nolint:bodyclose // the library does
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

func openSocket(s *testServer, path string) conversation {
	conn := dial(s, path, nil)
	ctx := patient(s.t)
	kind := websocket.MessageBinary
	if !strings.HasPrefix(path, homePath) {
		kind = websocket.MessageText
	}
	return conversation{
		t:      s.t,
		send:   func(text string) { _ = conn.Write(ctx, kind, []byte(text)) },
		finish: func() { _ = conn.Write(ctx, websocket.MessageText, []byte(`{"type": "end"}`)) },
		hangUp: func() { _ = conn.CloseNow() },
		receive: func() ([]byte, error) {
			_, text, err := conn.Read(ctx)
			return text, err
		},
	}
}

// next returns the next line, which must be of this type.
func (c conversation) next(kind string) streamLine {
	c.t.Helper()
	text, err := c.receive()
	if err != nil {
		c.t.Fatalf("no %s line: %v", kind, err)
	}
	line := decode[streamLine](reply{t: c.t, body: text})
	if line.Type != kind {
		c.t.Fatalf("got %s, want a %s line", text, kind)
	}
	return line
}

func (c conversation) wantWord(word string) streamLine {
	c.t.Helper()
	line := c.next("detection")
	if line.Word != word {
		c.t.Fatalf("heard %+v, want %s", line.matchView, word)
	}
	return line
}

func (c conversation) wantEnd(reason string) streamLine {
	c.t.Helper()
	line := c.next("end")
	if line.Reason != reason {
		c.t.Errorf("the stream ended with %q, want %q", line.Reason, reason)
	}
	c.wantClosed(map[string]websocket.StatusCode{
		reasonInputEnded: websocket.StatusNormalClosure,
		reasonShutdown:   websocket.StatusGoingAway,
	}[reason])
	return line
}

func (c conversation) wantError(status int, phrase string) {
	c.t.Helper()
	if line := c.next("error"); line.Status != status || !strings.Contains(line.Detail, phrase) {
		c.t.Errorf("got %d %q, want %d with %q", line.Status, line.Detail, status, phrase)
	}
	c.wantClosed(websocket.StatusPolicyViolation)
}

func (c conversation) wantClosed(status websocket.StatusCode) {
	c.t.Helper()
	if text, err := c.receive(); !errors.Is(err, io.EOF) && websocket.CloseStatus(err) != status {
		c.t.Errorf("after the last line came %q, %v", text, err)
	}
}

// awaitMetric waits until the metrics have this line.
func (s *testServer) awaitMetric(line string) {
	s.t.Helper()
	ctx := patient(s.t)
	for !strings.Contains(string(s.do("GET", "/metrics", "").body), "\n"+line+"\n") {
		if ctx.Err() != nil {
			s.t.Fatalf("the metrics never had %s", line)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func inOrder(d eventfile.Document) eventfile.Document {
	slices.SortFunc(d.Events, func(a, b features.Event) int { return cmp.Compare(a.Time, b.Time) })
	return d
}

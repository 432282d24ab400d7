package wyoming

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/engram/engram/internal/handlers"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/metrics"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/store"
	"github.com/engram/engram/internal/testenv"
)

const usualFormat = `"rate": 16000, "width": 2, "channels": 1`

// service is a Wyoming server on loopback, which allows one stream at a time,
// and the API beside it. It serves home and radio, but not private.
type service struct {
	t       *testing.T
	api     *handlers.Server
	address string
	memory  *ram.Account // of the Wyoming server alone
	stop    context.CancelFunc
}

func newService(t *testing.T, patience time.Duration) *service {
	t.Helper()
	return startService(t, patience, nil)
}

func newSpeakingService(t *testing.T, speaker handlers.Speaker) *service {
	t.Helper()
	return startService(t, time.Minute, speaker)
}

func startService(t *testing.T, patience time.Duration, speaker handlers.Speaker) *service {
	t.Helper()
	stored, err := store.Open(t.Context(), store.Config{Location: store.Memory})
	if err != nil {
		t.Fatal(err)
	}
	logger := slog.New(slog.DiscardHandler)
	api := handlers.New(handlers.Config{
		Store:      stored,
		Metrics:    metrics.New(prometheus.NewRegistry()),
		Logger:     logger,
		Patience:   time.Minute,
		MaxStreams: 1,
		Speaker:    speaker,
	})
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	memory := ram.NewAccount(1 << 30)
	server := Server{
		Store: stored, Streams: api.Streams(), Memory: memory, Logger: logger, Version: "1", Patience: patience,
		Recognisers: []string{"absent", "home", "gestures", "radio"}, Languages: []string{"cy", "en"},
	}
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan struct{})
	go func() {
		server.Serve(ctx, listener)
		close(served)
	}()
	t.Cleanup(func() {
		<-served
		stored.Close()
	})

	s := &service{t: t, api: api, address: listener.Addr().String(), memory: memory, stop: stop}
	s.call("PUT", "gestures", `{"channels":4}`)
	for recogniser, word := range map[string]string{"home": "lights", "radio": "music"} {
		s.call("PUT", recogniser, `{}`)
		s.call("POST", recogniser+"/words/"+word+"/examples", string(sample(t, word+"-1")))
	}
	s.call("PUT", "private", `{}`)
	s.call("POST", "private/words/window/examples", string(sample(t, "untaught")))
	return s
}

func (s *service) request(method, path, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.api.ServeHTTP(w,
		httptest.NewRequestWithContext(s.t.Context(), method, "http://localhost/v1/recognisers/"+path,
			strings.NewReader(body)))
	return w
}

func (s *service) call(method, path, body string) {
	s.t.Helper()
	if w := s.request(method, path, body); w.Code >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: %s", method, path, w.Body)
	}
}

func sample(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Root(), "samples", name+".wav"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// said returns a sample in the usual format, with a second of silence either side.
func said(t *testing.T, name string) []byte {
	t.Helper()
	samples, err := audio.Decode(t.Context(), sample(t, name), nil, 10)
	if err != nil {
		t.Fatal(err)
	}
	silence := make([]byte, 2*audio.Rate)
	var word []byte
	for _, x := range samples {
		word = binary.LittleEndian.AppendUint16(word, uint16(int16(x*30_000)))
	}
	return slices.Concat(silence, word, silence)
}

// client writes and reads events as the reference library does, with none of this package's code.
type client struct {
	t *testing.T
	net.Conn
	answers *bufio.Reader
}

func (s *service) connect() client {
	s.t.Helper()
	conn, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", s.address)
	if err != nil {
		s.t.Fatal(err)
	}
	context.AfterFunc(s.t.Context(), func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return client{s.t, conn, bufio.NewReader(conn)}
}

func (c client) send(kind, data string, payload ...byte) {
	fmt.Fprintf(c, `{"type": %q, "version": "1.7.2", "data_length": %d, "payload_length": %d}`+"\n%s%s", kind,
		len(data), len(payload), data, payload)
}

// stream sends audio in chunks of 10 ms, timed from start.
func (c client) stream(samples []byte, start int) {
	for chunk := range slices.Chunk(samples, 320) {
		c.send("audio-chunk", fmt.Sprintf(`{%s, "timestamp": %d}`, usualFormat, start), chunk...)
		start += 10
	}
}

// want returns the data of the next event, which must be of this type and hold these phrases.
func (c client) want(kind string, phrases ...string) string {
	c.t.Helper()
	var header struct {
		Type   string `json:"type"`
		Length int    `json:"data_length"`
	}
	line, err := c.answers.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &header) != nil {
		c.t.Fatalf("got %q and %v, want %s", line, err, kind)
	}
	data := make([]byte, header.Length)
	if _, err := io.ReadFull(c.answers, data); err != nil || header.Type != kind {
		c.t.Fatalf("got %s%s and %v, want %s", line, data, err, kind)
	}
	for _, phrase := range phrases {
		if !strings.Contains(string(data), phrase) {
			c.t.Errorf("%s lacks %s", data, phrase)
		}
	}
	return string(data)
}

func (c client) wantRefusal(phrase string) {
	c.t.Helper()
	c.want("error", phrase)
	if rest, err := io.ReadAll(c.answers); len(rest) > 0 || err != nil {
		c.t.Errorf("after the error came %q, %v", rest, err)
	}
}

func TestDescribeListsTheServedWordsAlone(t *testing.T) {
	s := newService(t, time.Minute)
	s.call("DELETE", "radio", "")
	c := s.connect()
	fmt.Fprintln(c, `{"type": "describe", "version": "1.7.2"}`)
	const common = `"attribution":{"name":"Engram","url":"` + homepage + `"},"installed":true,"version":"1"`
	var recognisers []string
	for _, name := range []string{"absent", "home", "gestures", "radio"} {
		recognisers = append(recognisers,
			fmt.Sprintf(`{"name":%q,"description":%[1]q,%s,"languages":["cy","en"]}`, name, common))
	}
	want := `{"asr":[{"name":"engram","description":"Commands taught from a few recordings",` + common +
		`,"models":[` + strings.Join(recognisers, ",") + `]}],` +
		`"wake":[{"name":"engram","description":"Wake words taught from a few recordings",` + common +
		`,"models":[{"name":"lights","description":"lights",` + common + `,"phrase":"lights","languages":[]}]}]}`
	if got := c.want("info"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestHomeAssistantHangsUpAfterItsDetection(t *testing.T) {
	s := newService(t, time.Minute)
	c := s.connect()
	c.send("detect", `{"names": ["lights"]}`)
	c.send("audio-start", `{`+usualFormat+`, "timestamp": null}`)
	c.stream(slices.Concat(said(t, "music-1"), said(t, "lights-1")), 500_000)
	var d detection
	err := json.Unmarshal([]byte(c.want("detection", `"lights"`)), &d)
	if err != nil || d.Timestamp < 504_200 || d.Timestamp > 505_500 {
		t.Errorf("a word that ended at about 504,500 ms is timed %v: %v", d.Timestamp, err)
	}

	other := s.connect()
	other.stream(make([]byte, 320), 0)
	other.wantRefusal("streams are open")

	c.Close()
	scrape := httptest.NewRequestWithContext(t.Context(), "GET", "http://localhost/metrics", nil)
	w := httptest.NewRecorder()
	for !strings.Contains(w.Body.String(), `engram_streams_open{recogniser="home"} 0`) {
		time.Sleep(time.Millisecond)
		w = httptest.NewRecorder()
		s.api.ServeHTTP(w, scrape)
	}
}

func TestASatelliteListensForEverythingOnOneConnection(t *testing.T) {
	c := newService(t, time.Minute).connect()
	c.send("detect", `{"names": null}`)
	c.stream(said(t, "music-1"), 0)
	c.want("detection", `"music"`)
	c.send("ping", `{"text": "there?"}`)
	c.want("pong", `"there?"`)
	c.send("played", `{"news": 1}`, 1, 2, 3)
	c.stream(slices.Concat(said(t, "untaught"), said(t, "lights-1")), 0)
	c.want("detection", `"lights"`)
	c.send("audio-stop", "")

	c.send("detect", `{"names": ["music"], "context": {"turn": 2}}`)
	c.stream(said(t, "lights-1"), 0)
	c.send("audio-stop", `{"timestamp": null}`)
	c.want("not-detected", `"turn":2`)
}

func TestAConnectionHoldsNoMemoryBetweenItsStreams(t *testing.T) {
	s := newService(t, time.Minute)
	c := s.connect()
	wantNoneHeld := func(after string) {
		t.Helper()
		c.send("ping", `{}`)
		c.want("pong")
		if held := s.memory.Held(); held != 0 {
			t.Errorf("%d bytes are held after %s", held, after)
		}
	}
	c.wantTranscript(`{}`, said(t, "music-1"), `"music"`)
	wantNoneHeld("a transcription")

	c.send("detect", `{}`)
	c.stream(said(t, "untaught"), 0)
	c.send("audio-stop", "")
	c.want("not-detected")
	wantNoneHeld("a stream")
}

func TestAudioStopDecidesTheLastWordInAnyFormat(t *testing.T) {
	c := newService(t, time.Minute).connect()
	const wavHeaderBytes = 44
	samples := sample(t, "lights-1")[wavHeaderBytes:]
	fmt.Fprintf(c, `{"type":"audio-chunk","data":{"rate":22050,"width":2,"channels":1},"payload_length":%d}`+"\n%s",
		len(samples), samples)
	c.send("audio-stop", "")
	c.want("detection", `"lights"`)
	c.send("audio-stop", "")
	c.want("not-detected")
}

func TestBadEventsEndTheConnection(t *testing.T) {
	s := newService(t, time.Minute)
	const chunk = `{"type":"audio-chunk","data":{` + usualFormat + "}}\n"
	for phrase, input := range map[string]string{
		"speaks the Wyoming protocol": "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
		"at most":                     strings.Repeat("x", 100_000),
		"its data":                    `{"type":"detect","data_length":1000000000000}` + "\n",
		"data of detect":              `{"type":"detect","data":{"names":"lights"}}` + "\n",
		"width":                       strings.Replace(chunk, `"width": 2`, `"width": 16`, 1),
		"16 Hz":                       strings.Replace(chunk, "16000", "16", 1),
		"window":                      `{"type":"detect","data":{"names":["window"]}}` + "\n" + chunk,
	} {
		c := s.connect()
		fmt.Fprint(c, input)
		c.wantRefusal(phrase)
	}
}

func TestSilenceAndShutdownEndTheConnection(t *testing.T) {
	newService(t, 50*time.Millisecond).connect().wantRefusal("nothing came")

	s := newService(t, time.Minute)
	c := s.connect()
	c.stream(said(t, "lights-1"), 0)
	c.want("detection")
	s.stop()
	c.wantRefusal("stopping")
}

package handlers

import (
	"encoding/base64"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
)

func TestWordsAreReportedWhileTheAudioStillComes(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.teachHome()
		c := open(s, homeStream)
		first := said(t, "", "lights-1", "")
		second := said(t, "", "music-2")
		c.send(first)
		if d := c.wantWord("lights"); math.Abs(d.Start-1) > 0.2 || d.End < 1.3 || d.End > 2 {
			t.Errorf("a word said from 1 s was heard from %v to %v", d.Start, d.End)
		}
		second = second[:len(second)-4*4000] // stops as the word does, so that only the end can decide it
		c.send(second)
		c.finish()
		c.wantWord("music")
		if end := c.wantEnd(reasonInputEnded); end.Detections != 2 ||
			math.Abs(end.Seconds-float64(len(first+second))/4/16000) > 1e-9 {
			t.Errorf("the end is %+v", end)
		}
		s.awaitMetric(`engram_detections_total{recogniser="home"} 2`)
		s.awaitMetric(`engram_streams_open{recogniser="home"} 0`)
	})
}

func TestDuplexWorksAsCurlAndHTTP2SendIt(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	secure := httptest.NewUnstartedServer(s.Server)
	secure.EnableHTTP2 = true
	secure.StartTLS()
	t.Cleanup(secure.Close)
	waitsForContinue := &http.Client{Transport: &http.Transport{ExpectContinueTimeout: time.Hour}}
	for _, c := range []conversation{
		duplex(t, waitsForContinue, http.MethodPut, s.url+homeStream, http.Header{"Expect": {"100-continue"}}),
		duplex(t, secure.Client(), http.MethodPost, secure.URL+homeStream, nil),
	} {
		c.send(said(t, "", "lights-1", ""))
		c.wantWord("lights")
		c.finish()
		c.wantEnd(reasonInputEnded)
	}
}

func TestAnyChunkingAndTransportGivesTheSameLines(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.teachHome()
		const path = homePath + "/stream"
		files := sampleWAV(t, "music-1") + sampleWAV(t, "lights-2") + sampleWAV(t, "music-2")
		want := decodeLines[streamLine](s.do("POST", path, files, curlsDefault).want(http.StatusOK))
		if len(want) != 4 {
			t.Fatalf("three words gave %+v", want)
		}
		c := open(s, path)
		for piece := range slices.Chunk([]byte(files), 333) {
			c.send(string(piece))
			c.send("")
		}
		c.finish()
		for _, line := range want {
			if got := c.next(line.Type); !reflect.DeepEqual(got, line) {
				t.Errorf("got %+v, want %+v", got, line)
			}
		}
	})
}

func TestAStreamAsServerSentEvents(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	got := s.do("POST", homeStream+"&words=music", said(t, "", "music-1", ""), "Accept: "+mediaSSE).want(http.StatusOK)
	events := strings.Split(string(got.body), "\n\n")
	if got.header.Get("Content-Type") != mediaSSE || len(events) != 3 ||
		!strings.HasPrefix(events[0], `data: {"type":"detection","word":"music"`) ||
		!strings.HasPrefix(events[1], `data: {"type":"end"`) {
		t.Errorf("got %s", got.body)
	}
}

func TestEventsAreStreamedOnTheirOwnClock(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.teachGestures("wave", "tap")
		const start = 1.8e9
		c := open(s, gesturesStream)
		events := inOrder(gesture(1, 1, start)).Events
		events[3], events[4] = events[4], events[3]
		for _, e := range events {
			c.send(toJSON(t, e) + "\n")
		}
		c.send(fmt.Sprintf("{\"time\":%f}\n", start+5))
		if d := c.wantWord("tap"); math.Abs(d.Start-start) > 0.2 {
			t.Errorf("the word began at %f", d.Start)
		}
		c.send(toJSON(t, inOrder(gesture(0, 1, start+10))) + "\n")
		c.send(`{"channel":40,"time":1}` + "\n")
		c.wantWord("wave")
		c.wantError(http.StatusBadRequest, "line 43: channel")
	})
}

func TestTeachingAndDeletingReachAnOpenStream(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.do("PUT", homePath, `{}`).want(http.StatusCreated)
		c := open(s, homeStream)
		speech := said(t, "", "lights-1", "", "music-1", "")
		for _, word := range []string{"lights", "music"} {
			s.do("POST", homePath+"/words/"+word+"/examples", sampleWAV(t, word+"-1")).want(http.StatusCreated)
		}
		c.send(speech)
		c.wantWord("lights")
		c.wantWord("music")

		s.do("DELETE", homePath+"/words/lights", "").want(http.StatusNoContent)
		c.send(speech)
		c.wantWord("music")

		s.do("DELETE", homePath, "").want(http.StatusNoContent)
		c.send(said(t, ""))
		c.wantError(http.StatusNotFound, "home")
	})
}

func TestARecognisersThresholdReachesStreamsThatSetNone(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	s.do("PUT", homePath, `{"threshold":1}`).want(http.StatusOK)
	plain := openDuplex(s, homeStream)
	own := openDuplex(s, homeStream+"&threshold=1")
	s.do("PUT", homePath, `{"threshold":0.2}`).want(http.StatusOK)
	for _, c := range []conversation{plain, own} {
		c.send(said(t, "", "question", ""))
		c.finish()
	}
	plain.next("detection")
	own.wantEnd(reasonInputEnded)
}

func TestARecogniserOfAnotherKindEndsTheStream(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	c := openDuplex(s, homeStream)
	s.do("DELETE", homePath, "").want(http.StatusNoContent)
	s.do("PUT", homePath, `{"channels":4}`).want(http.StatusCreated)
	c.send(said(t, ""))
	c.wantError(http.StatusConflict, "input")
}

func TestOpenStreamsAreLimitedAndAHangUpFreesAPlace(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t, func(s *setup) { s.MaxStreams = 1 })
		s.teachHome()
		c := open(s, homeStream)
		for _, method := range []string{"POST", "GET"} {
			s.do(method, homeStream, "").wantProblem(http.StatusTooManyRequests, "streams")
		}
		c.hangUp()
		s.awaitMetric(`engram_streams_open{recogniser="home"} 0`)
		s.do("POST", homeStream, said(t, "")).want(http.StatusOK)
		if logs := s.logs.String(); strings.Contains(logs, `"ERROR"`) {
			t.Errorf("a hang-up is logged as an error: %s", logs)
		}
	})
}

func TestASilentClientIsTimedOut(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t, func(s *setup) { s.Patience = time.Second })
		s.teachHome()
		c := open(s, homeStream)
		tenth := said(t, "")[:6400]
		for range 12 { // for longer than the patience
			c.send(tenth)
			time.Sleep(100 * time.Millisecond)
		}
		c.send(said(t, "lights-1", ""))
		c.wantWord("lights")
		c.wantError(http.StatusRequestTimeout, "")
	})
}

func TestAFailedStreamsConnectionIsNotLeftToASilentClient(t *testing.T) {
	t.Parallel()
	s := newTestServer(t)
	s.teachGestures("wave")
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
	const lines = "{\"time\":1}\nnonsense\n"
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n",
		gesturesStream, len(lines), lines)
	if answer, err := io.ReadAll(conn); err != nil || !strings.Contains(string(answer), `"line 2: `) {
		t.Errorf("got %s, %v", answer, err)
	}
}

func TestShutdownEndsAStreamCleanly(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.teachHome()
		idle := open(s, homeStream)
		c := open(s, homeStream)
		c.send(said(t, "", "lights-1", ""))
		c.wantWord("lights")
		s.Drain()
		c.wantEnd(reasonShutdown)
		idle.wantEnd(reasonShutdown)
		s.do("POST", homeStream, "").wantProblem(http.StatusServiceUnavailable, "stopping")
	})
}

func TestBadStreamsAreRefusedWithAStatus(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	s.teachGestures("wave")
	const plain = homePath + "/stream"
	s.do("POST", "/v1/recognisers/none/stream", "").wantProblem(http.StatusNotFound, "none")
	s.do("POST", plain, "").wantProblem(http.StatusBadRequest, "no audio")
	s.do("POST", plain, "#!AMR\n......").wantProblem(http.StatusUnsupportedMediaType, "AMR")
	s.do("POST", plain, `{"time":1}`, "Content-Type: "+mediaNDJSON).
		wantProblem(http.StatusUnsupportedMediaType, "takes audio")
	s.do("POST", plain+"?encoding=s16le", "").wantProblem(http.StatusBadRequest, "rate")
	s.do("POST", plain+"?words=window", "").wantProblem(http.StatusBadRequest, "window")
	s.do("POST", plain+"?model=spiking", "").wantProblem(http.StatusBadRequest, "model")
	s.do("POST", gesturesStream+"?encoding=u8&rate=8000", "").wantProblem(http.StatusBadRequest, "takes events")
	s.do("POST", gesturesStream, "3,0.5\n").wantProblem(http.StatusBadRequest, "line 1", "header")
	s.do("GET", plain, "").wantProblem(http.StatusBadRequest, "WebSocket")
}

func TestABrowsersWebSocket(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	s.teachGestures("wave")
	s.guard = newGuard(Access{ReadKey: "sé/cret?"})
	options := &websocket.DialOptions{
		Subprotocols: []string{keyProtocol + base64.RawURLEncoding.EncodeToString([]byte("sé/cret?")), socketProtocol},
		HTTPHeader:   http.Header{"Origin": {"https://app.example"}},
	}
	exchange := func(path string, messages ...string) string {
		conn := dial(s, path, options)
		ctx := patient(t)
		if conn.Subprotocol() != socketProtocol {
			t.Errorf("the server chose the subprotocol %q", conn.Subprotocol())
		}
		for _, message := range messages {
			_ = conn.Write(ctx, websocket.MessageText, []byte(message)) // a failure shows in the answer
		}
		_, answer, err := conn.Read(ctx)
		return fmt.Sprint(string(answer), err)
	}
	wave := toJSON(t, inOrder(gesture(0, 1, 0)))
	if got := exchange(gesturesStream, wave, `{"time":9}`); !strings.Contains(got, `"wave"`) {
		t.Errorf("messages without line ends gave %s", got)
	}
	if got := exchange(homeStream, "UklGRg=="); !strings.Contains(got, "takes audio") {
		t.Errorf("text for audio gave %s", got)
	}
}

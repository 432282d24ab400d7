package wyoming

import (
	"errors"
	"io"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/limits"
)

// teachCommand gives home the wake word "window" and the phrase "lights music".
func (s *service) teachCommand() {
	s.t.Helper()
	s.call("POST", "home/words/music/examples", string(sample(s.t, "music-1")))
	s.call("POST", "home/words/window/examples", string(sample(s.t, "untaught")))
	s.call("PUT", "home", `{"phrases":{"both":[{"words":["lights"]},{"words":["music"]}]},"wake":{"words":["window"]}}`)
}

// inOneBreath returns samples in the usual format, with silence only before and after them all.
func inOneBreath(t *testing.T, names ...string) []byte {
	t.Helper()
	const second, tail = 2 * audio.Rate, audio.Rate / 2
	breath := make([]byte, second)
	for _, name := range names {
		word := said(t, name)
		breath = append(breath, word[second:len(word)-second-tail]...)
	}
	return append(breath, make([]byte, second)...)
}

// wantTranscript sends a request and its audio as Home Assistant does.
func (c client) wantTranscript(request string, samples []byte, want string) {
	c.t.Helper()
	c.send("transcribe", request)
	c.send("audio-start", `{`+usualFormat+`, "timestamp": null}`)
	c.stream(samples, 0)
	c.send("audio-stop", `{"timestamp": null}`)
	c.want("transcript", want)
}

func TestTranscribeHearsTheServedRecognisersAlone(t *testing.T) {
	c := newService(t, time.Minute).connect()
	c.wantTranscript(`{"language": "cy", "context": {"turn": 2}}`, said(t, "lights-1"),
		`{"text":"lights","language":"cy","context":{"turn":2}}`)
	c.wantTranscript("", said(t, "music-1"), `{"text":"music"}`)
	c.wantTranscript(`{"name": "radio", "language": null, "vad_sensitivity": "relaxed"}`, said(t, "music-1"),
		`{"text":"music"}`)
	c.wantTranscript(`{"name": "home"}`, said(t, "music-1"), `{"text":""}`)
	c.wantTranscript("", said(t, "untaught"), `{"text":""}`)
	c.wantTranscript(`{"name": "private"}`, said(t, "untaught"), `{"text":""}`)

	c.stream(said(t, "lights-1"), 0)
	c.want("detection", `"lights"`)
}

func TestATranscriptIsAWholePhraseWithoutItsWakeWord(t *testing.T) {
	s := newService(t, time.Minute)
	s.call("DELETE", "radio", "")
	s.teachCommand()
	c := s.connect()
	c.wantTranscript("", inOneBreath(t, "lights-1", "music-1"), `{"text":"lights music"}`)
	c.wantTranscript("", inOneBreath(t, "untaught", "lights-1", "music-1"), `{"text":"lights music"}`)
	c.wantTranscript("", inOneBreath(t, "music-1", "lights-1"), `{"text":""}`)
}

func TestAFailedTranscriptionIsAnErrorThatEndsTheConnection(t *testing.T) {
	s := newService(t, time.Minute)
	for cause, send := range map[string]func(c client){
		"malformed": func(c client) { c.send("transcribe", `{"name": 7}`) },
		"60 seconds": func(c client) {
			c.send("transcribe", "")
			c.stream(make([]byte, 2*audio.Rate*(limits.ClipSeconds+1)), 0)
		},
		"sample rate": func(c client) {
			c.send("transcribe", "")
			c.send("audio-chunk", `{"rate": 16, "width": 2, "channels": 1}`, 0, 0)
		},
	} {
		c := s.connect()
		send(c)
		c.send("audio-stop", "")
		c.want("error", cause)
		if _, err := c.answers.ReadByte(); !errors.Is(err, io.EOF) {
			t.Errorf("after %q the connection gave %v", cause, err)
		}
	}
}

func TestTranscribeIsAlwaysAnswered(t *testing.T) {
	const empty = `{"text":""}`
	c := newService(t, time.Minute).connect()
	c.wantTranscript("", nil, empty)

	// A ping leaves a request open, and the next request ends it.
	c.send("transcribe", "")
	for part := range slices.Chunk(said(t, "lights-1"), 2*audio.Rate*5/4) {
		c.stream(part, 0)
		c.send("ping", "")
		c.want("pong")
	}
	c.send("transcribe", "")
	c.want("transcript", `{"text":"lights"}`)
	c.send("audio-stop", "")
	c.want("transcript", empty)
}

func TestARecogniserWithWakeWordsIsWokenByThemAlone(t *testing.T) {
	s := newService(t, time.Minute)
	s.call("DELETE", "radio", "")
	s.teachCommand()
	c := s.connect()
	c.stream(slices.Concat(said(t, "lights-1"), said(t, "untaught"), inOneBreath(t, "lights-1", "music-1")), 0)
	c.send("audio-stop", "")
	c.send("ping", "")
	c.want("detection", `"window"`)
	c.want("pong")
}

func TestOneRecognisersCommandMayBeAnothersWakeWord(t *testing.T) {
	s := newService(t, time.Minute)
	s.teachCommand()
	c := s.connect()
	c.stream(said(t, "music-1"), 0)
	c.send("audio-stop", "")
	c.want("detection", `"music"`)
}

func TestTranscriptionsAreCountedAsRecognitions(t *testing.T) {
	s := newService(t, time.Minute)
	c := s.connect()
	c.wantTranscript("", said(t, "lights-1"), `{"text":"lights"}`)
	c.wantTranscript(`{"name": "home"}`, said(t, "lights-1"), `{"text":"lights"}`)

	scrape := httptest.NewRecorder()
	s.api.ServeHTTP(scrape, httptest.NewRequestWithContext(t.Context(), "GET", "http://localhost/metrics", nil))
	for _, line := range []string{
		`engram_recognitions_total{model="coincidence",outcome="matched",recogniser="home"} 2`,
		`engram_recognitions_total{model="coincidence",outcome="no_match",recogniser="radio"} 1`,
		`engram_recognition_duration_seconds_count{model="coincidence",recogniser="home"} 2`,
	} {
		if !strings.Contains(scrape.Body.String(), "\n"+line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
}

package wyoming

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/engram/engram/internal/handlers"
	"github.com/engram/engram/internal/testenv"
)

// fakeVoice is a text-to-speech service that answers each request with what say sends.
func fakeVoice(t *testing.T, say func(c client, request string)) (address string) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			c := client{t, conn, bufio.NewReader(conn)}
			say(c, c.want("synthesize"))
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

// examplesOf returns how many examples a recogniser has.
func (s *service) examplesOf(name string) int {
	return strings.Count(s.request("GET", name, "").Body.String(), `"id"`)
}

func TestAWordIsTaughtFromTextInEachVoice(t *testing.T) {
	requests := make(chan string, 100)
	takes := map[bool][]byte{false: said(t, "music-1"), true: said(t, "music-2")}
	address := fakeVoice(t, func(c client, request string) {
		requests <- request
		c.send("audio-start", `{`+usualFormat+`}`)
		c.stream(takes[strings.Contains(request, "crowd")], 0)
		c.send("audio-stop", "")
	})
	s := newSpeakingService(t, Speaker{Address: address, Voices: []string{"alan", "crowd:7"}})
	s.call("POST", "home/words/tune/examples", `{"text": " music "}`)
	close(requests)

	var asked []string
	for request := range requests {
		asked = append(asked, request)
	}
	want := []string{
		`{"text":"music","voice":{"name":"alan"}}`, `{"text":"music","voice":{"name":"crowd","speaker":"7"}}`,
	}
	if !slices.Equal(slices.Compact(asked), want) {
		t.Errorf("the service was asked for %q", asked)
	}
	if got := s.examplesOf("home"); got != 1+2*len(speeds) {
		t.Errorf("the recogniser has %d examples", got)
	}
	s.connect().wantTranscript(`{"name":"home"}`, said(t, "music-2"), `{"text":"tune"}`)
}

func TestTextThatCannotBeSpokenTeachesNothing(t *testing.T) {
	word := said(t, "music-1")
	speaker := func(say func(c client)) Speaker {
		// The first voice works, so that there is something to lose.
		return Speaker{Voices: []string{"good", "bad"}, Address: fakeVoice(t, func(c client, request string) {
			if strings.Contains(request, "bad") {
				say(c)
				return
			}
			c.stream(word, 0)
			c.send("audio-stop", "")
		})}
	}
	for _, c := range []struct {
		speaker handlers.Speaker
		status  int
		cause   string
	}{
		{nil, http.StatusBadRequest, "start it with --tts"},
		{speaker(func(client) {}), http.StatusServiceUnavailable, "did not answer"},
		{speaker(func(c client) { c.stream(word, 0) }), http.StatusServiceUnavailable, "did not answer"},
		{speaker(func(c client) { fmt.Fprintln(c, "HTTP/1.1 400") }), http.StatusServiceUnavailable, "did not answer"},
		{speaker(func(c client) { c.send("error", `{"text":"no voice"}`) }), http.StatusServiceUnavailable, "no voice"},
		{speaker(func(c client) { c.send("audio-stop", "") }), http.StatusBadRequest, "nothing in it to say"},
	} {
		s := newSpeakingService(t, c.speaker)
		got := s.request("POST", "home/counter-examples", `{"text":"music"}`)
		if got.Code != c.status || !strings.Contains(got.Body.String(), c.cause) || s.examplesOf("home") != 1 {
			t.Errorf("got %d %s, want %d with %q and nothing taught", got.Code, got.Body, c.status, c.cause)
		}
	}
}

// The test needs Piper's voices, as .onnx files with their .onnx.json, in the test data's folder piper.
func TestPiperTeachesAWordThatARecordingMatches(t *testing.T) {
	folder := testenv.Data(t, "piper")
	python := pythonWith(t, "wyoming_piper")
	voices, _ := filepath.Glob(filepath.Join(folder, "*.onnx"))
	for i, file := range voices {
		voices[i] = strings.TrimSuffix(filepath.Base(file), ".onnx")
	}
	port, err := testenv.FreePort()
	if err != nil || len(voices) == 0 {
		t.Fatal(voices, err)
	}
	address := fmt.Sprint("127.0.0.1:", port)
	piper := exec.CommandContext(t.Context(), python, "-I", "-m", "wyoming_piper",
		"--uri", "tcp://"+address, "--voice", voices[0], "--data-dir", folder)
	if err := piper.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = piper.Wait() })

	s := newSpeakingService(t, Speaker{Address: address, Voices: voices})
	s.call("PUT", "absent", "")
	for began := time.Now(); s.request("POST", "absent/words/music/examples", `{"text":"music"}`).Code != 201; {
		if time.Since(began) > time.Minute {
			t.Fatal("Piper never spoke")
		}
		time.Sleep(200 * time.Millisecond)
	}
	s.call("POST", "absent/words/lights/examples", `{"text":"lights"}`)
	for _, word := range []string{"lights", "music"} {
		answer := s.request("POST", "absent/recognise", string(sample(t, word+"-1"))).Body.String()
		if !strings.Contains(answer, `"candidates":[{"word":"`+word) {
			t.Errorf("%s gave %s", word, answer)
		}
	}
}

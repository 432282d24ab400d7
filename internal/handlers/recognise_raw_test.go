package handlers

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/input/audio"
)

// asRaw returns a recording from samples/ as floats at a multiple of 16 kHz, the same in each channel.
func asRaw(t *testing.T, name string, times, channels int) string {
	t.Helper()
	// Resampling what is said to be slower makes more samples of the same sound.
	slower := &audio.Raw{Encoding: "f32le", Rate: audio.Rate / times}
	samples, err := audio.Decode(t.Context(), []byte(said(t, name)), slower, 10)
	if err != nil {
		t.Fatal(err)
	}
	var frames []float32
	for _, x := range samples {
		frames = append(frames, slices.Repeat([]float32{x}, channels)...)
	}
	data, err := binary.Append(nil, binary.LittleEndian, frames)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func rawQueryOf(rate, channels int) string {
	return fmt.Sprintf("?encoding=f32le&rate=%d&channels=%d", rate, channels)
}

func wantRawWarning(t *testing.T, warnings []recogniser.Warning, phrase string) {
	t.Helper()
	if len(warnings) == 0 || warnings[0].Code != "raw_format" || !strings.Contains(warnings[0].Message, phrase) {
		t.Errorf("got %+v, want a warning with %q", warnings, phrase)
	}
}

func TestAClipThatIsWronglyDescribedGetsTheRightDescription(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	for _, c := range []struct {
		body, query, hint string
	}{
		{asRaw(t, "question", 3, 1), rawQueryOf(16_000, 1), `"lights" at about rate=48000 with channels=1`},
		{asRaw(t, "question", 1, 1), rawQueryOf(44_100, 1), `"lights" at about rate=16000 with channels=1`},
		{asRaw(t, "question", 1, 1), rawQueryOf(8_000, 1), `"lights" at about rate=16000 with channels=1`},
		{asRaw(t, "question", 3, 2), rawQueryOf(16_000, 1), `"lights" at about rate=48000 with channels=2`},
		{asRaw(t, "question", 1, 1), rawQueryOf(16_000, 2), `"lights" at about rate=16000 with channels=1`},
	} {
		got := decode[recognitionResult](s.do("POST", homePath+"/recognise"+c.query, c.body).want(http.StatusOK))
		wantRawWarning(t, got.Warnings, c.hint)
	}
	for _, name := range []string{"question", "untaught"} {
		for channels := 1; channels <= 2; channels++ {
			answer := s.do("POST", homePath+"/recognise"+rawQueryOf(48_000, channels), asRaw(t, name, 3, channels))
			if got := decode[recognitionResult](answer); got.Warnings != nil {
				t.Errorf("%s, rightly described, got %+v", name, got.Warnings)
			}
		}
	}
}

func TestAnExampleThatIsWronglyDescribedGetsAWarning(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	teach := func(word, query, body string) []recogniser.Warning {
		t.Helper()
		answer := s.do("POST", homePath+"/words/"+word+"/examples"+query, body).want(http.StatusCreated)
		return decode[examplesTaught](answer).Examples[0].Warnings
	}
	wantRawWarning(t, teach("slow", rawQueryOf(16_000, 1), asRaw(t, "untaught", 3, 1)), "true rate is higher")
	wantRawWarning(t, teach("stereo", rawQueryOf(16_000, 1), asRaw(t, "untaught", 1, 2)), "like channels=2")
	wantRawWarning(t, teach("mono", rawQueryOf(16_000, 2), asRaw(t, "untaught", 1, 1)), "like channels=1")
	wantRawWarning(t, teach("lights", rawQueryOf(32_000, 1), asRaw(t, "question", 1, 1)), "about rate=16000")
	if got := teach("music", rawQueryOf(48_000, 2), asRaw(t, "music-1", 3, 2)); len(got) > 0 {
		t.Errorf("a right description got %+v", got)
	}
}

func TestAStreamThatIsWronglyDescribedIsWarnedOnceAndGoesOn(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.teachHome()
		c := open(s, homeStream)
		c.send(strings.Repeat(asRaw(t, "lights-1", 3, 1), 6))
		if line := c.next("warning"); line.Code != "raw_format" || !strings.Contains(line.Message, "rate=16000") {
			t.Errorf("got %+v", line)
		}
		c.send(said(t, "", "music-1", ""))
		c.wantWord("music")
		c.finish()
		c.wantEnd(reasonInputEnded)
	})
}

// A deep hum that comes and goes has the pitch of speech at too low a rate.
func TestARightlyDescribedSoundThatIsNoVoiceGetsNoHint(t *testing.T) {
	hum := make([]float32, 3*audio.Rate)
	for i := range hum[:audio.Rate] {
		hum[audio.Rate+i] = float32(i%320)/320 - 0.5
	}
	data, err := binary.Append(nil, binary.LittleEndian, hum)
	if err != nil {
		t.Fatal(err)
	}
	s := newTestServer(t)
	s.teachHome()
	for _, route := range []string{"/recognise", "/stream"} {
		answer := s.do("POST", homePath+route+rawQueryOf(audio.Rate, 1), string(data)).want(http.StatusOK)
		if body := string(answer.body); strings.Contains(body, "raw_format") {
			t.Errorf("%s gave %s", route, body)
		}
	}
}

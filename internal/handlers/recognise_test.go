package handlers

import (
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/input/eventfile"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/testenv"
)

var wordModels = []string{"coincidence", "spiking"}

func (s *testServer) recognised(path, body string, headers ...string) recognitionResult {
	s.t.Helper()
	result := decode[recognitionResult](s.do("POST", path, body, headers...).want(http.StatusOK))
	if want := map[bool]string{true: "matched", false: "no_match"}[result.Match != nil]; result.Outcome != want {
		s.t.Errorf("%s: got %+v, want the outcome %s", path, result, want)
	}
	return result
}

// hears returns the word that is matched, or "" if none is.
func (s *testServer) hears(path, body string, headers ...string) string {
	s.t.Helper()
	if match := s.recognised(path, body, headers...).Match; match != nil {
		return match.Word
	}
	return ""
}

func TestTheSamplesAreRecognisedHoweverTheyAreSent(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	question := sampleWAV(t, "question")
	form, formHeader := formOf(t, question)
	for _, model := range wordModels {
		path := homePath + "/recognise?model=" + model
		want := s.recognised(path, question, curlsDefault)
		m := want.Match
		if m == nil || m.Word != "lights" || *m.Tempo < 1.1 || m.Start >= m.End || want.Candidates[1].Score >= m.Score {
			t.Fatalf("%s: got %+v, %+v", model, want, m)
		}
		for name, got := range map[string]recognitionResult{
			"mislabelled": s.recognised(path, question, "Content-Type: application/json"),
			"form":        s.recognised(path, form, formHeader),
			"raw":         s.recognised(path+"&"+sampleFormat, question[wavHeaderBytes:]),
		} {
			if !reflect.DeepEqual(got.Match, want.Match) {
				t.Errorf("%s, %s: got %+v, want %+v", model, name, got.Match, want.Match)
			}
		}
		if got := s.hears(path, sampleWAV(t, "untaught")); got != "" {
			t.Errorf("%s: an untaught word is %q", model, got)
		}
		if got := s.recognised(path+"&encoding=s8&rate=8000&threshold=0", silenceAt8k(1)); got.Match != nil ||
			len(got.Candidates) != 2 {
			t.Errorf("%s: silence gave %+v", model, got)
		}
	}
}

func TestOneClipInEveryFormatIsTheSameWord(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testenv.Data(t, "wav/same-clip"), "*"))
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	for _, taught := range []string{"source-s16.wav", "ffmpeg-mulaw-8k.wav"} {
		s := newTestServer(t)
		s.teachHome()
		s.do("POST", homePath+"/words/clip/examples", fileText(t, testenv.Data(t, "wav/same-clip/"+taught))).
			want(http.StatusCreated)
		for _, file := range files {
			for _, model := range wordModels {
				if got := s.hears(homePath+"/recognise?model="+model, fileText(t, file), curlsDefault); got != "clip" {
					t.Errorf("%s, taught %s: %s is %q", model, taught, filepath.Base(file), got)
				}
			}
		}
	}
}

func TestEventsAreRecognisedAtAnyTempoAndOnAnyClock(t *testing.T) {
	s := newTestServer(t)
	taught := strings.Fields("a b c d e f g h i j")
	s.teachGestures(taught...)
	const unixTime = 1.8e9
	for n, word := range taught {
		stretch := 0.6 + 0.085*float64(n)
		body := toJSON(t, gesture(n, stretch, unixTime))
		for _, model := range wordModels {
			m := s.recognised(gesturesPath+"/recognise?model="+model, body).Match
			if m == nil || m.Word != word || math.Abs(*m.Tempo*stretch-1) > 0.2 ||
				math.Abs(m.End-unixTime-0.5*stretch) > 0.1 {
				t.Errorf("%s: %s × %.2f gave %+v", model, word, stretch, m)
			}
		}
		if got := s.hears(gesturesPath+"/recognise?model=spiking&lateral=false&seed=7", body); got != "" {
			t.Errorf("with no lateral connections, heard %q", got)
		}
	}
}

func TestTheQueryOverridesTheRecognisersThreshold(t *testing.T) {
	s := newTestServer(t)
	s.teachGestures("wave", "tap")
	body := toJSON(t, gesture(0, 1.2, 0))
	for _, model := range wordModels {
		path := gesturesPath + "/recognise?model=" + model
		s.do("PUT", gesturesPath, `{"threshold":1}`).want(http.StatusOK)
		strict := s.recognised(path, body)
		if strict.Match != nil || strict.Candidates[0].Word != "wave" {
			t.Errorf("%s: at threshold 1, got %+v", model, strict)
		}
		if got := s.hears(fmt.Sprint(path, "&threshold=", strict.Candidates[0].Score), body); got != "wave" {
			t.Errorf("%s: at its own score, heard %q", model, got)
		}
		if got := s.recognised(path+"&threshold=0.5&words=tap", body); got.Match != nil || len(got.Candidates) != 1 {
			t.Errorf("%s: listening for tap, got %+v", model, got)
		}
	}
}

func TestFeaturesSuitARecogniserOfEvents(t *testing.T) {
	for query, channels := range map[string]int{"": features.Channels, "?front_end=bands": 40} {
		s := newTestServer(t)
		eventsOf := func(name string) reply {
			return s.do("POST", "/v1/features"+query, sampleWAV(t, name)).want(http.StatusOK)
		}
		if got := decode[eventfile.Document](eventsOf("question")); got.Channels != channels || len(got.Events) < 40 {
			t.Fatalf("%q: %d events on %d channels", query, len(got.Events), got.Channels)
		}
		s.do("PUT", gesturesPath, fmt.Sprintf(`{"input":"events","channels":%d}`, channels)).want(http.StatusCreated)
		for _, word := range []string{"lights", "music"} {
			s.do("POST", gesturesPath+"/words/"+word+"/examples", string(eventsOf(word+"-1").body)).
				want(http.StatusCreated)
		}
		for _, word := range []string{"lights", "music"} {
			if got := s.hears(gesturesPath+"/recognise", string(eventsOf(word+"-2").body)); got != word {
				t.Errorf("%q: %s is %q", query, word, got)
			}
		}
	}
}

func TestBadRecognitionsAreNamed(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	s.teachGestures("wave")
	wav := sampleWAV(t, "question")
	events := toJSON(t, gesture(0, 1, 0))
	for query, cause := range map[string]string{
		"model=dtw":                 "model: must be",
		"seed=1":                    "need model=spiking",
		"model=spiking&seed=-1":     "seed: must be",
		"model=spiking&lateral=off": "lateral: must be",
		"threshold=2":               "threshold: must be from 0 to 1",
		"threshold=NaN":             "threshold: must be a number",
		"words=lights,door":         `"door" has not been taught`,
		"rate=16000":                "encoding: raw samples need it",
		"encoding=s16le":            "rate: ",
		"encoding=pcm&rate=8000":    `"pcm" is not one of`,
		"tempo=1":                   `unknown query parameter "tempo"`,
	} {
		s.do("POST", homePath+"/recognise?"+query, wav).wantProblem(http.StatusBadRequest, cause)
		s.do("POST", homePath+"/recognise/trace?"+query, wav).wantProblem(http.StatusBadRequest, cause)
	}
	s.do("POST", "/v1/recognisers/away/recognise", wav).wantProblem(http.StatusNotFound, "away")
	s.do("POST", homePath+"/recognise", "").wantProblem(http.StatusBadRequest, "no audio")
	s.do("POST", homePath+"/recognise", events).wantProblem(http.StatusUnsupportedMediaType, "must be audio")
	s.do("POST", gesturesPath+"/recognise", wav).wantProblem(http.StatusUnsupportedMediaType, "takes events")
	s.do("POST", gesturesPath+"/recognise", `{"events":[{"channel":40,"time":0}]}`).
		wantProblem(http.StatusBadRequest, "events[0]: channel")
	s.do("POST", "/v1/features?front_end=mfcc", wav).wantProblem(http.StatusBadRequest, "front_end")
	s.do("POST", homePath+"/recognise?encoding=s8&rate=8000", silenceAt8k(limits.ClipSeconds+1)).
		wantProblem(http.StatusRequestEntityTooLarge, "seconds")
	form, header := formOf(t, wav, wav)
	s.do("POST", homePath+"/recognise", form, header).wantProblem(http.StatusBadRequest, "one clip")
}

func TestRecognitionsAreCountedUntilTheRecogniserGoes(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	s.recognised(homePath+"/recognise", sampleWAV(t, "question"))
	s.recognised(homePath+"/recognise", sampleWAV(t, "untaught"))
	s.do("POST", homePath+"/recognise/trace?model=spiking", sampleWAV(t, "question")).want(http.StatusOK)
	scraped := string(s.do("GET", "/metrics", "").body)
	for _, series := range []string{
		`engram_recognitions_total{model="coincidence",outcome="matched",recogniser="home"} 1`,
		`engram_recognitions_total{model="coincidence",outcome="no_match",recogniser="home"} 1`,
		`engram_recognitions_total{model="spiking",outcome="matched",recogniser="home"} 1`,
		`engram_recognition_duration_seconds_count{model="coincidence",recogniser="home"} 2`,
		`engram_examples{recogniser="home"} 4`,
	} {
		if !strings.Contains(scraped, series) {
			t.Errorf("the metrics lack %s", series)
		}
	}
	s.do("DELETE", homePath, "").want(http.StatusNoContent)
	if strings.Contains(string(s.do("GET", "/metrics", "").body), `recogniser="home"`) {
		t.Error("the series outlive the recogniser")
	}
}

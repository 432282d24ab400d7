package handlers

import (
	"bytes"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/input/eventfile"
	"github.com/engram/engram/internal/testenv"
)

const (
	homePath     = "/v1/recognisers/home"
	gesturesPath = "/v1/recognisers/gestures"
	curlsDefault = "Content-Type: application/x-www-form-urlencoded"
)

func fileText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// sampleWAV returns one of the recordings in samples/.
func sampleWAV(t *testing.T, name string) string {
	t.Helper()
	return fileText(t, filepath.Join(testenv.Root(), "samples", name+".wav"))
}

// formOf returns the body and the header of a form that holds files named a, b and so on.
func formOf(t *testing.T, files ...string) (body, header string) {
	t.Helper()
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	for i, data := range files {
		part, err := form.CreateFormFile("file", string(rune('a'+i%26)))
		if err == nil {
			_, err = part.Write([]byte(data))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := form.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.String(), "Content-Type: " + form.FormDataContentType()
}

// teachHome makes the recogniser of the README.
func (s *testServer) teachHome() {
	s.t.Helper()
	s.do("PUT", homePath, `{}`).want(http.StatusCreated)
	for _, word := range []string{"lights", "music"} {
		body, header := formOf(s.t, sampleWAV(s.t, word+"-1"), sampleWAV(s.t, word+"-2"))
		s.do("POST", homePath+"/words/"+word+"/examples", body, header).want(http.StatusCreated)
	}
}

// gesture returns the events of the nth random word, with 10 ms of jitter if it is stretched.
func gesture(n int, stretch, start float64) eventfile.Document {
	pattern := rand.New(rand.NewPCG(uint64(n), 1))
	jitter := rand.New(rand.NewPCG(uint64(n), uint64(1000*stretch)))
	d := eventfile.Document{Channels: 40}
	for channel := range d.Channels {
		time := start + stretch*0.5*pattern.Float64()
		if stretch != 1 {
			time += 0.01 * jitter.NormFloat64()
		}
		d.Events = append(d.Events, features.Event{Channel: channel, Time: time, Strength: 1})
	}
	return d
}

// teachGestures makes a recogniser of events whose nth word is gesture(n, 1, 0).
func (s *testServer) teachGestures(escapedWords ...string) {
	s.t.Helper()
	s.do("PUT", gesturesPath, `{"input":"events","channels":40}`).want(http.StatusCreated)
	for n, word := range escapedWords {
		s.do("POST", gesturesPath+"/words/"+word+"/examples", toJSON(s.t, gesture(n, 1, 0))).want(http.StatusCreated)
	}
}

func (s *testServer) viewOf(path string) recogniserView {
	s.t.Helper()
	return decode[recogniserView](s.do("GET", path, "").want(http.StatusOK))
}

func TestARecogniserIsMadeUpdatedListedAndDeleted(t *testing.T) {
	s := newTestServer(t)
	s.do("PUT", homePath, "").want(http.StatusCreated)
	s.do("PUT", homePath, `{}`, curlsDefault).want(http.StatusOK)
	s.do("PUT", gesturesPath, `{"channels":12,"threshold":0.7}`).want(http.StatusCreated)
	s.do("PUT", gesturesPath, `{"input":"events","resolution":0.5}`).want(http.StatusOK)

	want := []recogniserView{
		{
			Name:            "gestures",
			Input:           "events",
			Channels:        12,
			Resolution:      0.5,
			Threshold:       0.7,
			Words:           []wordView{},
			CounterExamples: []exampleView{},
		},
		{
			Name:            "home",
			Input:           "audio",
			Threshold:       recogniser.DefaultThreshold,
			Words:           []wordView{},
			CounterExamples: []exampleView{},
		},
	}
	got := decode[recogniserList](s.do("GET", "/v1/recognisers", "").want(http.StatusOK)).Recognisers
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}

	s.do("DELETE", homePath, "").want(http.StatusNoContent)
	s.do("GET", homePath, "").wantProblem(http.StatusNotFound, `no recogniser named "home"`)
	s.do("DELETE", homePath, "").wantProblem(http.StatusNotFound)
}

func TestBadRecogniserSettingsAreNamedAndChangeNothing(t *testing.T) {
	s := newTestServer(t)
	for body, cause := range map[string]string{
		`{"input":"video"}`:                "input: must be",
		`{"input":"events"}`:               "channels: is required",
		`{"input":"audio","channels":2}`:   "channels: is for events",
		`{"channels":0}`:                   "channels: must be from 1",
		`{"channels":5000}`:                "channels: must be from 1",
		`{"channels":4,"resolution":0}`:    "resolution: must be from",
		`{"resolution":0.1}`:               "resolution: is for a recogniser of events",
		`{"threshold":50}`:                 "threshold: must be from 0 to 1",
		`{"treshold":0.5}`:                 "treshold: unknown field",
		`{"channels":4,"threshold":"0.5"}`: "threshold: must be a number",
	} {
		s.do("PUT", homePath, body).wantProblem(http.StatusBadRequest, cause)
	}
	s.do("GET", homePath, "").want(http.StatusNotFound)

	s.teachGestures("wave")
	before := s.viewOf(gesturesPath)
	for _, body := range []string{`{"input":"audio","threshold":0.9}`, `{"channels":41,"threshold":0.9}`} {
		s.do("PUT", gesturesPath, body).wantProblem(http.StatusConflict, "events on 40 channels")
	}
	if after := s.viewOf(gesturesPath); !reflect.DeepEqual(after, before) {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestAReadKeyRecognisesButNeitherTeachesNorFetches(t *testing.T) {
	s := newTestServer(t, func(s *setup) { s.Access = Access{APIKey: "owner", ReadKey: "reader"} })
	const owner, reader = "Authorization: Bearer owner", "Authorization: Bearer reader"
	wav := sampleWAV(t, "lights-1")
	s.do("PUT", homePath, "", owner).want(http.StatusCreated)
	id := decode[examplesTaught](s.do("POST", homePath+"/words/lights/examples", wav, owner)).Examples[0].ID
	counterID := decode[examplesTaught](s.do("POST", homePath+"/counter-examples", sampleWAV(t, "untaught"),
		owner)).Examples[0].ID

	for _, call := range []struct {
		method, path string
		status       int
	}{
		{"GET", "/v1/recognisers", http.StatusOK},
		{"GET", homePath, http.StatusOK},
		{"POST", homePath + "/recognise", http.StatusOK},
		{"POST", homePath + "/recognise/trace", http.StatusOK},
		{"POST", "/v1/features", http.StatusOK},
		{"PUT", homePath, http.StatusForbidden},
		{"DELETE", homePath, http.StatusForbidden},
		{"DELETE", homePath + "/words/lights", http.StatusForbidden},
		{"POST", homePath + "/words/lights/examples", http.StatusForbidden},
		{"GET", homePath + "/words/lights/examples/" + id, http.StatusForbidden},
		{"DELETE", homePath + "/words/lights/examples/" + id, http.StatusForbidden},
		{"POST", homePath + "/counter-examples", http.StatusForbidden},
		{"DELETE", homePath + "/counter-examples", http.StatusForbidden},
		{"GET", homePath + "/counter-examples/" + counterID, http.StatusForbidden},
		{"DELETE", homePath + "/counter-examples/" + counterID, http.StatusForbidden},
	} {
		s.do(call.method, call.path, wav, reader).want(call.status)
	}
}

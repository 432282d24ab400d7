package handlers

import (
	"mime"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/limits"
)

const (
	lightsExamples = homePath + "/words/lights/examples"
	wavHeaderBytes = 44
	sampleFormat   = "encoding=s16le&rate=22050"
)

// silenceAt8k returns raw samples for ?encoding=s8&rate=8000.
func silenceAt8k(seconds int) string { return strings.Repeat("\x00", 8000*seconds) }

func TestAnExampleIsTrimmedKeptOnceFetchedAndDeleted(t *testing.T) {
	s := newTestServer(t)
	s.do("PUT", homePath, "").want(http.StatusCreated)
	wav := sampleWAV(t, "lights-1")
	taught := decode[examplesTaught](s.do("POST", lightsExamples, wav, curlsDefault).want(http.StatusCreated))
	e := taught.Examples[0]
	if uuid.Validate(e.ID) != nil || taught.Created != 1 || len(e.Warnings) > 0 || e.Start > 0.1 || e.End < 0.4 ||
		e.End > 0.75 {
		t.Errorf("got %+v", taught)
	}
	again := decode[examplesTaught](s.do("POST", lightsExamples, wav).want(http.StatusOK))
	if again.Created != 0 || again.Examples[0].ID != e.ID {
		t.Errorf("the second time: %+v", again)
	}
	want := []wordView{{Word: "lights", Examples: []exampleView{e.exampleView}}}
	if got := s.viewOf(homePath).Words; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}

	fetched := s.do("GET", lightsExamples+"/"+strings.ToUpper(e.ID), "").want(http.StatusOK)
	if string(fetched.body) != wav || fetched.header.Get("Content-Type") != "audio/wav" {
		t.Errorf("fetched %d bytes of %s", len(fetched.body), fetched.header.Get("Content-Type"))
	}
	s.do("DELETE", homePath+"/words/music/examples/"+e.ID, "").wantProblem(http.StatusNotFound, "no example")
	s.do("DELETE", lightsExamples+"/"+e.ID, "").want(http.StatusNoContent)
	s.do("GET", lightsExamples+"/"+e.ID, "").wantProblem(http.StatusNotFound, "no example")
	s.do("DELETE", homePath+"/words/lights", "").wantProblem(http.StatusNotFound, `no word "lights"`)
	if got := s.hears(homePath+"/recognise", wav); got != "" {
		t.Errorf("still hears %q", got)
	}
}

func TestRawSamplesAreFetchedWithTheirFormat(t *testing.T) {
	s := newTestServer(t)
	s.do("PUT", homePath, "").want(http.StatusCreated)
	raw := strings.Repeat("\x00", 2*22050) + sampleWAV(t, "lights-1")[wavHeaderBytes:]
	e := decode[examplesTaught](s.do("POST", lightsExamples+"?"+sampleFormat, raw).want(http.StatusCreated)).Examples[0]
	if e.Start < 0.9 || e.Start > 1.1 {
		t.Errorf("after a second of silence, the word starts at %v", e.Start)
	}
	fetched := s.do("GET", lightsExamples+"/"+e.ID, "").want(http.StatusOK)
	_, format, err := mime.ParseMediaType(fetched.header.Get("Content-Type"))
	want := map[string]string{"encoding": "s16le", "rate": "22050", "channels": "1"}
	if err != nil || !reflect.DeepEqual(format, want) || string(fetched.body) != raw {
		t.Errorf("fetched %d bytes as %v, %v", len(fetched.body), format, err)
	}
}

func TestEventsAreOneExampleInAnyOrderOrSpelling(t *testing.T) {
	s := newTestServer(t)
	s.teachGestures("wave")
	const examples = gesturesPath + "/words/wave/examples"
	id := s.viewOf(gesturesPath).Words[0].Examples[0].ID
	var lines strings.Builder
	for _, e := range slices.Backward(gesture(0, 1, 0).Events) {
		lines.WriteString(toJSON(t, e) + "\r\n")
	}
	fetched := s.do("GET", examples+"/"+id, "").want(http.StatusOK)
	for _, body := range []string{lines.String(), string(fetched.body)} {
		if got := decode[examplesTaught](s.do("POST", examples, body).want(http.StatusOK)); got.Examples[0].ID != id {
			t.Errorf("got %+v, want the id %s", got, id)
		}
	}
	if got := fetched.header.Get("Content-Type"); got != mediaJSON {
		t.Errorf("fetched as %s", got)
	}
}

func TestAFormIsTaughtWhollyOrNotAtAll(t *testing.T) {
	s := newTestServer(t)
	s.do("PUT", homePath, "").want(http.StatusCreated)
	first := sampleWAV(t, "lights-1")
	second := sampleWAV(t, "lights-2")
	silent := first[:wavHeaderBytes] + strings.Repeat("\x00", len(first)-wavHeaderBytes)

	body, header := formOf(t, first, silent)
	s.do("POST", lightsExamples, body, header).wantProblem(http.StatusBadRequest, `part 2 ("b")`, "no word")
	body, header = formOf(t)
	s.do("POST", lightsExamples, body, header).wantProblem(http.StatusBadRequest, "no file")
	body, header = formOf(t, slices.Repeat([]string{""}, limits.ExamplesAtOnce+1)...)
	s.do("POST", lightsExamples, body, header).wantProblem(http.StatusRequestEntityTooLarge, "at most")
	body, header = formOf(t, first, second, first)
	for _, cut := range []int{0, 100, len(first) + 300, len(first) + 1000, len(body) - 8} {
		s.do("POST", lightsExamples, body[:cut], header).wantProblem(http.StatusBadRequest, "cut short")
	}
	if got := s.viewOf(homePath).Words; len(got) > 0 {
		t.Fatalf("refused forms taught %+v", got)
	}

	taught := decode[examplesTaught](s.do("POST", lightsExamples, body, header).want(http.StatusCreated))
	if e := taught.Examples; taught.Created != 2 || len(e) != 3 || e[0].ID != e[2].ID || e[0].ID == e[1].ID {
		t.Errorf("got %+v", taught)
	}
}

func TestFlawedExamplesAreTaughtWithWarnings(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	samples := sampleWAV(t, "lights-1")[wavHeaderBytes:]
	for code, body := range map[string]string{
		"several_utterances": samples + strings.Repeat("\x00", 2*22050) + samples,
		"confusable":         sampleWAV(t, "music-1"),
	} {
		warnings := decode[examplesTaught](s.do("POST", lightsExamples+"?"+sampleFormat, body).
			want(http.StatusCreated)).Examples[0].Warnings
		if !slices.ContainsFunc(warnings, func(w recogniser.Warning) bool { return w.Code == code && w.Message != "" }) {
			t.Errorf("got %+v, want %s", warnings, code)
		}
	}
}

func TestWordsMayBeInAnyScript(t *testing.T) {
	s := newTestServer(t)
	taught := []string{"caf\u00e9", "نعم", "开灯", "on/off 100%", "hey, you", "hey", "<b>"}
	var escaped []string
	for _, word := range taught {
		escaped = append(escaped, url.PathEscape(word))
	}
	s.teachGestures(escaped...)
	for n, word := range taught {
		list := url.QueryEscape("cafe\u0301, " + word)
		if got := s.hears(gesturesPath+"/recognise?words="+list, toJSON(t, gesture(n, 1, 0))); got != word {
			t.Errorf("heard %q, want %q", got, word)
		}
	}
	s.do("DELETE", gesturesPath+"/words/"+url.PathEscape("cafe\u0301"), "").want(http.StatusNoContent)
	s.do("DELETE", gesturesPath+"/words/"+escaped[0], "").wantProblem(http.StatusNotFound, "no word")
	s.do("POST", gesturesPath+"/words/a%0Ab/examples", toJSON(t, gesture(0, 1, 0))).
		wantProblem(http.StatusBadRequest, "word: ")
}

func TestCounterExamplesAreKeptApartFromWords(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	const counter = homePath + "/counter-examples"
	wav := sampleWAV(t, "untaught")
	id := decode[examplesTaught](s.do("POST", counter, wav).want(http.StatusCreated)).Examples[0].ID
	s.do("POST", counter+"?encoding=s8&rate=8000", silenceAt8k(limits.ClipSeconds+1)).want(http.StatusCreated)
	if view := s.viewOf(homePath); len(view.Words) != 2 || len(view.CounterExamples) != 2 ||
		view.CounterExamples[0].ID != id {
		t.Errorf("got %+v", view)
	}
	for _, model := range []string{"coincidence", "spiking"} {
		got := s.recognised(homePath+"/recognise?model="+model, sampleWAV(t, "question"))
		if len(got.Candidates) != 2 || got.Match == nil {
			t.Errorf("%s: got %+v", model, got)
		}
	}
	if got := s.do("GET", counter+"/"+id, "").want(http.StatusOK); string(got.body) != wav {
		t.Errorf("fetched %d bytes, want %d", len(got.body), len(wav))
	}
	s.do("DELETE", counter+"/"+id, "").want(http.StatusNoContent)
	s.do("DELETE", counter+"/"+id, "").wantProblem(http.StatusNotFound, "no counter-example")
	s.do("DELETE", counter, "").want(http.StatusNoContent)
	if view := s.viewOf(homePath); len(view.Words) != 2 || len(view.CounterExamples) != 0 {
		t.Errorf("got %+v", view)
	}
}

func TestExamplesCountAgainstTheMemoryBudget(t *testing.T) {
	s := newTestServer(t, func(s *setup) { s.store.MemoryBudget = 1 << 20 })
	s.do("PUT", homePath, "").want(http.StatusCreated)
	s.do("POST", homePath+"/counter-examples?encoding=s8&rate=8000", silenceAt8k(60)).
		wantProblem(http.StatusInsufficientStorage, "memory")
	s.do("POST", lightsExamples, sampleWAV(t, "lights-1")).want(http.StatusCreated)
	if view := s.viewOf(homePath); len(view.CounterExamples) > 0 {
		t.Errorf("got %+v", view)
	}
}

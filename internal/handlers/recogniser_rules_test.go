package handlers

import (
	"bytes"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

// wantText fails the test unless the reply is a 200 whose body has, or lacks, some text.
func (r reply) wantText(text string, present bool) reply {
	r.t.Helper()
	if strings.Contains(string(r.want(http.StatusOK).body), text) != present {
		r.t.Errorf("%s: want %s to be present: %t, in %s", r.what, text, present, r.body)
	}
	return r
}

func TestPhrasesAndWakeStayUntilTheyAreCleared(t *testing.T) {
	const (
		phrases = `"phrases":{"café":[{"words":["please"],"min":0,"max":1},` +
			`{"words":["one","two"],"min":2,"max":2},{"words":["call"],"min":1,"max":1}]}`
		wake = `"wake":{"words":["hey"],"seconds":5}`
	)
	s := newTestServer(t)
	s.teachDialling(`"phrases":{"cafe\u0301":[{"words":["please"],"min":0},{"words":["one","two","one"],"min":2},` +
		`{"words":["call"]}]},"wake":{"words":["hey"]}`)
	s.do("PUT", gesturesPath, `{"threshold":0.6}`).wantText(phrases, true).wantText(wake, true)
	s.do("PUT", gesturesPath, `{"phrases":null}`).wantText(`"phrases"`, false).wantText(wake, true)
	s.do("PUT", gesturesPath, `{`+phrases+`,"wake":null}`).wantText(phrases, true).wantText(`"wake"`, false)
	s.do("PUT", gesturesPath, `{"phrases":{}}`).wantText(`"phrases"`, false).wantText(`"threshold":0.6`, true)
	if got := s.detected(gesturesStream, toJSON(t, gestured("one two"))); got != "one, two" {
		t.Errorf("with neither setting, heard %q", got)
	}
}

func TestBadRulesAreNamedAndChangeNothing(t *testing.T) {
	s := newTestServer(t)
	s.teachDialling(gesturePhrases + `,"wake":{"words":["hey"]}`)
	s.do("PUT", gesturesPath+"/words/one", `{"threshold":0.6,"metadata":{"n":1}}`).want(http.StatusOK)
	before := s.do("GET", gesturesPath, "").body
	for settings, cause := range map[string]string{
		`"phrases":{"p":[{"words":[""]}]}`:                                  "step 1",
		`"phrases":{"p":[{"words":[]}]}`:                                    "at least one",
		`"phrases":{"p":[null]}`:                                            "at least one",
		`"phrases":{"p":[]}`:                                                "no steps",
		`"phrases":{"":[{"words":["one"]}]}`:                                "the name",
		`"phrases":{"é":[{"words":["one"]}],"e\u0301":[{"words":["two"]}]}`: "twice",
		`"phrases":{"p":[{"words":["one"],"min":-1}]}`:                      "min: ",
		`"phrases":{"p":[{"words":["one"],"min":3,"max":2}]}`:               "max: ",
		`"phrases":{"p":[{"words":["one"],"max":0}]}`:                       "max: ",
		`"phrases":{"p":[{"words":["one"],"max":1000000000000}]}`:           "max: ",
		`"phrases":{"p":[{"words":["one"],"most":2}]}`:                      "most",
		`"phrases":{"p":[{"words":"one"}]}`:                                 "words",
		`"phrases":["call one"]`:                                            "phrases",
		`"phrases":{"p":[{"words":["one"]},{"words":["hey"]}]}`:             "starts a new utterance",
		`"wake":{}`:                            "null clears",
		`"wake":"hey"`:                         "wake",
		`"wake":{"words":["hey"],"seconds":0}`: "seconds",
		`"wake":{"words":["hey"],"second":3}`:  "second",

		`"phrases":{"p":[{"words":["one"]},{"words":["three"]}]}`: `"p", step 2: the word "three" has not been taught`,
		`"wake":{"words":["hello"]}`:                              `wake: the word "hello" has not been taught`,
	} {
		s.do("PUT", gesturesPath, `{"threshold":0.9,`+settings+`}`).wantProblem(http.StatusBadRequest, cause)
	}
	steps := strings.Repeat(`{"words":["one"]},`, limits.PhraseSlots)
	s.do("PUT", gesturesPath, `{"phrases":{"p":[`+steps+`{"words":["two"]}]}}`).
		wantProblem(http.StatusRequestEntityTooLarge, "adds up")
	for settings, cause := range map[string]string{
		`{"threshold":1.5,"metadata":{"n":2}}`: "threshold: must be from 0 to 1",
		`{"threshold":-1}`:                     "threshold: must be from 0 to 1",
		`{"threshold":"high"}`:                 "threshold",
		`{"threshold":0.1,"metadata":[1]}`:     "metadata: must be an object",
		`{"treshold":0.1}`:                     "treshold",
	} {
		s.do("PUT", gesturesPath+"/words/one", settings).wantProblem(http.StatusBadRequest, cause)
	}
	s.do("PUT", gesturesPath+"/words/one", `{"metadata":{"n":"`+strings.Repeat("x", limits.MetadataBytes)+`"}}`).
		wantProblem(http.StatusRequestEntityTooLarge, "limit")
	s.do("PUT", gesturesPath+"/words/three", `{"threshold":0.5}`).wantProblem(http.StatusNotFound, "three")
	if after := s.do("GET", gesturesPath, "").body; !bytes.Equal(after, before) {
		t.Errorf("the recogniser went from %s to %s", before, after)
	}

	s.do("PUT", homePath, "{"+homePhrases+"}").wantProblem(http.StatusBadRequest, `"music" has not been taught`)
	s.do("GET", homePath, "").wantProblem(http.StatusNotFound)
}

func TestAWordInUseKeepsItsLastExample(t *testing.T) {
	s := newTestServer(t)
	s.teachDialling(gesturePhrases + `,"wake":{"words":["hey"]}`)
	s.do("DELETE", gesturesPath+"/words/call", "").wantProblem(http.StatusConflict, `"dial"`, `"call"`)
	s.do("DELETE", gesturesPath+"/words/hey", "").wantProblem(http.StatusConflict, "wake word")

	const examples = gesturesPath + "/words/call/examples"
	s.do("POST", examples, toJSON(t, gestured("call"))).want(http.StatusCreated)
	call := decode[wordView](s.do("PUT", gesturesPath+"/words/call", "").want(http.StatusOK))
	s.do("DELETE", examples+"/"+call.Examples[0].ID, "").want(http.StatusNoContent)
	s.do("DELETE", examples+"/"+call.Examples[1].ID, "").wantProblem(http.StatusConflict, `"dial"`)

	s.do("PUT", gesturesPath, `{"phrases":null}`).want(http.StatusOK)
	s.do("DELETE", gesturesPath+"/words/call", "").want(http.StatusNoContent)
	s.do("DELETE", gesturesPath, "").want(http.StatusNoContent)
}

func TestAWordsThresholdLiesBetweenTheQuerysAndTheRecognisers(t *testing.T) {
	s := newTestServer(t)
	s.teachDialling("")
	for _, c := range []struct{ recogniser, word, query, want string }{
		{recogniser: "0.5", word: "1"},
		{recogniser: "0.5", word: "1", query: "?threshold=0.5", want: "one"},
		{recogniser: "1", word: "0.5", want: "one"},
		{recogniser: "1", word: "0.5", query: "?threshold=1"},
		{recogniser: "1", word: "null"},
		{recogniser: "0.5", word: "null", want: "one"},
	} {
		s.do("PUT", gesturesPath+"/words/one", `{"threshold":`+c.word+`}`).want(http.StatusOK)
		s.do("PUT", gesturesPath, `{"threshold":`+c.recogniser+`,"wake":null}`).want(http.StatusOK)
		body := toJSON(t, gestured("one"))
		clip := s.hears(gesturesPath+"/recognise"+c.query, body)
		stream := s.detected(gesturesStream+c.query, body)
		if clip != c.want || stream != c.want {
			t.Errorf("%+v: the clip gave %q, and the stream %q", c, clip, stream)
		}

		s.do("PUT", gesturesPath+"/words/hey", `{"threshold":0.5}`).want(http.StatusOK)
		s.do("PUT", gesturesPath, `{"wake":{"words":["hey"]}}`).want(http.StatusOK)
		got := s.hears(gesturesPath+"/recognise"+c.query, toJSON(t, gestured("hey one")))
		if (got == "one") != (c.want == "one") {
			t.Errorf("%+v: after a wake word, the clip gave %q", c, got)
		}
	}
}

func TestAWordsThresholdHoldsWithinAPhrase(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	s.do("PUT", homePath, "{"+homePhrases+"}").want(http.StatusOK)
	s.do("PUT", homePath+"/words/lights", `{"threshold":1}`).want(http.StatusOK)
	if got := s.detected(homeStream, spoken(t, "lights-1 music-2 . . music-1 music-2")); got != "again: music music" {
		t.Errorf("heard %q", got)
	}
}

func TestMetadataComesBackWithItsWordUntilTheWordGoes(t *testing.T) {
	const word, metadata = gesturesPath + "/words/one", `"metadata":{"digit":1,"id":12345678901234567890}`
	s := newTestServer(t)
	s.teachDialling("")
	s.do("PUT", word, `{"metadata": {"id": 12345678901234567890, "digit": 1}}`).wantText(metadata, true)
	s.do("PUT", word, `{"threshold":0.4}`).wantText(metadata, true).wantText(`"threshold":0.4`, true)
	s.do("GET", gesturesPath, "").wantText(metadata, true)
	for _, path := range []string{
		gesturesPath + "/recognise",
		gesturesPath + "/recognise?model=spiking",
		gesturesStream,
	} {
		s.do("POST", path, toJSON(t, gestured("one"))).wantText(metadata, true)
		s.do("POST", path, toJSON(t, gestured("two"))).wantText("metadata", false)
	}
	s.do("PUT", gesturesPath, "{"+gesturePhrases+"}").want(http.StatusOK)
	m := s.recognised(gesturesPath+"/recognise", toJSON(t, gestured("call one"))).Match
	if m == nil || m.Metadata != nil || m.Words[0].Metadata != nil ||
		`"metadata":`+string(m.Words[1].Metadata) != metadata {
		t.Errorf("the phrase is %+v", m)
	}

	s.do("PUT", word, `{"metadata":null}`).wantText("metadata", false).wantText(`"threshold":0.4`, true)
	s.do("PUT", word, "{"+metadata+"}").want(http.StatusOK)
	s.do("PUT", gesturesPath, `{"phrases":null}`).want(http.StatusOK)
	s.do("DELETE", word, "").want(http.StatusNoContent)
	s.do("POST", word+"/examples", toJSON(t, gestured("one"))).want(http.StatusCreated)
	s.do("PUT", word, "").wantText("metadata", false).wantText("threshold", false)
}

func TestAClipThatIsNoMatchSaysWhy(t *testing.T) {
	for name, input := range map[string]struct {
		path, query, settings, phrases string
		teach                          func(*testServer)
		silence, taught, untaught      string
	}{
		"audio": {
			path: homePath, query: rawSamples, phrases: homePhrases, teach: (*testServer).teachHome,
			silence: said(t, ""), taught: said(t, "question"), untaught: said(t, "untaught"),
		},
		"events": {
			path:     gesturesPath,
			settings: `{"channels":40}`,
			phrases:  gesturePhrases,
			teach:    func(s *testServer) { s.teachDialling("") },
			silence:  `{"events":[]}`,
			taught:   toJSON(t, gestured("one")),
			untaught: toJSON(t, gestured("untaught")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTestServer(t)
			want := func(body string, reason recogniser.Reason) {
				t.Helper()
				got := s.recognised(input.path+"/recognise"+input.query, body)
				if got.Reason != reason || (got.Match == nil) == (reason == "") {
					t.Errorf("got %+v, want the reason %q", got, reason)
				}
			}
			s.do("PUT", input.path, input.settings).want(http.StatusCreated)
			want(input.taught, recogniser.NoWords)
			s.do("DELETE", input.path, "").want(http.StatusNoContent)

			input.teach(s)
			want(input.taught, "")
			want(input.silence, recogniser.Silence)
			want(input.untaught, recogniser.BelowThreshold)
			s.do("PUT", input.path, "{"+input.phrases+"}").want(http.StatusOK)
			want(input.silence, recogniser.Silence)
			want(input.untaught, recogniser.BelowThreshold)
			want(input.taught, recogniser.BelowThreshold)

			s.do("POST", input.path+"/counter-examples"+input.query, input.taught).want(http.StatusCreated)
			want(input.taught, recogniser.CounterExample)
			s.do("PUT", input.path, `{"phrases":null}`).want(http.StatusOK)
			want(input.taught, recogniser.CounterExample)
		})
	}
}

func TestRulesSurviveARestartAndABackup(t *testing.T) {
	original := filepath.Join(t.TempDir(), "original.db")
	restored := filepath.Join(t.TempDir(), "restored.db")
	behaviour := func(s *testServer) string {
		return fmt.Sprintf("%s%s", s.do("GET", gesturesPath, "").body,
			s.do("POST", gesturesStream, toJSON(t, gestured("call two . hey call one"))).body)
	}
	var want string
	t.Run("before", func(t *testing.T) {
		s := newTestServer(t, func(s *setup) { s.store.Location = original })
		s.teachDialling(gesturePhrases + `,"wake":{"words":["hey"],"seconds":2}`)
		s.do("PUT", gesturesPath+"/words/one", `{"threshold":0.4,"metadata":{"digit":1}}`).want(http.StatusOK)
		s.do("PUT", gesturesPath, `{"resolution":0.012}`).want(http.StatusOK)
		want = behaviour(s)
		err := store.Restore(t.Context(), restored,
			bytes.NewReader(s.do("GET", "/v1/backup", "").want(http.StatusOK).body))
		if err != nil {
			t.Fatal(err)
		}
	})
	if !strings.Contains(want, `"text":"call one"`) || strings.Count(want, `{"digit":1}`) != 2 {
		t.Fatalf("at first, got %s", want)
	}
	for _, file := range []string{original, restored} {
		if got := behaviour(newTestServer(t, func(s *setup) { s.store.Location = file })); got != want {
			t.Errorf("%s gives\n%swant\n%s", filepath.Base(file), got, want)
		}
	}
}

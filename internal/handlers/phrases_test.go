package handlers

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/input/eventfile"
)

const (
	rawSamples = "?encoding=f32le&rate=16000"

	homePhrases = `"phrases":{"both":[{"words":["lights"]},{"words":["music"]}],` +
		`"again":[{"words":["music"],"min":2,"max":3}]}`
	gesturePhrases = `"phrases":{"dial":[{"words":["please"],"min":0},{"words":["call"]},` +
		`{"words":["one","two"],"max":3}]}`
)

// gestureWords are taught by teachDialling. The last is left untaught.
var gestureWords = []string{"hey", "please", "call", "one", "two", "untaught"}

// teachDialling makes a recogniser of gestureWords with some settings.
func (s *testServer) teachDialling(settings string) {
	s.t.Helper()
	s.teachGestures(gestureWords[:len(gestureWords)-1]...)
	s.do("PUT", gesturesPath, "{"+settings+"}").want(http.StatusOK)
}

// gestured returns the events of gestureWords, which start 0.6 s apart. A full stop is a pause of 2 s.
func gestured(text string) eventfile.Document {
	d := eventfile.Document{Channels: 40}
	start := 0.0
	for word := range strings.FieldsSeq(text) {
		if word == "." {
			start += 2
			continue
		}
		d.Events = append(d.Events, gesture(slices.Index(gestureWords, word), 1.02, start).Events...)
		start += 0.6
	}
	return inOrder(d)
}

// teachWindow adds a third word to teachHome's, for use as a wake word.
func (s *testServer) teachWindow() {
	s.t.Helper()
	s.do("POST", homePath+"/words/window/examples", sampleWAV(s.t, "untaught")).want(http.StatusCreated)
}

// spoken joins recordings from samples/ without the silence that ends each. A full stop is a second of silence.
func spoken(t *testing.T, names string) string {
	t.Helper()
	const tailBytes = 4 * 4_000
	var joined strings.Builder
	for name := range strings.FieldsSeq(names) {
		if name == "." {
			joined.WriteString(said(t, ""))
			continue
		}
		samples := said(t, name)
		joined.WriteString(samples[:len(samples)-tailBytes])
	}
	return joined.String()
}

// summary writes a word as itself, a phrase as "name: text", and no match as nothing.
func summary(m *matchView) string {
	switch {
	case m == nil:
		return ""
	case m.Phrase == "":
		return m.Word
	}
	return m.Phrase + ": " + m.Text
}

// detected returns the summaries of all that a stream reports for some input, with commas between.
func (s *testServer) detected(path, input string) string {
	s.t.Helper()
	lines := decodeLines[streamLine](s.do("POST", path, input).want(http.StatusOK))
	var summaries []string
	for _, line := range lines[:len(lines)-1] {
		summaries = append(summaries, summary(&line.matchView))
	}
	if end := lines[len(lines)-1]; end.Type != "end" || end.Detections != len(summaries) {
		s.t.Errorf("%s: after %q came %+v", path, summaries, end)
	}
	return strings.Join(summaries, ", ")
}

// wantWhole fails the test unless a phrase's words make its text, follow one another and fill its span.
func wantWhole(t *testing.T, m *matchView) {
	t.Helper()
	const overlap = 0.1
	var words []string
	end := m.Start
	for _, w := range m.Words {
		if w.Start < end-overlap || w.End <= w.Start || w.Score <= 0 || w.Tempo == nil {
			t.Errorf("%q has the word %+v after %v", m.Text, w, end)
		}
		words = append(words, w.Word)
		end = w.End
	}
	if strings.Join(words, " ") != m.Text || m.Words[0].Start != m.Start || end != m.End || m.Word != "" ||
		m.Tempo != nil {
		t.Errorf("the phrase is %+v", m)
	}
}

func TestSpokenPhrasesAreHeardWholeOrNotAtAll(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	s.do("PUT", homePath, "{"+homePhrases+"}").want(http.StatusOK)
	for names, want := range map[string]string{
		"lights-1 music-2":                "both: lights music",
		". lights-2 music-1 .":            "both: lights music",
		"music-1 music-2":                 "again: music music",
		"music-1 music-2 music-1":         "again: music music music",
		"untaught . . lights-1 music-2":   "both: lights music",
		"music-1":                         "",
		"music-1 lights-1":                "",
		"lights-1 . . music-2":            "",
		"untaught lights-1 music-2":       "",
		"lights-1 untaught music-2":       "",
		"lights-1 music-2 untaught":       "",
		"music-1 music-2 music-1 music-2": "",
	} {
		samples := spoken(t, names)
		got := s.recognised(homePath+"/recognise"+rawSamples, samples)
		if summary(got.Match) != want {
			t.Errorf("the clip %q gave %+v, want %q", names, got.Match, want)
		}
		if got.Match != nil {
			wantWhole(t, got.Match)
		}
		if got := s.detected(homeStream, samples); got != want {
			t.Errorf("the stream %q gave %q, want %q", names, got, want)
		}
	}
}

func TestPhrasesOfEventsAreHeardWholeOrNotAtAll(t *testing.T) {
	s := newTestServer(t)
	s.teachDialling(gesturePhrases)
	for text, want := range map[string]string{
		"call one":                 "dial: call one",
		"please call two one":      "dial: please call two one",
		"call one one one":         "dial: call one one one",
		"untaught . call two":      "dial: call two",
		"call":                     "",
		"one call":                 "",
		"call . one":               "",
		"call one two one two":     "",
		"untaught call one":        "",
		"call untaught one":        "",
		"please call one untaught": "",
	} {
		body := toJSON(t, gestured(text))
		got := s.recognised(gesturesPath+"/recognise", body)
		if summary(got.Match) != want {
			t.Errorf("the clip %q gave %+v, want %q", text, got.Match, want)
		}
		if got.Match != nil {
			wantWhole(t, got.Match)
		}
		if got := s.detected(gesturesStream, body); got != want {
			t.Errorf("the stream %q gave %q, want %q", text, got, want)
		}
	}
}

func TestAPhraseOfOptionalStepsNeedsAWord(t *testing.T) {
	const optional = `"phrases":{"any":[{"words":[%q],"min":0},{"words":[%q],"min":0}]}`
	s := newTestServer(t)
	s.teachHome()
	s.teachWindow()
	s.do("PUT", homePath, "{"+fmt.Sprintf(optional, "lights", "music")+"}").want(http.StatusOK)
	s.teachDialling(fmt.Sprintf(optional, "call", "one"))
	for _, c := range []struct{ names, wantSpoken, text, wantGestured string }{
		{"lights-1", "any: lights", "call", "any: call"},
		{"music-2", "any: music", "one", "any: one"},
		{"lights-1 music-2", "any: lights music", "call one", "any: call one"},
		{"music-1 lights-1", "", "one call", ""},
		{"untaught", "", "untaught", ""},
		{"untaught .", "", "two", ""},
	} {
		samples := spoken(t, c.names)
		clip := summary(s.recognised(homePath+"/recognise"+rawSamples, samples).Match)
		if stream := s.detected(homeStream, samples); clip != c.wantSpoken || stream != c.wantSpoken {
			t.Errorf("%q gave %q as a clip and %q as a stream, want %q", c.names, clip, stream, c.wantSpoken)
		}
		events := toJSON(t, gestured(c.text))
		clip = summary(s.recognised(gesturesPath+"/recognise", events).Match)
		if stream := s.detected(gesturesStream, events); clip != c.wantGestured || stream != c.wantGestured {
			t.Errorf("%q gave %q as a clip and %q as a stream, want %q", c.text, clip, stream, c.wantGestured)
		}
	}

	// Neither silence nor a wake word on its own is the phrase, at any threshold.
	s.do("PUT", homePath, `{"wake":{"words":["window"]}}`).want(http.StatusOK)
	s.do("PUT", gesturesPath, `{"wake":{"words":["hey"]}}`).want(http.StatusOK)
	for _, names := range []string{". .", "untaught ."} {
		if got := s.recognised(homePath+"/recognise"+rawSamples+"&threshold=0", spoken(t, names)); got.Match != nil {
			t.Errorf("the clip %q gave %+v", names, got.Match)
		}
	}
	if got := s.detected(homeStream+"&threshold=0", spoken(t, ". untaught . .")); got != "window" {
		t.Errorf("the spoken wake word gave %q", got)
	}
	if got := s.detected(gesturesStream, toJSON(t, gestured("hey"))); got != "hey" {
		t.Errorf("the gestured wake word gave %q", got)
	}
}

func TestOptionsApplyToPhrases(t *testing.T) {
	s := newTestServer(t)
	s.teachDialling(gesturePhrases)
	body := toJSON(t, gestured("call one"))
	for query, want := range map[string]string{
		"threshold=1":    "",
		"words=call,two": "",
		"words=call,one": "dial: call one",
	} {
		if got := summary(s.recognised(gesturesPath+"/recognise?"+query, body).Match); got != want {
			t.Errorf("%s: the clip gave %q, want %q", query, got, want)
		}
		if got := s.detected(gesturesStream+"?"+query, body); got != want {
			t.Errorf("%s: the stream gave %q, want %q", query, got, want)
		}
	}
	if got := s.hears(gesturesPath+"/recognise?model=spiking", toJSON(t, gestured("two"))); got != "two" {
		t.Errorf("the spiking model, which hears single words, heard %q", got)
	}
	s.do("POST", gesturesPath+"/recognise/trace", body).wantText(`"phrase":"dial","text":"call one"`, true)
}

func TestAStreamOfEventsHeedsOnlyWhatFollowsItsWakeWord(t *testing.T) {
	const wake = `"wake":{"words":["hey"],"seconds":3}`
	for settings, cases := range map[string]map[string]string{
		wake: {
			"one . two":             "",
			"hey one":               "hey, one",
			"hey . one . two":       "hey, one",
			"hey . . one . hey two": "hey, hey, two",
		},
		wake + "," + gesturePhrases: {
			"call one":                  "",
			"hey call one":              "hey, dial: call one",
			"untaught hey call one":     "hey, dial: call one",
			"hey . call one two one":    "hey, dial: call one two one",
			"hey . one":                 "hey",
			"hey . . call one":          "hey",
			"hey call one . . call two": "hey, dial: call one",
		},
	} {
		s := newTestServer(t)
		s.teachDialling(settings)
		for text, want := range cases {
			if got := s.detected(gesturesStream, toJSON(t, gestured(text))); got != want {
				t.Errorf("with %s, %q gave %q, want %q", settings, text, got, want)
			}
		}
	}
}

func TestAStreamOfAudioHeedsOnlyWhatFollowsItsWakeWord(t *testing.T) {
	const wake = `"wake":{"words":["window"],"seconds":2.5}`
	for settings, cases := range map[string]map[string]string{
		wake: {
			"lights-1 . music-1":              "",
			"untaught . lights-1 . . music-1": "window, lights",
		},
		wake + "," + homePhrases: {
			"lights-1 music-2":                  "",
			"untaught lights-1 music-2":         "window, both: lights music",
			"music-1 untaught lights-1 music-2": "window, both: lights music",
			"untaught . . lights-1 music-2":     "window, both: lights music",
			"untaught . . . lights-1 music-2":   "window",
		},
	} {
		s := newTestServer(t)
		s.teachHome()
		s.teachWindow()
		s.do("PUT", homePath, "{"+settings+"}").want(http.StatusOK)
		for names, want := range cases {
			if got := s.detected(homeStream, spoken(t, names)); got != want {
				t.Errorf("with %s, %q gave %q, want %q", settings, names, got, want)
			}
		}
	}
}

func TestAClipNeedsNoWakeWordButMayStartWithOne(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	s.teachWindow()
	s.do("PUT", homePath, `{"wake":{"words":["window"]}}`).want(http.StatusOK)
	s.teachDialling(`"wake":{"words":["hey"]}`)
	want := func(names, wantSpoken, text, wantGestured string) {
		t.Helper()
		for _, wake := range []string{"", "untaught "} {
			result := s.recognised(homePath+"/recognise"+rawSamples, spoken(t, wake+names))
			if got := summary(result.Match); got != wantSpoken {
				t.Errorf("%q gave %q, want %q", wake+names, got, wantSpoken)
			}
		}
		for _, wake := range []string{"", "hey "} {
			result := s.recognised(gesturesPath+"/recognise", toJSON(t, gestured(wake+text)))
			if got := summary(result.Match); got != wantGestured {
				t.Errorf("%q gave %q, want %q", wake+text, got, wantGestured)
			}
		}
	}
	want("music-1", "music", "two", "two")
	s.do("PUT", homePath, "{"+homePhrases+"}").want(http.StatusOK)
	s.do("PUT", gesturesPath, "{"+gesturePhrases+"}").want(http.StatusOK)
	want("lights-1 music-2", "both: lights music", "call two", "dial: call two")
}

func TestPhrasesReachAnOpenStreamAndAreReportedAtItsPauses(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.teachHome()
		c := open(s, homeStream)
		first := spoken(t, "music-1 .")
		c.send(first)
		c.wantWord("music")

		s.do("PUT", homePath, "{"+homePhrases+"}").want(http.StatusOK)
		c.send(spoken(t, ". lights-1 music-2 ."))
		got := c.next("detection")
		start := float64(len(first))/4/16000 + 1
		if summary(&got.matchView) != "both: lights music" || math.Abs(got.Start-start) > 0.2 {
			t.Errorf("a phrase said from %v s gave %+v", start, got.matchView)
		}

		s.do("PUT", homePath, `{"phrases":null}`).want(http.StatusOK)
		c.send(spoken(t, ". lights-2 ."))
		c.wantWord("lights")
	})
}

func TestFlushAfterDecidesWhenTheInputPauses(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.teachHome()
		s.teachGestures(gestureWords...)
		speech := open(s, homeStream+"&flush_after=0.3")
		events := open(s, gesturesStream+"?flush_after=0.3")
		start := 0.0
		say := func(names, wantSpoken, text, wantGestured string) {
			t.Helper()
			speech.send(spoken(t, names))
			d := gestured(text)
			for i := range d.Events {
				d.Events[i].Time += start
			}
			start += 2
			events.send(toJSON(t, d) + "\n")
			for want, c := range map[string]conversation{wantSpoken: speech, wantGestured: events} {
				if got := c.next("detection"); summary(&got.matchView) != want {
					t.Errorf("got %+v, want %q", got.matchView, want)
				}
			}
		}
		say("lights-1", "lights", "one", "one")
		say("music-2", "music", "two", "two")
		s.do("PUT", homePath, "{"+homePhrases+"}").want(http.StatusOK)
		s.do("PUT", gesturesPath, "{"+gesturePhrases+"}").want(http.StatusOK)
		say("lights-1 music-2", "both: lights music", "call one", "dial: call one")
		say("music-1 music-2", "again: music music", "call two", "dial: call two")
		for _, c := range []conversation{speech, events} {
			c.finish()
			if end := c.wantEnd(reasonInputEnded); end.Detections != 4 {
				t.Errorf("the end is %+v", end)
			}
		}
	})
}

func TestFlushAfterHasBounds(t *testing.T) {
	s := newTestServer(t)
	s.teachGestures("wave")
	for _, seconds := range []string{"0", "-1", "0.001", "1e9", "NaN", "soon"} {
		s.do("POST", fmt.Sprint(gesturesStream, "?flush_after=", seconds), "").
			wantProblem(http.StatusBadRequest, "flush_after")
	}
}

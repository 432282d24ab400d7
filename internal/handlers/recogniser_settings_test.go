package handlers

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestAPatchChangesOnlyWhatItNames(t *testing.T) {
	s := newTestServer(t)
	s.teachGestures("hey", "up", "down")
	s.do("PUT", gesturesPath, `{"wake":{"words":["hey"],"seconds":3},
		"phrases":{"rise":[{"words":["up"]}],"fall":[{"words":["down"]}]}}`).want(http.StatusOK)
	patch := func(body string) recogniserView {
		t.Helper()
		return decode[recogniserView](s.do("PATCH", gesturesPath, body).want(http.StatusOK))
	}

	want := s.viewOf(gesturesPath)
	want.Threshold = 0.7
	if got := patch(`{"threshold":0.7}`); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	got := patch(`{"phrases":{"fall":null,"twice":[{"words":["up"],"min":2}]},"wake":{"words":["down"]}}`)
	if names := slices.Sorted(maps.Keys(got.Phrases)); !slices.Equal(names, []string{"rise", "twice"}) {
		t.Errorf("the phrases are %v", names)
	}
	if *got.Wake.Seconds != 3 || got.Threshold != 0.7 {
		t.Errorf("wake lasts %v s, and the threshold is %v", *got.Wake.Seconds, got.Threshold)
	}
	if got = patch(`{"wake":{"seconds":9}}`); !slices.Equal(got.Wake.Words, []string{"down"}) {
		t.Errorf("the wake words are %v", got.Wake.Words)
	}
	got = patch(`{"threshold":null,"phrases":null,"wake":null}`)
	if got.Threshold != 0.5 || got.Phrases != nil || got.Wake != nil {
		t.Errorf("null left %+v", got)
	}
	s.do("PATCH", gesturesPath, `{"wake":{"seconds":9}}`).wantProblem(http.StatusBadRequest, "wake: words")
	s.do("PATCH", gesturesPath, `{"channels":3}`).want(http.StatusConflict)
}

func TestAPatchOfAWordMergesItsMetadata(t *testing.T) {
	s := newTestServer(t)
	s.teachGestures("up")
	const path = gesturesPath + "/words/up"
	s.do("PUT", path, `{"threshold":0.7,"metadata":{"a":1,"b":2}}`).want(http.StatusOK)
	got := decode[wordView](s.do("PATCH", path, `{"metadata":{"b":null,"c":3}}`).want(http.StatusOK))
	if string(got.Metadata) != `{"a":1,"c":3}` || *got.Threshold != 0.7 {
		t.Errorf("got %s and %v", got.Metadata, *got.Threshold)
	}
}

func TestAPatchBringsNothingBack(t *testing.T) {
	s := newTestServer(t)
	s.teachGestures("up")
	for _, path := range []string{gesturesPath + "/words/up", gesturesPath} {
		s.do("DELETE", path, "").want(http.StatusNoContent)
		s.do("PATCH", path, `{"threshold":0.7}`).want(http.StatusNotFound)
	}
	s.do("GET", gesturesPath, "").want(http.StatusNotFound)
}

func TestARecognisersAnswerCanBeSentBack(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	s.teachGestures("hey", "up")
	s.do("PUT", gesturesPath, `{"wake":{"words":["hey"]},"phrases":{"rise":[{"words":["up"]}]}}`).want(http.StatusOK)
	s.do("PUT", gesturesPath+"/words/up", `{"threshold":0.75,"metadata":{"a":1}}`).want(http.StatusOK)
	for _, path := range []string{homePath, gesturesPath} {
		shown := string(s.do("GET", path, "").body)
		if again := string(s.do("PUT", path, shown).want(http.StatusOK).body); again != shown {
			t.Errorf("%s became %s", shown, again)
		}
	}
	edited := strings.Replace(string(s.do("GET", gesturesPath, "").body), "0.75", "0.25", 1)
	s.do("PUT", gesturesPath, edited).wantProblem(http.StatusConflict, `"up"`, "words/{word}")
}

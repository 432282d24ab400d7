package handlers

import (
	"fmt"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const wandPath = "/v1/recognisers/wand"

func TestTheSettingsOfSamples(t *testing.T) {
	s := newTestServer(t)
	for body, cause := range map[string]string{
		`{"input":"samples"}`:                      "channels: is required",
		`{"channels":2000,"rate":50}`:              "channels: samples may have at most",
		`{"channels":2,"rate":0}`:                  "rate: must be from",
		`{"channels":3,"columns":["x","y"]}`:       "columns: must name one for each of the 3 channels",
		`{"columns":["x","x"]}`:                    "named twice",
		`{"columns":["x",""]}`:                     "columns[1]",
		`{"input":"events","channels":2,"rate":5}`: "are for a recogniser of samples",
		`{"input":"audio","rate":16000}`:           "are for a recogniser of samples",
		`{"columns":["x"],"resolution":0.1}`:       "resolution: is for a recogniser of events",
	} {
		s.do("PUT", wandPath, body).wantProblem(http.StatusBadRequest, cause)
	}
	got := decode[recogniserView](s.do("PUT", wandPath, `{"columns":["x","y"]}`).want(http.StatusCreated))
	if got.Input != "samples" || got.Channels != 2 || got.Rate != 50 || !slices.Equal(got.Columns, []string{"x", "y"}) {
		t.Errorf("got %+v", got)
	}
	s.do("PUT", wandPath, string(s.do("GET", wandPath, "").body)).want(http.StatusOK)
	for _, body := range []string{`{"rate":100}`, `{"channels":3}`, `{"input":"events"}`} {
		s.do("PUT", wandPath, body).wantProblem(http.StatusConflict, "samples of 2 channels, 50 times a second")
	}
	if got := decode[recogniserView](s.do("PATCH", wandPath, `{"threshold":0.6}`)); len(got.Columns) != 2 {
		t.Errorf("another setting left the columns %q", got.Columns)
	}
	if got := decode[recogniserView](s.do("PATCH", wandPath, `{"columns":null}`)); got.Columns != nil {
		t.Errorf("null left the columns %q", got.Columns)
	}
}

func TestAnExampleOfSamplesIsTheSameInAnyForm(t *testing.T) {
	s := newTestServer(t)
	s.do("PUT", wandPath, `{"columns":["x","y"],"rate":20}`).want(http.StatusCreated)
	var rows [][]float64
	lines := []string{"y;note;x"}
	for i := range 40 {
		x, y := math.Round(100*math.Cos(float64(i)/6))/4, float64(i%20)
		rows = append(rows, []float64{x + 0, y})
		lines = append(lines, fmt.Sprintf("%v;pen;%v", y, x))
	}
	table := strings.ReplaceAll(strings.Join(lines, "\n"), ".", ",")
	const examples = wandPath + "/words/loop/examples"
	id := decode[examplesTaught](s.do("POST", examples, table, "Content-Type: text/csv").want(http.StatusCreated)).Examples[0].ID

	fetched := s.do("GET", examples+"/"+id, "").want(http.StatusOK)
	if got := decode[map[string][][]float64](fetched)["samples"]; !reflect.DeepEqual(got, rows) {
		t.Errorf("got %v, want %v", got, rows)
	}
	body, header := formOf(t, string(fetched.body), toJSON(t, rows), table)
	if again := decode[examplesTaught](s.do("POST", examples, body, header).want(http.StatusOK)); again.Created != 0 {
		t.Errorf("%d forms of it were new", again.Created)
	}
	s.do("POST", examples, sampleWAV(t, "lights-1")).wantProblem(http.StatusUnsupportedMediaType, "is audio")
	s.do("POST", examples+"?encoding=u8&rate=8000", table).want(http.StatusUnsupportedMediaType)
}

func TestAStreamOfSamplesNamesItsBadLine(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.do("PUT", wandPath, `{"channels":2,"rate":10}`).want(http.StatusCreated)
		c := open(s, wandPath+"/stream")
		c.send("x,y\n1,2\n")
		c.send("3,4\n")
		c.finish()
		if end := c.wantEnd(reasonInputEnded); end.Seconds < 0.1 || end.Seconds > 0.2 {
			t.Errorf("two rows took %v s", end.Seconds)
		}
		c = open(s, wandPath+"/stream")
		c.send("{\"samples\":[[1,2]]}\n{\"samples\":[[1,2,3]]}\n")
		c.wantError(http.StatusBadRequest, "line 2: samples[0]: has 3 numbers")
	})
}

func TestEventsMayBeATable(t *testing.T) {
	s := newTestServer(t)
	s.teachGestures("wave", "tap")
	events := inOrder(gesture(1, 1.2, 100))
	table := []byte("Time,Channel\n")
	for _, e := range events.Events {
		table = fmt.Appendf(table, "%v,%d\n", e.Time, e.Channel)
	}
	for _, route := range []string{"/recognise", "/stream"} {
		want := s.do("POST", gesturesPath+route, toJSON(t, events)).want(http.StatusOK).body
		got := s.do("POST", gesturesPath+route, string(table), "Content-Type: text/csv").body
		if string(got) != string(want) || !strings.Contains(string(got), `"tap"`) {
			t.Errorf("%s: got %s, want %s", route, got, want)
		}
	}
}

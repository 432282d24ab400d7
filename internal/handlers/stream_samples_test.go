package handlers

import (
	"fmt"
	"math"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/testenv"
)

// wandTable returns one of the recordings in samples/gestures.
func wandTable(t *testing.T, name string) string {
	t.Helper()
	return fileText(t, filepath.Join(testenv.Root(), "samples", "gestures", name+".csv"))
}

// teachWand makes the recogniser of the how-to for gestures.
func (s *testServer) teachWand() {
	s.t.Helper()
	s.do("PUT", wandPath, `{"columns":["ax","ay","az"]}`).want(http.StatusCreated)
	for _, word := range []string{"circle", "shake", "flick"} {
		body, header := formOf(s.t, wandTable(s.t, word+"-1"), wandTable(s.t, word+"-2"), wandTable(s.t, word+"-3"))
		s.do("POST", wandPath+"/words/"+word+"/examples", body, header).want(http.StatusCreated)
	}
}

// heardIn returns the words and the phrases of a stream's detections.
func heardIn(answer reply) (heard []string) {
	for _, line := range decodeLines[streamLine](answer.want(http.StatusOK)) {
		if line.Type == "detection" {
			heard = append(heard, line.Word+line.Text)
		}
	}
	return heard
}

func TestGesturesAreSpottedWhileTheRowsStillCome(t *testing.T) {
	overEachTransport(t, func(t *testing.T, open opener) {
		s := newTestServer(t)
		s.teachWand()
		c := open(s, wandPath+"/stream")
		for row := range strings.Lines(wandTable(t, "session")) {
			c.send(row)
		}
		// These are the middles of the gestures, from the script that made the file.
		for i, middle := range []float64{1.95, 7.3, 9.3} {
			line := c.wantWord([]string{"shake", "flick", "circle"}[i])
			if math.Abs((line.Start+line.End)/2-middle) > 0.3 {
				t.Errorf("%s was heard from %v to %v s", line.Word, line.Start, line.End)
			}
		}
		c.finish()
		c.wantEnd(reasonInputEnded)
	})
}

func TestAStreamOfSamplesIsTheSameAsJSON(t *testing.T) {
	s := newTestServer(t)
	s.teachWand()
	table := wandTable(t, "session")
	var lines strings.Builder
	for rows := range slices.Chunk(strings.Fields(table)[1:], 7) {
		for i, row := range rows {
			rows[i] = "[" + strings.Join(strings.Split(row, ",")[1:4], ",") + "]"
		}
		fmt.Fprintf(&lines, "{\"samples\":[%s]}\n", strings.Join(rows, ","))
	}
	want := s.do("POST", wandPath+"/stream", table, "Content-Type: text/csv")
	got := s.do("POST", wandPath+"/stream", lines.String(), "Content-Type: "+mediaNDJSON)
	if string(got.body) != string(want.body) || len(heardIn(got)) == 0 {
		t.Errorf("got %s, want %s", got.body, want.body)
	}
}

func TestGesturesMakePhrases(t *testing.T) {
	s := newTestServer(t)
	s.teachWand()
	s.do("PATCH", wandPath, `{"phrases":{"spell":[{"words":["shake"]},{"words":["circle","flick"]}]}}`).want(http.StatusOK)
	spell := wandTable(t, "shake-1") + wandTable(t, "circle-2")
	got := decode[recognitionResult](s.do("POST", wandPath+"/recognise", spell).want(http.StatusOK))
	if got.Match == nil || got.Match.Text != "shake circle" {
		t.Errorf("got %+v", got)
	}
	if heard := heardIn(s.do("POST", wandPath+"/stream", spell)); !slices.Equal(heard, []string{"shake circle"}) {
		t.Errorf("the stream heard %q", heard)
	}
	if got := decode[recognitionResult](s.do("POST", wandPath+"/recognise", wandTable(t, "question"))); got.Match != nil {
		t.Errorf("half of the phrase matched as %+v", got.Match)
	}
}

func TestACounterExampleOfSamplesStopsAMatch(t *testing.T) {
	s := newTestServer(t)
	s.teachWand()
	question := wandTable(t, "question")
	taught := decode[examplesTaught](s.do("POST", wandPath+"/counter-examples", question).want(http.StatusCreated))
	if w := taught.Examples[0].Warnings; len(w) != 1 || w[0].Code != "holds_word" {
		t.Errorf("a circle as a counter-example got the warnings %+v", w)
	}
	if got := decode[recognitionResult](s.do("POST", wandPath+"/recognise", question)); got.Reason != "counter_example" {
		t.Errorf("got %+v", got)
	}
}

func TestATraceLaysAnExampleOverTheSamples(t *testing.T) {
	s := newTestServer(t)
	s.teachWand()
	answer := s.do("POST", wandPath+"/recognise/trace", wandTable(t, "question")).want(http.StatusOK)
	heard := decodeLines[samplesLine](answer)[0]
	best := decodeLines[columnLine](answer)[1]
	if heard.Type != "samples" || len(heard.Values) != 3 || best.Word != "circle" || len(best.Path) == 0 {
		t.Fatalf("got %.300s", answer.body)
	}
	// The circle's radius is 5.5, so an example that is out of step would be several away.
	for channel, values := range best.Samples.Values {
		for i, x := range values {
			at := (best.Samples.Start + float64(i)*best.Samples.Interval - heard.Start) / heard.Interval
			if y := heard.Values[channel][int(math.Round(at))]; math.Abs(x-y) > 2.5 {
				t.Fatalf("moment %d of channel %d is %v, over %v", i, channel, x, y)
			}
		}
	}
}

func TestAPhonesOwnFilesNeedOnlyTheirColumns(t *testing.T) {
	folder := testenv.Data(t, "gestures/as-saved")
	take := func(digit string, n int) string {
		return fileText(t, filepath.Join(folder, fmt.Sprintf("%s-%d.csv", digit, n)))
	}
	s := newTestServer(t)
	s.do("PUT", wandPath, `{"columns":["accelerometer_x","accelerometer_y","accelerometer_z",
		"gyroscope_x","gyroscope_y","gyroscope_z"]}`).want(http.StatusCreated)
	for _, digit := range []string{"1", "2"} {
		body, header := formOf(t, take(digit, 0), take(digit, 1))
		s.do("POST", wandPath+"/words/"+digit+"/examples", body, header).want(http.StatusCreated)
	}
	for _, digit := range []string{"1", "2"} {
		got := decode[recognitionResult](s.do("POST", wandPath+"/recognise", take(digit, 2)).want(http.StatusOK))
		if got.Candidates[0].Word != digit {
			t.Errorf("the digit %s gave %+v", digit, got)
		}
	}
}

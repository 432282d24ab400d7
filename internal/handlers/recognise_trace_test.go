package handlers

import (
	"bytes"
	"math"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// linesByType splits a trace, and returns the types in order with a space after each.
func linesByType(r reply) (lines map[string][]reply, order string) {
	lines = map[string][]reply{}
	for text := range bytes.Lines(r.body) {
		line := reply{t: r.t, what: r.what, body: text}
		kind := decode[struct {
			Type string `json:"type"`
		}](line).Type
		lines[kind] = append(lines[kind], line)
		order += kind + " "
	}
	return lines, order
}

func TestATraceShowsTheCurrentsMeetAndEndsWithTheResult(t *testing.T) {
	s := newTestServer(t)
	s.teachGestures("wave", "tap", "shake")
	body := toJSON(t, gesture(1, 1.2, 100))
	for model, wantOrder := range map[string]string{
		"coincidence": `^events (column (currents )?)+result $`,
		"spiking":     `^events (column currents spikes ){3}result $`,
	} {
		lines, order := linesByType(s.do("POST", gesturesPath+"/recognise/trace?model="+model, body).
			want(http.StatusOK))
		if !regexp.MustCompile(wantOrder).MatchString(order) {
			t.Fatalf("%s: the lines are %s", model, order)
		}
		got := decode[recognitionResult](lines["result"][0])
		want := s.recognised(gesturesPath+"/recognise?model="+model, body)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: traced %+v, but recognised %+v", model, got, want)
		}
		heard := decode[eventsLine](lines["events"][0])
		if heard.Model != model || heard.Channels != 40 || len(heard.Events) != 40 {
			t.Errorf("%s: got %+v", model, heard)
		}

		column := decode[columnLine](lines["column"][0])
		currents := decode[currentsLine](lines["currents"][0])
		if column.Word != "tap" || len(currents.Values) != len(column.Cells) {
			t.Fatalf("%s: the best column is of %s, with %d cells and %d currents",
				model, column.Word, len(column.Cells), len(currents.Values))
		}
		var meeting []float64
		for _, values := range currents.Values {
			meeting = append(meeting, values[int(math.Round((column.MeetingTime-currents.Start)/currents.Interval))])
		}
		slices.Sort(meeting)
		if low, high := meeting[len(meeting)/4], meeting[3*len(meeting)/4]; low <= 0 || high-low > 0.1 {
			t.Errorf("%s: at the meeting time, the middle half of the currents run from %v to %v", model, low, high)
		}
	}
}

func TestOnlyTheRightColumnsGammaCellSpikes(t *testing.T) {
	s := newTestServer(t)
	s.teachGestures("wave", "tap", "shake")
	for _, lateral := range []string{"true", "false"} {
		lines, _ := linesByType(s.do("POST", gesturesPath+"/recognise/trace?model=spiking&lateral="+lateral,
			toJSON(t, gesture(2, 0.8, 0))))
		if len(lines["spikes"]) != 3 {
			t.Fatalf("%d spikes lines", len(lines["spikes"]))
		}
		for i, line := range lines["spikes"] {
			spikes := decode[spikesLine](line)
			fired := len(spikes.Gamma) > 0
			peak := slices.Max(spikes.GammaPotential.Values)
			if fired != (i == 0 && lateral == "true") || fired != (peak >= 0.5) || len(spikes.Alpha) != 40 ||
				len(spikes.Beta[0]) == 0 {
				t.Errorf("lateral=%s, column %d: gamma peaks at %v and spikes at %v", lateral, i, peak, spikes.Gamma)
			}
		}
	}
}

func TestARecognitionIsTracedAsServerSentEvents(t *testing.T) {
	s := newTestServer(t)
	s.teachHome()
	path := homePath + "/recognise/trace"
	wav := sampleWAV(t, "question")
	var want strings.Builder
	for line := range bytes.Lines(s.do("POST", path, wav).want(http.StatusOK).body) {
		want.WriteString("data: " + string(line) + "\n")
	}
	if got := s.do("POST", path, wav, "Accept: "+mediaSSE); string(got.body) != want.String() {
		t.Errorf("got %.300s", got.body)
	}
}

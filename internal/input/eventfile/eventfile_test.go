package eventfile

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

var settings = recogniser.Settings{Channels: 8}

const (
	first  = `{"channel":3,"time":0.5}`
	second = `{"channel":0,"time":1700000000.25,"strength":2}`
)

func spellings() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(first + "\r\n" + second)
	return map[string]string{
		"document":              `{"events":[` + first + "," + second + `]}`,
		"with channels":         `{"channels":8.0,"events":[` + first + "," + second + "]}\n",
		"indented":              "{\n  \"events\": [\n" + first + ",\n" + second + "\n]\n}\n",
		"lines":                 first + "\n" + second + "\n",
		"lines from Windows":    "\ufeff\r\n" + first + "\r\n\r\n" + second,
		"lines through curl -d": first + second,
		"bare array":            "[" + first + "," + second + "]",
		"a table":               "channel,time,strength\n3,0.5,\n0,1700000000.25,2\n",
		"a spreadsheet":         "Knocks\r\nStrength;Time;Note;Channel\r\n1;0,5;a;3\r\n2;1700000000,25;;0\r\n",
		"UTF-16":                utf16,
		"lines of all kinds":    `{"events":[` + first + "]}\n" + `{"time":7}` + "\n" + second,
		"from a data frame":     `{"channel":3.0,"time":5e-1,"strength":null}` + "\n" + second,
	}
}

func TestEverySpellingGivesTheSameEvents(t *testing.T) {
	want := []features.Event{{Channel: 3, Time: 0.5, Strength: 1}, {Channel: 0, Time: 1700000000.25, Strength: 2}}
	for name, text := range spellings() {
		if got, err := Read([]byte(text), settings); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		``:                                       "the body is empty",
		`{}`:                                     "events: is missing",
		"3,0.5\n":                                `needs a header that names the column "channel"`,
		"channel,t\n3,0.5\n":                     `the header has no column "time"`,
		"channel,time\n8,0.5\n":                  "line 2: channel: 8 is not from 0 to 7",
		"channel,time\n1,\n":                     "line 2: has no number in column 2",
		first + "," + second:                     "line 1: not valid JSON",
		first + "\n\ufeff" + second:              "line 2: not valid JSON",
		`{"events":[` + first + `,{"time":1}]}`:  "events[1]: channel: is missing",
		`{"events":[{"channel":1}]}`:             "events[0]: time: is missing",
		`{"events":[{"channel":8,"time":1}]}`:    "events[0]: channel: 8 is not from 0 to 7",
		`{"events":[{"channel":1.5,"time":1}]}`:  "channel: 1.5 is not a whole number",
		`{"events":[{"channel":1e99,"time":1}]}`: "channel: 1e+99 is not a whole number",
		`{"events":[{"channel":1,"time":"1"}]}`:  "events[0].time: must be a number",
		`{"events":[],"time":1}`:                 "cannot stand beside",
		`{"channels":256,"events":[]}`:           "on 256 channels, but the recogniser has 8",
		`{"channel":1,"time":1,"strength":-1}`:   "strength: -1",
		`{"time":1e300}`:                         "time: 1e+300",
		first + "\n\n" + `{"chanel":1,"time":1}`: "line 3: chanel: unknown field",
		first + "\n" + `{"strength":1,"time":1}`: "line 2: channel: is missing",
		first + "\n" + `{"channel":`:             "line 2: ",
	} {
		_, err := Read([]byte(text), settings)
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAHugeDocumentIsRefused(t *testing.T) {
	for _, filling := range []string{`{},`, `null,null,null,null,`} {
		text := `{"events":[` + strings.Repeat(filling, limits.ClipEvents) + `{}]}`
		if _, err := Read([]byte(text), settings); fault.KindOf(err) != fault.TooLarge {
			t.Errorf("%s: got %v", filling, err)
		}
	}
}

func TestLinesTellClocksFromEvents(t *testing.T) {
	var got []Line
	err := Lines(strings.NewReader(first+"\n"+`{"time":2}`), settings, func(line Line) error {
		got = append(got, line)
		return nil
	})
	want := []Line{{Events: []features.Event{{Channel: 3, Time: 0.5, Strength: 1}}}, {Clock: new(2.0)}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

// Whatever is read is a fault or survives being written and read again.
func FuzzRead(f *testing.F) {
	for _, text := range spellings() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		events, err := Read(data, settings)
		if err != nil {
			if fault.KindOf(err) == fault.Internal {
				t.Fatalf("not a fault: %v", err)
			}
			return
		}
		written, err := json.Marshal(Document{Channels: settings.Channels, Events: events})
		if err != nil {
			t.Fatal(err)
		}
		if again, err := Read(written, settings); err != nil || !slices.Equal(again, events) {
			t.Fatalf("%v became %v, %v", events, again, err)
		}
	})
}

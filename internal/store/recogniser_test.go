package store

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/testenv"
)

func sampleClip(t *testing.T, name string) clip.Clip {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(testenv.Root(), "samples", name+".wav"))
	succeed(t, err)
	return clip.Clip{Data: data}
}

// eventsClip gives other events for each n.
func eventsClip(n int) clip.Clip {
	return clip.Clip{
		Data: fmt.Appendf(nil, `{"events":[{"channel":0,"time":0},{"channel":%d,"time":0.1},{"channel":3,"time":%g}]}`,
			n%3, 0.2+float64(n)/1000),
	}
}

// circleClip is a table of a pen's samples.
func circleClip() clip.Clip {
	var data []byte
	for i := range 40 {
		data = fmt.Appendf(data, "%.2f,%.2f\n", math.Cos(float64(i)/6), math.Sin(float64(i)/6))
	}
	return clip.Clip{Data: data}
}

func putRecogniser(t *testing.T, s *Store, name string, settings RecogniserSettings) *Recogniser {
	t.Helper()
	r, _, err := s.PutRecogniser(t.Context(), name, settings)
	succeed(t, err)
	return r
}

func teach(t *testing.T, s *Store, name, word string, clips ...clip.Clip) []*Example {
	t.Helper()
	r, err := s.Recogniser(t.Context(), name)
	succeed(t, err)
	examples := make([]*Example, len(clips))
	for i, c := range clips {
		examples[i], err = NewExample(context.Background(), r.Settings, word, c)
		succeed(t, err)
	}
	_, _, err = s.Teach(t.Context(), name, examples)
	succeed(t, err)
	return examples
}

// describeRecognisers writes out all that the recognisers hold, and how each answers a clip.
func describeRecognisers(t *testing.T, s *Store) string {
	t.Helper()
	all, err := s.Recognisers(t.Context())
	succeed(t, err)
	var text strings.Builder
	for _, r := range all {
		questions := map[Input]clip.Clip{
			AudioInput: sampleClip(t, "question"), EventsInput: eventsClip(1), SamplesInput: circleClip(),
		}
		question := questions[r.Input()]
		u, err := question.Utterance(t.Context(), r.Settings)
		succeed(t, err)
		vocabulary, err := r.Vocabulary()
		succeed(t, err)
		result, err := vocabulary.Recognise(t.Context(), u, recogniser.Options{Rules: r.Rules})
		succeed(t, err)
		fmt.Fprintln(&text, r.Name, r.Settings, r.Columns, reflect.Indirect(reflect.ValueOf(r.Rules.Threshold)), r.size(),
			vocabulary.Len(), result.Candidates)
		for _, e := range r.Examples {
			fmt.Fprintln(&text, e.ID, e.contentID(), e.Word, e.Start, e.End)
		}
	}
	return text.String()
}

// changeRecognisers makes every kind of change. It uses the models on the way,
// so that later ones are derived from earlier ones.
func changeRecognisers(t *testing.T, s *Store) {
	t.Helper()
	putRecogniser(t, s, "home", RecogniserSettings{})
	putRecogniser(t, s, "gone", RecogniserSettings{})
	putRecogniser(t, s, "taps", RecogniserSettings{Channels: new(4), Threshold: new(0.0)})
	raw := clip.Clip{Data: sampleClip(t, "lights-2").Data[44:], Raw: &audio.Raw{Encoding: "s16le", Rate: 22050}}
	teach(t, s, "home", "lights", sampleClip(t, "lights-1"), raw)
	teach(t, s, "home", "window", sampleClip(t, "untaught"))
	music := teach(t, s, "home", "music", sampleClip(t, "music-1"), sampleClip(t, "music-2"))
	teach(t, s, "taps", "one", eventsClip(0), eventsClip(1))
	describeRecognisers(t, s)

	succeed(t, s.DeleteExample(t.Context(), "home", "music", music[0].ID))
	succeed(t, s.DeleteWord(t.Context(), "home", "window"))
	succeed(t, s.DeleteRecogniser(t.Context(), "gone"))
	teach(t, s, "home", "", sampleClip(t, "untaught"))
	putRecogniser(t, s, "home", RecogniserSettings{Threshold: new(0.6)})
	putRecogniser(t, s, "taps", RecogniserSettings{Resolution: new(0.05)})
	teach(t, s, "taps", "two", eventsClip(2))
	putRecogniser(t, s, "pen", RecogniserSettings{Channels: new(2), Rate: new(12.5)})
	teach(t, s, "pen", "circle", circleClip())
	putRecogniser(t, s, "pen", RecogniserSettings{Columns: &[]string{"x", "y"}})
}

func TestRecognisersSurviveARestartAndARestore(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, location string) {
		s := openAt(t, location)
		changeRecognisers(t, s)
		want := describeRecognisers(t, s)
		restored := newFile(t)
		if lines := strings.Count(want, "\n"); lines != 3+4+3+1 {
			t.Fatalf("the store holds\n%s", want)
		}
		succeed(t, Restore(t.Context(), restored, bytes.NewReader(backupOf(t, s))))
		for how, again := range map[string]*Store{"restarted": restart(t, s), "restored": openAt(t, restored)} {
			if got := describeRecognisers(t, again); got != want {
				t.Errorf("%s, the store holds\n%swant\n%s", how, got, want)
			}
		}
	})
}

func TestAReplicaHearsWhatAnotherWasTaught(t *testing.T) {
	t.Parallel()
	location := newDatabase(t)
	first := openAt(t, location)
	second := openAt(t, location)
	changeRecognisers(t, first)
	if got, want := describeRecognisers(t, second), describeRecognisers(t, first); got != want {
		t.Errorf("the replica holds\n%swant\n%s", got, want)
	}
}

func TestAViewOfARecogniserNeverChanges(t *testing.T) {
	t.Parallel()
	s := openAt(t, Memory)
	putRecogniser(t, s, "taps", RecogniserSettings{Channels: new(4)})
	used := s.Stats().Used
	teach(t, s, "taps", "old", eventsClip(0))
	view, err := s.LocalRecogniser("taps")
	succeed(t, err)

	var teachers sync.WaitGroup
	for n := range 8 {
		teachers.Go(func() {
			teach(t, s, "taps", "new", eventsClip(n), eventsClip(n+1))
			describeRecognisers(t, s)
		})
	}
	teachers.Wait()
	succeed(t, s.DeleteWord(t.Context(), "taps", "old"))
	if got := s.Stats().Examples["taps"]; got != 9 {
		t.Errorf("%d examples, want 9", got)
	}
	succeed(t, s.DeleteWord(t.Context(), "taps", "new"))

	vocabulary, err := view.Vocabulary()
	succeed(t, err)
	if got := vocabulary.Words(); len(view.Examples) != 1 || !reflect.DeepEqual(got, []string{"old"}) {
		t.Errorf("the old view has the words %v", got)
	}
	if got := s.Stats().Used; got != used {
		t.Errorf("%d bytes are in use, and %d were before the examples", got, used)
	}
}

func TestALessonThatDoesNotFitIsRefusedWhole(t *testing.T) {
	t.Parallel()
	s := openAt(t, Memory)
	r := putRecogniser(t, s, "taps", RecogniserSettings{Channels: new(4)})
	var examples []*Example
	for n := range limits.Examples + 1 {
		e, err := NewExample(context.Background(), r.Settings, fmt.Sprint(n), eventsClip(0))
		succeed(t, err)
		examples = append(examples, e)
	}
	_, _, err := s.Teach(t.Context(), "taps", examples)
	refused(t, err, fault.TooLarge, "at most")

	putRecogniser(t, s, "home", RecogniserSettings{})
	_, _, err = s.Teach(t.Context(), "home", examples[:1])
	refused(t, err, fault.Conflict, "takes audio")

	if got := s.Stats().Examples; got["taps"]+got["home"] > 0 {
		t.Errorf("the recognisers hold %v", got)
	}
}

func TestAStoredMP4WhoseEditsCannotBePlayedStillOpens(t *testing.T) {
	file, err := os.ReadFile(filepath.Join(testenv.Root(), "internal", "input", "audio", "testdata", "tone.m4a"))
	succeed(t, err)
	const speedAt = 4 + 4 + 4 + 8 + 1 // past the name, the flags, the count and the first edit's times
	file[bytes.LastIndex(file, []byte("elst"))+speedAt] = 2
	stored := &Example{ID: "old", Word: "tone", Clip: clip.Clip{Data: file}}
	if _, err := NewExample(t.Context(), recogniser.Settings{}, "tone", stored.Clip); fault.KindOf(err) != fault.Unsupported {
		t.Errorf("teaching it now gave %v", err)
	}
	if derived, err := stored.derive(); err != nil || derived.ID != "old" {
		t.Errorf("got %v, %v", derived, err)
	}
}

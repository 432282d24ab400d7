package live

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/metrics"
	"github.com/engram/engram/internal/store"
	"github.com/engram/engram/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// replay is a client whose input is all there from the start.
type replay struct {
	*bytes.Reader
	detect func() error
}

func (replay) Interrupt()                      {}
func (replay) Begin()                          {}
func (replay) Warn(recogniser.Warning) error   { return nil }
func (r replay) Detect(recogniser.Match) error { return r.detect() }

// hubWithOneTurn returns a hub, a recogniser of one word, and the file that taught it.
func hubWithOneTurn(t *testing.T) (*Hub, *store.Recogniser, []byte) {
	t.Helper()
	word := must(os.ReadFile(filepath.Join(testenv.Root(), "samples", "lights-1.wav")))
	things := must(store.Open(t.Context(), store.Config{Location: store.Memory}))
	t.Cleanup(func() { _ = things.Close() })
	home, _, err := things.PutRecogniser(t.Context(), "home", store.RecogniserSettings{})
	if err != nil {
		t.Fatal(err)
	}
	example := must(store.NewExample(t.Context(), home.Settings, "lights", clip.Clip{Data: word}))
	home, _, err = things.Teach(t.Context(), "home", []*store.Example{example})
	if err != nil {
		t.Fatal(err)
	}
	hub := NewHub(things, metrics.New(prometheus.NewRegistry()), 2)
	hub.turns = oneTurn()
	return hub, home, word
}

func TestALongUtteranceTakesATurnAndACommandDoesNot(t *testing.T) {
	hub, home, _ := hubWithOneTurn(t)
	synctest.Test(t, func(t *testing.T) {
		hub.turns = oneTurn() // Only a channel of the bubble's own counts as blocking.
		hub.turns.Slots() <- struct{}{}
		heard := make(chan int, 2)
		for _, seconds := range []int{3, 30} {
			go func() {
				must(hub.Recognise(t.Context(), home, recogniser.FromSamples(make([]float32, seconds*audio.Rate))))
				heard <- seconds
			}()
		}
		synctest.Wait()
		if len(heard) != 1 || <-heard != 3 {
			t.Error("while the turn was taken, the command alone should have been heard")
		}
		hub.turns.Release()
		synctest.Wait()
		if len(heard) != 1 || len(hub.turns.Slots()) != 0 {
			t.Error("the long utterance should have been heard, and have given its turn back")
		}
	})
}

func TestAClientThatStopsReadingStopsOnlyItsOwnInput(t *testing.T) {
	const times = 40
	hub, home, word := hubWithOneTurn(t)
	listen := func(input *bytes.Reader, detect func() error) (int, error) {
		stream := must(hub.Open(t.Context(), recogniser.Options{}, home))
		defer stream.Close()
		stream.pacer.debt, stream.pacer.since = 2*greedyAfter, time.Now() // so that it takes turns from the start
		err := stream.Listen(t.Context(), replay{input, detect}, nil)
		return stream.Detections(), err
	}

	stuck := make(chan struct{})
	release := make(chan struct{})
	errGone := errors.New("gone")
	input := bytes.NewReader(bytes.Repeat(word, times))
	var slow sync.WaitGroup
	slow.Go(func() {
		_, err := listen(input, func() error {
			close(stuck) // panics if it is told anything after it has failed
			<-release
			return errGone
		})
		if !errors.Is(err, errGone) {
			t.Errorf("the slow stream ended with %v", err)
		}
	})
	<-stuck
	if heard, err := listen(bytes.NewReader(bytes.Repeat(word, times)), func() error {
		return nil
	}); heard != times || err != nil {
		t.Errorf("the other stream heard %d of %d words: %v", heard, times, err)
	}
	close(release)
	slow.Wait()
	if read := int(input.Size()) - input.Len(); read > 3*len(word) {
		t.Errorf("%d words were read ahead of a client that took none", read/len(word))
	}
}

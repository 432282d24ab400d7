package spiking

import (
	"math"
	"testing"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

// melody returns the events of each pitch played for 0.2 s, with 0.3 s of silence on both sides.
func melody(gain float64, hertz ...float64) []features.Event {
	const note, silence = features.Rate / 5, features.Rate * 3 / 10
	samples := make([]float32, silence+len(hertz)*note+silence)
	for i := range len(hertz) * note {
		envelope := math.Sin(math.Pi * float64(i%note) / note)
		samples[silence+i] = float32(gain * envelope * math.Sin(2*math.Pi*hertz[i/note]*float64(i)/features.Rate))
	}
	frames := features.Frames(samples)
	return BandEvents(frames, features.FindWord(frames))
}

func timesByChannel(t *testing.T, events []features.Event) (times [Channels]float64) {
	t.Helper()
	if len(events) != Channels {
		t.Fatalf("%d events", len(events))
	}
	for _, e := range events {
		times[e.Channel] = e.Time
	}
	return times
}

func TestBandsFireWhenTheirPitchSounds(t *testing.T) {
	times := timesByChannel(t, melody(0.5, 3300, 200))
	for band, middle := range map[int]float64{bands - 1: 0.4, 0: 0.6} {
		on := times[3*band]
		peak := times[3*band+1]
		off := times[3*band+2]
		if math.Abs(peak-middle) > 0.03 || on < middle-0.11 || on >= peak || off <= peak || off > middle+0.11 {
			t.Errorf("band %d sounds round %v s, but has the events %v, %v, %v", band, middle, on, peak, off)
		}
	}
}

func TestEventsDoNotDependOnGain(t *testing.T) {
	loud := timesByChannel(t, melody(0.8, 500, 2500, 1200))
	soft := timesByChannel(t, melody(0.05, 500, 2500, 1200))
	for channel := range Channels {
		if math.Abs(loud[channel]-soft[channel]) > 0.002 {
			t.Errorf("channel %d: %v s when loud, %v s when soft", channel, loud[channel], soft[channel])
		}
	}
}

func TestSilenceHasNoEvents(t *testing.T) {
	if events := melody(0, 500); len(events) > 0 {
		t.Errorf("got %v", events)
	}
}

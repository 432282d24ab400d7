package trial

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/testenv/corpus"
)

// signals each have a sound that is taught, and others that are not it.
var signals = []struct {
	name   string
	taught corpus.Signal
	others []corpus.Signal
}{
	{"whistle", corpus.Whistle(0.8, 1200, 2100, 1400),
		[]corpus.Signal{corpus.Whistle(0.4, 1200, 2100), corpus.Whistle(0.8, 2100, 1200, 2000)}},
	{"doorbell", corpus.Bell(0.6, 660, 523), []corpus.Signal{corpus.Bell(0.6, 660), corpus.Bell(0.6, 523, 660)}},
	{"claps", corpus.Claps(0.3, 0.3), []corpus.Signal{corpus.Claps(), corpus.Claps(0.3)}},
	{"alarm", corpus.Beeps(3, 3100, 0.5, 0.5),
		[]corpus.Signal{corpus.Beeps(1, 3100, 0.5, 0), corpus.Beeps(1, 3100, 2.5, 0)}},
	{"timer", corpus.Beeps(3, 1000, 0.15, 0.12),
		[]corpus.Signal{corpus.Beeps(1, 1000, 0.15, 0), corpus.Beeps(3, 2000, 0.15, 0.12)}},
}

// prepareSignals teaches five sounds that are not speech, twice each, and plays them in quiet and in rooms with hiss.
func prepareSignals(context.Context) (Trial, error) {
	rooms, roomsErr := corpus.HeldOut("rooms")
	speech, speechErr := corpus.ReadAll("background/speech/*")
	noise, noiseErr := corpus.ReadAll("background/noise/*")
	if err := errors.Join(roomsErr, speechErr, noiseErr); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(3, 0))
	take := func(signal corpus.Signal, inRoom bool) corpus.Sound {
		sound := slices.Concat(corpus.Silence(0.5), signal(random), corpus.Silence(0.5))
		if !inRoom {
			return sound.Over(corpus.Hiss(1, random), 50, random)
		}
		return sound.In(rooms[random.IntN(len(rooms))]).Over(corpus.Hiss(1, random), 20, random)
	}
	var r round
	for _, s := range signals {
		r.teach = append(r.teach, Example{s.name, take(s.taught, false)}, Example{s.name, take(s.taught, false)})
		for i := range 20 {
			inRoom := i%2 == 0
			other := s.others[i/2%len(s.others)]
			r.test = append(r.test, Example{s.name, take(s.taught, inRoom)}, Example{"", take(other, inRoom)})
		}
	}
	background := joined(slices.Concat(speech, noise))
	return func(ctx context.Context, s Subject) ([]Figure, error) {
		figures, err := gate{"Whistle, doorbell, claps and beeps", []round{r}}.run(ctx, s, &Figure{})
		if err != nil {
			return nil, err
		}
		detections, err := s.Listen(ctx, background)
		alarms := Figure{
			Name:   "Whistle, doorbell, claps and beeps: false alarms in speech and noise",
			Count:  len(detections),
			Of:     background.Seconds() / 3600,
			Hourly: true,
		}
		return append(figures, alarms), err
	}, nil
}

package trial

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/testenv/sensors"
)

// SensorSubject is a recogniser of events or samples under test, with default settings.
type SensorSubject interface {
	// Teach replaces the recogniser.
	Teach(ctx context.Context, s sensors.Sensor, examples []sensors.Take) error
	// Recognise returns a clip's first candidate, and whether it is matched.
	Recognise(ctx context.Context, clip sensors.Take) (word string, matched bool, err error)
	// Listen returns the detections in a stream.
	Listen(ctx context.Context, stream sensors.Take) ([]hypothesis.Hypothesis, error)
}

// Input is one kind of events or samples, with the sessions that measure it. No verdict is fitted on them.
type Input struct {
	Name string
	// Ranking are sessions that teach every word, if there are few. They then count the wrong first candidates.
	Sessions, Ranking []sensors.Session
}

// taughtExamples is how many examples of each word a sensor's trial teaches.
const taughtExamples = 3

// SpokenInputs returns the commands of four speakers as four kinds of events. Each half of the words is taught in turn.
func SpokenInputs() ([]Input, error) {
	speakers, err := sensors.Commands(sensors.Reported)
	inputs := []Input{
		{Name: "Commands as events on each change"}, {Name: "Commands as a cochlea's spikes"},
		{Name: "Commands through bands"}, {Name: "Commands through peaks"},
	}
	for _, s := range speakers {
		for i, set := range []sensors.Set{s.Changes, s.Cochlea, s.Bands, s.Peaks} {
			for range 2 {
				inputs[i].Sessions = append(inputs[i].Sessions, set.Session(len(set.Words)/2, taughtExamples))
				slices.Reverse(set.Words)
			}
		}
	}
	return inputs, err
}

// GestureInputs returns two corpora of gestures as samples, and then as events, each in some random draws.
func GestureInputs(draws int) ([]Input, error) {
	phone, phoneErr := sensors.Phone(sensors.Reported)
	wand, wandErr := sensors.Wand(sensors.Reported)
	if err := errors.Join(phoneErr, wandErr); err != nil {
		return nil, err
	}
	return []Input{
		Drawn("Phone gestures as samples", phone, draws),
		Drawn("Wand gestures as samples", wand, draws),
		Drawn("Phone gestures as events on each change", phone.OnChange(0.25), draws),
		Drawn("Wand gestures as events on each change", wand.OnChange(0.2), draws),
	}, nil
}

// Drawn returns sessions whose words and examples are drawn from a set at random.
func Drawn(name string, set sensors.Set, draws int) Input {
	input := Input{Name: name}
	random := rand.New(rand.NewPCG(1, 1))
	for range draws {
		drawn := set.Shuffled(random)
		input.Sessions = append(input.Sessions, drawn.Session(len(set.Words)/2, taughtExamples))
		input.Ranking = append(input.Ranking, drawn.Session(len(set.Words), taughtExamples))
	}
	return input
}

// KnockInputs returns rhythms of five and of seven knocks. Each session teaches one, and tries others with as many.
func KnockInputs(rhythms int) (inputs []Input) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, count := range []int{5, 7} {
		knocks := sensors.Knocks{Count: count, Shortest: 0.15, Longest: 0.8, Jitter: 0.02}
		input := Input{Name: fmt.Sprintf("A rhythm of %d knocks", count)}
		for range rhythms {
			s := knocks.Set(random, 1, taughtExamples+10).Session(1, taughtExamples)
			s.Untaught = knocks.Set(random, 10, 1).Session(0, 0).Untaught
			input.Sessions = append(input.Sessions, s)
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// Measure returns the shares of clips whose first candidate is wrong, that are not
// matched rightly, and that are of untaught words and accepted.
func (in Input) Measure(ctx context.Context, s SensorSubject) (wrong, missed, accepted Figure, err error) {
	wrong.Name = in.Name + ": wrong"
	missed.Name = in.Name + ": not matched rightly"
	accepted.Name = in.Name + ": other words accepted"
	err = askSessions(ctx, s, in.Sessions, func(taught, right, matched bool) {
		if !taught {
			accepted.count(matched)
			return
		}
		missed.count(!right || !matched)
		if in.Ranking == nil {
			wrong.count(!right)
		}
	})
	if err == nil {
		err = askSessions(ctx, s, in.Ranking, func(_, right, _ bool) { wrong.count(!right) })
	}
	return wrong, missed, accepted, err
}

func askSessions(
	ctx context.Context, s SensorSubject, all []sensors.Session, use func(taught, right, matched bool),
) error {
	for _, session := range all {
		if err := s.Teach(ctx, session.Sensor, session.Teach); err != nil {
			return err
		}
		for i, clip := range slices.Concat(session.Test, session.Untaught) {
			word, matched, err := s.Recognise(ctx, clip)
			if err != nil {
				return err
			}
			use(i < len(session.Test), word == clip.Word, matched)
		}
	}
	return nil
}

// MeasureStreams sets each session's samples into a stream of rest and untaught gestures.
// It returns the share of the taught gestures that are missed, and how often anything else is detected.
func (in Input) MeasureStreams(ctx context.Context, s SensorSubject) (missed, alarms Figure, _ error) {
	missed.Name = in.Name + ", in a stream: missed"
	alarms = Figure{Name: in.Name + ", in a stream: false alarms", Hourly: true}
	random := rand.New(rand.NewPCG(3, 3))
	for _, session := range in.Sessions {
		if err := s.Teach(ctx, session.Sensor, session.Teach); err != nil {
			return missed, alarms, err
		}
		stream, planted := session.Stream(random)
		detections, err := s.Listen(ctx, stream)
		if err != nil {
			return missed, alarms, err
		}
		for _, p := range planted {
			i := slices.IndexFunc(detections, func(d hypothesis.Hypothesis) bool {
				return d.Word == p.Word && d.Overlaps(p.Span)
			})
			missed.count(i < 0)
			if i >= 0 {
				detections = slices.Delete(detections, i, i+1)
			}
		}
		alarms.Count += len(detections)
		alarms.Of += float64(len(stream.Rows)) / session.Rate / 3600
	}
	return missed, alarms, nil
}

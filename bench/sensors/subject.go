package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/engram/engram/bench/internal/harness"
	"github.com/engram/engram/bench/internal/speech"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/testenv/sensors"
)

// subject is a server's recogniser, as the trials drive it.
type subject struct {
	server     *harness.Server
	recogniser speech.Recogniser
	times      []time.Duration // of each recognition
}

func (s *subject) Teach(ctx context.Context, sensor sensors.Sensor, examples []sensors.Take) (err error) {
	settings := fmt.Sprintf(`{"input":"events","channels":%d}`, sensor.Channels)
	if sensor.Rate > 0 {
		settings = fmt.Sprintf(`{"input":"samples","channels":%d,"rate":%v}`, sensor.Channels, sensor.Rate)
	}
	_ = speech.Subject{Server: s.server}.Recogniser().Delete(ctx) // There is none at first.
	if s.recogniser, err = speech.NewRecogniser(ctx, s.server, settings); err != nil {
		return err
	}
	for _, take := range examples {
		if err := s.recogniser.Teach(ctx, take.Word, encode(take)); err != nil {
			return err
		}
	}
	return nil
}

func (s *subject) Recognise(ctx context.Context, clip sensors.Take) (word string, matched bool, _ error) {
	answer, err := s.recogniser.Recognise(ctx, "", encode(clip))
	if err != nil {
		return "", false, err
	}
	s.times = append(s.times, answer.Took)
	return answer.Candidates[0].Word, answer.Matched(), nil
}

func (s *subject) Listen(ctx context.Context, stream sensors.Take) (detections []hypothesis.Hypothesis, _ error) {
	err := s.recogniser.Stream(ctx, "", bytes.NewReader(encode(stream)), func(d hypothesis.Hypothesis) {
		detections = append(detections, d)
	})
	return detections, err
}

// encode returns a take as a table.
func encode(take sensors.Take) (table []byte) {
	if take.Rows == nil {
		table = []byte("channel,time,strength\n")
	}
	for _, e := range take.Events {
		table = fmt.Appendf(table, "%d,%.4f,%.4g\n", e.Channel, e.Time, e.Strength)
	}
	for _, row := range take.Rows {
		for _, x := range row {
			table = fmt.Appendf(table, "%.6g,", x)
		}
		table[len(table)-1] = '\n'
	}
	return table
}

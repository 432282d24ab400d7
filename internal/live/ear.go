package live

import (
	"cmp"

	"github.com/engram/engram/internal/engine/recogniser/spotting"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/metrics"
	"github.com/engram/engram/internal/store"
)

// ear is one recogniser's part in a stream.
type ear struct {
	recogniser *store.Recogniser
	threshold  *float64 // the caller's, which overrides the recogniser's
	spotter    *spotting.Spotter
	metrics    *metrics.Stream
	counted    float64 // seconds that metrics has been told of
}

func newEar(recogniser *store.Recogniser, options spotting.Options) (*ear, error) {
	models, err := recogniser.Models()
	if err != nil {
		return nil, err
	}
	e := &ear{recogniser: recogniser, threshold: options.Threshold}
	options.Threshold = cmp.Or(e.threshold, recogniser.Threshold)
	e.spotter, err = spotting.New(models.Spotting, options)
	return e, err
}

// refresh takes up whatever has been taught, deleted or set since the last call.
func (e *ear) refresh(s *store.Store) error {
	latest, err := s.LocalRecogniser(e.recogniser.Name)
	switch {
	case err != nil || latest == e.recogniser:
		return err
	case latest.Settings != e.recogniser.Settings:
		return fault.New(fault.Conflict, "the recogniser's input, channels or resolution changed while the stream was open")
	}
	models, err := latest.Models()
	if err != nil {
		return err
	}
	e.recogniser = latest
	e.spotter.Swap(models.Spotting, cmp.Or(e.threshold, latest.Threshold))
	return nil
}

// count tells the metrics of the input taken since the last call, and its detections.
func (e *ear) count(detections int) {
	seconds := e.spotter.Seconds()
	e.metrics.Heard(seconds-e.counted, detections)
	e.counted = seconds
}

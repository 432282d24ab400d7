package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// Recall records the outcome of one probe.
func (m *Metrics) Recall(network, model, outcome string, iterations int) {
	m.recalls.WithLabelValues(network, model, outcome).Inc()
	if iterations > 0 {
		m.iterations.WithLabelValues(network, model).Observe(float64(iterations))
	}
	m.networks.note(network)
}

// RecallRequest records the time of a single, batch or trace operation.
func (m *Metrics) RecallRequest(network, model, operation string, took time.Duration) {
	m.recallDuration.WithLabelValues(network, model, operation).Observe(took.Seconds())
	m.networks.note(network)
}

// Recognition records the outcome of one clip.
func (m *Metrics) Recognition(recogniser, model, outcome string, took time.Duration) {
	m.recognitions.WithLabelValues(recogniser, model, outcome).Inc()
	m.recognitionDuration.WithLabelValues(recogniser, model).Observe(took.Seconds())
	m.recognisers.note(recogniser)
}

// Stream records one live stream, from OpenStream until Close.
type Stream struct {
	open                prometheus.Gauge
	seconds, detections prometheus.Counter
}

// OpenStream records that a stream has begun.
func (m *Metrics) OpenStream(recogniser string) *Stream {
	s := &Stream{
		open:       m.streamsOpen.WithLabelValues(recogniser),
		seconds:    m.streamSeconds.WithLabelValues(recogniser),
		detections: m.detections.WithLabelValues(recogniser),
	}
	m.recognisers.note(recogniser)
	s.open.Inc()
	return s
}

// Heard records more input, and the detections that it gave.
func (s *Stream) Heard(seconds float64, detections int) {
	s.seconds.Add(max(0, seconds))
	s.detections.Add(float64(detections))
}

// Close records that the stream has ended.
func (s *Stream) Close() { s.open.Dec() }

// NetworkDeleted drops a network's series.
func (m *Metrics) NetworkDeleted(name string) { m.networks.drop(name) }

// RecogniserDeleted drops a recogniser's series.
func (m *Metrics) RecogniserDeleted(name string) { m.recognisers.drop(name) }

type vector interface {
	DeletePartialMatch(prometheus.Labels) int
}

// family is the series that are labelled with one kind of stored thing.
type family struct {
	label   string
	vectors []vector
	names   sync.Map // those that have series
}

func (f *family) note(name string) {
	if _, ok := f.names.Load(name); !ok {
		f.names.Store(name, struct{}{})
	}
}

func (f *family) drop(name string) {
	f.names.Delete(name)
	for _, v := range f.vectors {
		v.DeletePartialMatch(prometheus.Labels{f.label: name})
	}
}

// keepOnly drops the series that a request made after its thing was deleted.
func (f *family) keepOnly(live map[string]int) {
	for key := range f.names.Range {
		name := key.(string)
		if _, ok := live[name]; !ok {
			f.drop(name)
		}
	}
}

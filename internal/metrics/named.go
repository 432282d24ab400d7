package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// Recall records the outcome of one probe.
func (m *Metrics) Recall(network, model, outcome string, iterations int) {
	network = m.networks.admit(network)
	m.recalls.WithLabelValues(network, model, outcome).Inc()
	if iterations > 0 {
		m.iterations.WithLabelValues(network, model).Observe(float64(iterations))
	}
}

// RecallRequest records the time that a recall operation, such as single or batch, took.
func (m *Metrics) RecallRequest(network, model, operation string, took time.Duration) {
	network = m.networks.admit(network)
	m.recallDuration.WithLabelValues(network, model, operation).Observe(took.Seconds())
}

// Recognition records the outcome of one clip.
func (m *Metrics) Recognition(recogniser, model, outcome string, took time.Duration) {
	recogniser = m.recognisers.admit(recogniser)
	m.recognitions.WithLabelValues(recogniser, model, outcome).Inc()
	m.recognitionDuration.WithLabelValues(recogniser, model).Observe(took.Seconds())
}

// Stream records one live stream, from OpenStream until Close.
type Stream struct {
	open                prometheus.Gauge
	seconds, detections prometheus.Counter
}

// OpenStream records that a stream has begun.
func (m *Metrics) OpenStream(recogniser string) *Stream {
	recogniser = m.recognisers.admit(recogniser)
	s := &Stream{
		open:       m.streamsOpen.WithLabelValues(recogniser),
		seconds:    m.streamSeconds.WithLabelValues(recogniser),
		detections: m.detections.WithLabelValues(recogniser),
	}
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

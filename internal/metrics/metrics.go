// Package metrics holds the service's Prometheus collectors.
//
// Labels come from bounded sets or from a bounded number of stored names,
// never from a request's raw text.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// seconds are the buckets of every duration. They resolve 10 µs to 10 s, and the long jobs beyond.
var seconds = []float64{
	10e-6, 25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 1e-3, 2.5e-3, 5e-3,
	0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60,
}

var iterationCounts = []float64{1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000}

// Metrics records what the service does. It is safe for concurrent use.
type Metrics struct {
	registry *prometheus.Registry

	requests        *prometheus.CounterVec
	requestDuration *prometheus.HistogramVec
	storeDuration   *prometheus.HistogramVec
	storeErrors     *prometheus.CounterVec

	networks       family
	recalls        *prometheus.CounterVec
	recallDuration *prometheus.HistogramVec
	iterations     *prometheus.HistogramVec

	recognisers         family
	recognitions        *prometheus.CounterVec
	recognitionDuration *prometheus.HistogramVec
	streamsOpen         *prometheus.GaugeVec
	streamSeconds       *prometheus.CounterVec
	detections          *prometheus.CounterVec
}

// New registers the collectors with registry.
func New(registry *prometheus.Registry) *Metrics {
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return factory.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
		return factory.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	m := &Metrics{
		registry: registry,

		requests: counter("engram_http_requests_total",
			"HTTP requests answered.", "route", "method", "code"),
		requestDuration: histogram("engram_http_request_duration_seconds",
			"Time to answer an HTTP request.", seconds, "route", "method"),
		storeDuration: histogram("engram_store_duration_seconds",
			"Time that an operation on the durable log took.", seconds, "operation"),
		storeErrors: counter("engram_store_errors_total",
			"Operations on the durable log that failed.", "operation"),

		recalls: counter("engram_recalls_total",
			"Probes recalled.", "network", "model", "outcome"),
		recallDuration: histogram("engram_recall_duration_seconds",
			"Time that a recall request took.", seconds, "network", "model", "operation"),
		iterations: histogram("engram_recall_iterations",
			"Iterations that a probe took, if any.", iterationCounts, "network", "model"),

		recognitions: counter("engram_recognitions_total",
			"Clips recognised.", "recogniser", "model", "outcome"),
		recognitionDuration: histogram("engram_recognition_duration_seconds",
			"Time to recognise a clip.", seconds, "recogniser", "model"),
		streamsOpen: gauge("engram_streams_open",
			"Streams now open.", "recogniser"),
		streamSeconds: counter("engram_stream_seconds_total",
			"Seconds of audio or events that streams have heard.", "recogniser"),
		detections: counter("engram_detections_total",
			"Words spotted in streams.", "recogniser"),
	}
	m.networks = family{label: "network", vectors: []vector{m.recalls, m.recallDuration, m.iterations}}
	m.recognisers = family{label: "recogniser", vectors: []vector{
		m.recognitions, m.recognitionDuration, m.streamsOpen, m.streamSeconds, m.detections,
	}}
	// A counter that first appears at 1 shows no increase, and so would raise no alert.
	for _, operation := range []string{"load", "write", "check", "compact"} {
		m.storeErrors.WithLabelValues(operation)
	}
	return m
}

// Handler serves the metrics, with gauges read from state at each scrape.
// Call it once.
func (m *Metrics) Handler(state func() State) http.Handler {
	m.registry.MustRegister(stateCollector(state))
	scrape := promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		now := state()
		m.networks.keepOnly(now.Codes)
		m.recognisers.keepOnly(now.Examples)
		scrape.ServeHTTP(w, r)
	})
}

// ScrapeBytes returns about the memory that a scrape holds while it is sent.
func (m *Metrics) ScrapeBytes() int64 {
	const (
		base    = 128 << 10
		perName = 16 << 10
	)
	return base + perName*(m.networks.count.Load()+m.recognisers.count.Load())
}

// Request records an answered HTTP request under its route's pattern.
func (m *Metrics) Request(route, method string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, method, strconv.Itoa(status)).Inc()
	m.requestDuration.WithLabelValues(route, method).Observe(took.Seconds())
}

// StoreOperation records an operation on the durable log.
func (m *Metrics) StoreOperation(operation string, took time.Duration, err error) {
	m.storeDuration.WithLabelValues(operation).Observe(took.Seconds())
	if err != nil {
		m.storeErrors.WithLabelValues(operation).Inc()
	}
}

package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// State is what the service holds at the moment of a scrape.
type State struct {
	Version      string
	Kernels      string
	Codes        map[string]int // by network
	Examples     map[string]int // by recogniser
	MemoryBudget int64
	MemoryUsed   int64
	MemoryShared int64 // by stored data and requests
	MemoryHeld   int64 // by requests, streams and caches
	ReplicaLag   time.Duration
}

var (
	buildInfo = prometheus.NewDesc("engram_build_info", "The version, and the vector kernels in use.",
		[]string{"version", "kernels"}, nil)
	codes        = prometheus.NewDesc("engram_codes", "Codes stored.", []string{"network"}, nil)
	examples     = prometheus.NewDesc("engram_examples", "Examples taught.", []string{"recogniser"}, nil)
	memoryBudget = prometheus.NewDesc("engram_memory_budget_bytes", "Memory that stored data may take.", nil, nil)
	memoryUsed   = prometheus.NewDesc("engram_memory_used_bytes", "Memory that counts against the budget.", nil, nil)
	memoryShared = prometheus.NewDesc("engram_memory_shared_bytes",
		"Memory that stored data and requests may take together.", nil, nil)
	memoryHeld = prometheus.NewDesc("engram_memory_reserved_bytes",
		"Memory that requests, streams and caches have reserved.", nil, nil)
	replicaLag = prometheus.NewDesc("engram_replica_lag_seconds",
		"Time since this replica last knew that it had applied the whole log.", nil, nil)
)

type stateCollector func() State

func (c stateCollector) Describe(descs chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(c, descs)
}

func (c stateCollector) Collect(samples chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		samples <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	state := c()
	gauge(buildInfo, 1, state.Version, state.Kernels)
	gauge(memoryBudget, float64(state.MemoryBudget))
	gauge(memoryUsed, float64(state.MemoryUsed))
	gauge(memoryShared, float64(state.MemoryShared))
	gauge(memoryHeld, float64(state.MemoryHeld))
	gauge(replicaLag, state.ReplicaLag.Seconds())
	for network, count := range largest(state.Codes) {
		gauge(codes, float64(count), network)
	}
	for recogniser, count := range largest(state.Examples) {
		gauge(examples, float64(count), recogniser)
	}
}

package metrics

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/engram/engram/internal/limits"
)

// others labels all the networks, or recognisers, that have no series of their own.
const others = "(others)"

type vector interface {
	DeletePartialMatch(prometheus.Labels) int
}

// family is the series that are labelled with networks' names, or with
// recognisers'. The first limits.MetricNames that are used get their own.
type family struct {
	label   string
	vectors []vector

	mu    sync.Mutex // held to change names
	names sync.Map   // those that have series
	count atomic.Int64
}

// admit returns the label to record a name under.
func (f *family) admit(name string) string {
	if _, found := f.names.Load(name); found {
		return name
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, found := f.names.Load(name); found {
		return name
	}
	if name == others || f.count.Load() == limits.MetricNames {
		return others
	}
	f.names.Store(name, struct{}{})
	f.count.Add(1)
	return name
}

func (f *family) drop(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, found := f.names.LoadAndDelete(name)
	if !found {
		return
	}
	f.count.Add(-1)
	for _, v := range f.vectors {
		v.DeletePartialMatch(prometheus.Labels{f.label: name})
	}
}

// keepOnly drops the series that a request made after its name was deleted.
func (f *family) keepOnly(live map[string]int) {
	for key := range f.names.Range {
		name := key.(string)
		if _, found := live[name]; !found {
			f.drop(name)
		}
	}
}

// largest returns the greatest limits.MetricNames of the sizes, and the sum of the rest as others.
func largest(sizes map[string]int) map[string]int {
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	})
	kept := map[string]int{}
	for rank, name := range names {
		label := name
		if rank >= limits.MetricNames {
			label = others
		}
		kept[label] += sizes[name]
	}
	return kept
}

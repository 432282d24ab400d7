package ram

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// LeastLimit is the smallest limit within which the process can work.
const LeastLimit = 128 << 20

// ForProcess returns the account of a process that may take limit bytes, and
// tells the garbage collector of that limit unless GOMEMLIMIT does.
func ForProcess(limit int64) *Account {
	// The program's own pages and SQLite's cache lie outside Go's memory. The
	// rest of the first margin is for the collector's being late, and the second
	// is the room that garbage has when the account is full.
	ceiling := limit - 48<<20 - limit/16
	capacity := ceiling - 16<<20 - limit/16
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(ceiling)
	}
	account := NewAccount(capacity)
	account.heap = &heap{ceiling: ceiling, capacity: capacity}
	return account
}

// heap checks big reservations against the memory that is really in use. That
// includes what no hold covers: garbage, and replaced data that a slow export
// or backup still reads.
type heap struct {
	ceiling, capacity int64
	collecting        sync.Mutex

	mu                  sync.Mutex
	firstFull, lastFull time.Time // of the latest run of refusals
}

// hasRoom reports whether a hold can grow from one size to another. It looks only
// when the hold passes a whole MiB, and collects garbage that is in the way,
// since the runtime would make a big allocation first and collect afterwards.
func (h *heap) hasRoom(from, to int64) bool {
	const step = 1 << 20
	more := to - from
	if from/step == to/step || inUse()+more <= h.ceiling {
		return true
	}
	h.collecting.Lock()
	defer h.collecting.Unlock()
	if inUse()+more > h.capacity {
		runtime.GC()
	}
	return inUse()+more <= h.capacity
}

// staysFull notes that a lone request found no room, and reports whether that has gone on
// for a minute. What no hold covers is then taken to be there for good.
func (h *heap) staysFull() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	if now.Sub(h.lastFull) > 10*time.Minute {
		h.firstFull = now
	}
	h.lastFull = now
	return now.Sub(h.firstFull) >= time.Minute
}

// inUse returns the bytes that the runtime has and could not give back at once.
func inUse() int64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64())
}

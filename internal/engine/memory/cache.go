package memory

import (
	"runtime"
	"sync"
	"weak"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/limits"
)

// Cache keeps what models derive from codes between recalls, up to
// limits.ModelCacheBytes. An entry goes once its snapshot is garbage. The zero
// value is ready, and any number of goroutines may use it.
type Cache struct {
	mu      sync.Mutex
	entries map[cacheKey]cacheEntry
	bytes   int
}

// cacheKey names either a snapshot's codes or a centre's labels.
type cacheKey struct {
	codes     weak.Pointer[bank.Snapshot]
	filter    string
	withBasis bool
	labels    int
}

type cacheEntry struct {
	set     *codeSet
	bytes   int
	cleanup runtime.Cleanup
}

// entryOverhead keeps the number of tiny entries in bounds.
const entryOverhead = 4 << 10

// get builds outside the lock, so a slow set holds up no other recall.
func (c *Cache) get(key cacheKey, build func() (*codeSet, error)) (*codeSet, error) {
	c.mu.Lock()
	entry, ok := c.entries[key]
	c.mu.Unlock()
	if ok {
		return entry.set, nil
	}
	set, err := build()
	if err == nil {
		c.put(key, set)
	}
	return set, err
}

func (c *Cache) put(key cacheKey, set *codeSet) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := cacheEntry{set: set, bytes: set.bytes + len(key.filter) + entryOverhead}
	c.remove(key)
	for victim := range c.entries { // in random order, which is as good as any here
		if c.bytes+entry.bytes <= limits.ModelCacheBytes {
			break
		}
		c.remove(victim)
	}
	if snapshot := key.codes.Value(); snapshot != nil {
		entry.cleanup = runtime.AddCleanup(snapshot, c.drop, key)
	}
	if c.entries == nil {
		c.entries = map[cacheKey]cacheEntry{}
	}
	c.entries[key] = entry
	c.bytes += entry.bytes
}

func (c *Cache) drop(key cacheKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(key)
}

func (c *Cache) remove(key cacheKey) {
	entry := c.entries[key]
	entry.cleanup.Stop()
	c.bytes -= entry.bytes
	delete(c.entries, key)
}

package memory

import (
	"context"
	"runtime"
	"sync"
	"weak"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// Cache keeps what models derive from codes between recalls, up to
// limits.ModelCacheBytes. An entry goes once its codes are garbage. Any number
// of goroutines may use it. The zero value is ready, and counts in no account.
type Cache struct {
	hold *ram.Hold

	mu      sync.Mutex
	entries map[cacheKey]cacheEntry
	bytes   int
}

// NewCache returns a cache whose memory counts in an account, and which empties
// itself when that runs short.
func NewCache(account *ram.Account) *Cache {
	c := &Cache{hold: account.NewHold()}
	account.OnShortage(c.clear)
	return c
}

// cacheKey names a snapshot's codes, a centre's labels, or a network's verdict.
type cacheKey struct {
	codes     weak.Pointer[bank.Snapshot]
	filter    string
	withBasis bool
	labels    int

	network weak.Pointer[networkKey]
	groupBy string
	bytes   int // which grow in steps with the network
}

// networkKey lives as long as its network. It has a size, and so an address of its own.
type networkKey struct{ _ *byte }

type cacheEntry struct {
	value   any
	bytes   int
	cleanup runtime.Cleanup
}

// entryOverhead keeps the number of tiny entries in bounds.
const entryOverhead = 4 << 10

// cached builds a value of about so many bytes outside the lock, so a slow one holds
// up no other recall. The request pays for the value unless the cache takes it.
func cached[T any](ctx context.Context, c *Cache, key cacheKey, bytes int, build func() (*T, error)) (*T, error) {
	c.mu.Lock()
	entry, ok := c.entries[key]
	c.mu.Unlock()
	if ok {
		return entry.value.(*T), nil
	}
	memory := ram.NewPart(ctx)
	if err := memory.Resize(int64(bytes)); err != nil {
		return nil, err
	}
	value, err := build()
	if err != nil {
		return nil, err
	}
	entry = cacheEntry{value: value, bytes: bytes + len(key.filter) + len(key.groupBy) + entryOverhead}
	if c.hold.Grow(int64(entry.bytes)) == nil {
		c.put(key, entry)
		memory.Release()
	}
	return value, nil
}

func (c *Cache) put(key cacheKey, entry cacheEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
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
	if network := key.network.Value(); network != nil {
		entry.cleanup = runtime.AddCleanup(network, c.drop, key)
	}
	if c.entries == nil {
		c.entries = map[cacheKey]cacheEntry{}
	}
	c.entries[key] = entry
	c.bytes += entry.bytes
}

func (c *Cache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key := range c.entries {
		c.remove(key)
	}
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
	c.hold.Shrink(int64(entry.bytes))
	delete(c.entries, key)
}

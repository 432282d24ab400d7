package memory

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

func (c *Cache) size() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}

func TestTheCacheBuildsOnceAndKeepsToItsLimit(t *testing.T) {
	var cache Cache
	builds := 0
	for labels := range 20 {
		for range 2 {
			key := cacheKey{labels: labels}
			_, err := cached(t.Context(), &cache, key, limits.ModelCacheBytes/5, func() (*codeSet, error) {
				builds++
				return &codeSet{}, nil
			})
			if err != nil || builds != labels+1 || cache.size() > limits.ModelCacheBytes {
				t.Fatalf("%d builds of %d sets, in %d bytes: %v", builds, labels+1, cache.size(), err)
			}
		}
	}
}

func TestTheCacheCountsInTheAccountAndGivesWay(t *testing.T) {
	const capacity = 1 << 20
	account := ram.NewAccount(capacity)
	cache, request := NewCache(account), account.NewHold()
	ctx := ram.NewContext(t.Context(), request)
	build := func() (*codeSet, error) { return &codeSet{}, nil }
	if _, err := cached(ctx, cache, cacheKey{labels: 1}, capacity, build); fault.KindOf(err) != fault.TooLarge {
		t.Errorf("a set as big as the account: %v", err)
	}
	if _, err := cached(ctx, cache, cacheKey{labels: 2}, capacity/3, build); err != nil ||
		account.Held() != capacity/3+entryOverhead {
		t.Errorf("%d bytes are held: %v", account.Held(), err)
	}
	if err := request.Grow(3 * capacity / 4); err != nil || cache.size() != 0 {
		t.Errorf("the cache keeps %d bytes from a request: %v", cache.size(), err)
	}
}

func TestTheCacheLetsGoOfCodesThatAreGone(t *testing.T) {
	f := newFixture(t, pattern.Binary, orthogonalCodes(t, 4, 16))
	f.recall(f.recaller(`{'dynamics':{'model':'hopfield'}}`), f.codes[0])
	if f.cache.size() == 0 {
		t.Fatal("nothing was cached")
	}
	for f.bank = nil; f.cache.size() > 0; runtime.GC() {
		time.Sleep(time.Millisecond)
	}
}

func TestACancelledRecallStopsAndSpoilsNothing(t *testing.T) {
	f := newFixture(t, pattern.Binary, drawCodes(8, 64, coin(rand.New(rand.NewPCG(1, 1)))))
	for _, model := range []Model{ThreeLayer, Hopfield, Projection, Dense} {
		stopped, stop := context.WithCancel(t.Context())
		r := f.recaller(`{'dynamics':{'model':'%s'}}`, model)
		_, midway := r.Trace(stopped, f.probe(f.codes[0]), nil, func(Step) error {
			stop()
			return nil
		})
		f.cache = Cache{}
		exact := []pattern.Probe{f.probe(f.codes[0])}
		_, atOnce := f.recaller(`{'dynamics':{'model':'%s'}}`, model).Recall(stopped, exact)
		if !errors.Is(midway, context.Canceled) || !errors.Is(atOnce, context.Canceled) {
			t.Errorf("%s: got %v and %v", model, midway, atOnce)
		}
		if got := f.recall(f.recaller(`{'dynamics':{'model':'%s'}}`, model), f.codes[0])[0]; got.Outcome != Matched {
			t.Errorf("%s afterwards: %s", model, got.Outcome)
		}
	}
}

package live

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/engram/engram/internal/engine/parallel"
)

func oneTurn() *parallel.Semaphore { return parallel.NewSemaphore(func(int) int { return 1 }) }

// pace does a thousand pieces of work of a millisecond each, waiting for input
// before each, and returns how long that took on synctest's clock.
func pace(turns *parallel.Semaphore, wait time.Duration) time.Duration {
	p := pacer{turns: turns}
	began := time.Now()
	for range 1000 {
		time.Sleep(wait)
		p.beginWork()
		time.Sleep(time.Millisecond)
		p.endWork()
	}
	return time.Since(began)
}

func TestReplaysTakeTurnsAndALiveStreamPassesThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const replays = 30
		turns := oneTurn()
		var streams sync.WaitGroup
		for range replays {
			streams.Go(func() {
				if took := pace(turns, 0); took < (replays-1)*time.Second {
					t.Errorf("a replay had more than its share: it took %v", took)
				}
			})
		}
		if took := pace(turns, 19*time.Millisecond); took != 20*time.Second {
			t.Errorf("twenty live seconds took %v", took)
		}
		streams.Wait()
	})
}

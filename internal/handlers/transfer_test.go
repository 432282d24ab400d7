package handlers

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/engram/engram/internal/engine/parallel"
)

func TestOnlyBigTransfersTakeTurnsAndNoneKeepsOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := parallel.NewSemaphore(func(int) int { return 1 })
		first := &transfer{turns: turns}
		second := &transfer{turns: turns}
		small := &transfer{turns: turns}
		waitOf := func(waiter *transfer, bytes int) time.Duration {
			began := time.Now() // on the bubble's clock
			waiter.resume(bytes)
			return time.Since(began)
		}
		first.resume(bulkBytes + 1)
		if wait := waitOf(small, bulkBytes); wait != 0 {
			t.Errorf("a small transfer waited %v", wait)
		}
		if wait := waitOf(second, bulkBytes+1); wait != longestTransferTurn {
			t.Errorf("behind a request that never pauses, another waited %v", wait)
		}
		first.pause()
		if len(turns.Slots()) != 1 {
			t.Error("a request gave up a turn that was no longer its own")
		}
		second.pause()
		if wait := waitOf(first, 1); wait != 0 {
			t.Errorf("behind a paused request, another waited %v", wait)
		}
		first.pause()
	})
}

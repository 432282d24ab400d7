package handlers

import (
	"time"

	"github.com/engram/engram/internal/engine/parallel"
)

const (
	// bulkBytes is how much a request may read and write before it has to take turns.
	bulkBytes = 256 << 10

	// longestTransferTurn ends the turn of a request that has gone on to other work.
	longestTransferTurn = 50 * time.Millisecond
)

// transfer makes big uploads and answers take turns at the cores, a buffer at a
// time. They have no lane, since their pace is the client's. But dozens that all
// ran at once would each delay a small request by a whole time slice.
type transfer struct {
	turns  *parallel.Semaphore // shared by all requests
	moved  int64
	expiry *time.Timer // runs while a turn is held
}

// pause gives up the turn, if one is held. Call it before waiting for the client.
func (t *transfer) pause() {
	if t.expiry != nil && t.expiry.Stop() {
		t.turns.Release()
	}
}

// resume notes that bytes were moved, and waits for a turn if they add up to many.
func (t *transfer) resume(bytes int) {
	t.moved += int64(bytes)
	if t.moved <= bulkBytes {
		return
	}
	t.turns.Slots() <- struct{}{}
	if t.expiry == nil {
		t.expiry = time.AfterFunc(longestTransferTurn, t.turns.Release)
		return
	}
	t.expiry.Reset(longestTransferTurn)
}

package store

import (
	"sync/atomic"
	"time"

	"github.com/engram/engram/internal/store/journal"
)

// What is deleted stays in the log until a compaction, so a deletion calls for one.
const (
	// defaultErasureInterval is the least time from the last compaction to one that only erases.
	// It leaves half of the promised hour for the compactions themselves.
	defaultErasureInterval = 30 * time.Minute

	// gatheringShare is the part of that interval for which a deletion waits for others to join it.
	gatheringShare = 30

	// scrubsPerInterval bounds how often a scrub is tried again, since writes wait for each.
	scrubsPerInterval = 6
)

// erasure decides when to compact for the sake of deleted data. The time of the last
// compaction is in the log's head, so neither restarts nor replicas change the pace.
type erasure struct {
	interval time.Duration
	lastRow  atomic.Int64 // where in the log the latest deletion ends

	// waitingSince is when maintain first saw a deletion that is not erased yet.
	waitingSince time.Time
	// scrubAt is when to scrub what a compaction has erased, or zero if there is nothing.
	scrubAt time.Time
}

// pending reports whether the log holds something that has been deleted.
func (e *erasure) pending(head journal.Head) bool { return e.lastRow.Load() > head.Base.Row }

// due reports whether it is time to erase. Only maintain may call it.
func (e *erasure) due(head journal.Head) bool {
	if !e.pending(head) {
		e.waitingSince = time.Now()
		return false
	}
	cutShort := head.Draft != 0
	rested := time.Since(time.Unix(head.DraftSeen, 0)).Abs() >= e.interval
	return (cutShort || rested) && time.Since(e.waitingSince) >= e.interval/gatheringShare
}

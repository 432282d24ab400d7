package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/engram/engram/internal/store/journal"
)

// Salvaged says how much of a damaged store was kept, in rows of its log. A
// small write is one row.
type Salvaged struct{ Kept, Acknowledged int64 }

// Salvage fills a new store with what a damaged SQLite file held after the last
// write that can still be read whole. It does not write to that file.
func Salvage(ctx context.Context, location, damaged string) (Salvaged, error) {
	var (
		best   *state
		result Salvaged
		err    error
	)
	result.Acknowledged, err = journal.Inspect(ctx, damaged, func(view journal.View) {
		if best != nil && view.Tip.Row <= result.Kept {
			return
		}
		if st, rows := readablePrefix(view); st != nil && (best == nil || rows > result.Kept) {
			best = st
			result.Kept = rows
		}
	})
	err = errors.Join(err, ctx.Err())
	if err != nil {
		return Salvaged{}, fmt.Errorf("store %q: %w", damaged, err)
	}
	if best == nil {
		return Salvaged{}, fmt.Errorf(
			"store %q: its head or its snapshot is damaged, so nothing can be salvaged; restore a backup", damaged)
	}
	return result, writeNewStore(ctx, location, func(tx *journal.Tx) error { return save(best.all(), tx.Append) })
}

// readablePrefix replays a log up to its first damage, and returns the number
// of the last row applied. The state is nil if the snapshot is not whole.
func readablePrefix(view journal.View) (st *state, rows int64) {
	st = newState(nil) // never searched or written to, so it needs no budget
	if replay(st, view.ReadSnapshot().Next, func() {}) != nil {
		return nil, 0
	}
	rows = view.Base.Row
	log := view.ReadLog(view.Base)
	_ = replay(st, log.Next, func() { rows = log.Position().Row }) // the damage is where it stops
	return st, rows
}

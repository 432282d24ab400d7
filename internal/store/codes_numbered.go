package store

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// NumbersTakenError is the cause of the fault.Conflict that AddNumberedCodes returns.
type NumbersTakenError struct {
	Next int // one more than the greatest id that is a whole number
}

func (e NumbersTakenError) Error() string { return fmt.Sprintf("ids are free from %d", e.Next) }

// AddNumberedCodes is UpsertCodes for a batch whose ids are only its row numbers. Nobody
// chose those ids, so it is a fault.Conflict if one belongs to a code with other contents.
func (s *Store) AddNumberedCodes(ctx context.Context, name string, batch *bank.Batch) (Counts, error) {
	var (
		checked *bank.Snapshot
		taken   string
	)
	check := func(st *state) error {
		n, err := destination(st, name, batch)
		if err != nil || n.Codes == checked {
			return err
		}
		checked = n.Codes
		taken = firstTaken(n.Codes, batch)
		return nil
	}
	// A big batch is slow to check, so that is tried before other writers have to wait.
	c := s.newUpsert(name, batch)
	_ = check(s.state.Load())
	err := s.commit(ctx, write{plan: func(st *state) (proposal, error) {
		if err := check(st); err != nil || taken != "" {
			return proposal{}, err
		}
		checked = nil // or it would keep the old codes alive
		return c.plan(st)
	}})
	if err != nil || taken == "" {
		return c.counts, err
	}
	ids, err := IDsStartingWith(ctx, checked, "")
	if err != nil {
		return Counts{}, err
	}
	next := nextNumber(ids)
	return Counts{}, fault.Wrap(NumbersTakenError{next}, fault.Conflict,
		"the array's rows are numbered from 0, and row %s would replace another code with that id: "+
			"send it with first_id=%d to add its rows, or with first_id=0 to replace codes", taken, next)
}

// firstTaken returns the first id under which a batch and some codes differ, or "".
func firstTaken(codes *bank.Snapshot, batch *bank.Batch) string {
	if codes.Len() == 0 {
		return ""
	}
	for code := range batch.All() {
		if old, found := codes.Get(code.ID); found && !sameContents(old, code) {
			return strings.Clone(code.ID)
		}
	}
	return ""
}

func nextNumber(ids []string) (next int) {
	for _, id := range ids {
		// An id that leaves no room for an array after it is passed over.
		if number, err := strconv.Atoi(id); err == nil && number < math.MaxInt-limits.Codes {
			next = max(next, number+1)
		}
	}
	return next
}

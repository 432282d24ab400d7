package store

import (
	"context"
	"fmt"
	"math"
	"strconv"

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
	c := s.newUpsert(name, batch)
	err := s.commit(ctx, write{plan: func(st *state) (proposal, error) {
		n, err := destination(st, name, batch)
		if err == nil && n.Codes != c.holder && n.Codes.Len() > 0 {
			err = checkNumbers(ctx, n.Codes, batch)
		}
		if err != nil {
			return proposal{}, err
		}
		return c.plan(st)
	}})
	return c.counts, err
}

// checkNumbers refuses a batch that differs from some codes under the same id.
func checkNumbers(ctx context.Context, codes *bank.Snapshot, batch *bank.Batch) error {
	for code := range batch.All() {
		if old, found := codes.Get(code.ID); !found || sameContents(old, code) {
			continue
		}
		ids, err := IDsStartingWith(ctx, codes, "")
		if err != nil {
			return err
		}
		next := nextNumber(ids)
		return fault.Wrap(NumbersTakenError{next}, fault.Conflict,
			"the file's ids are row numbers, and row %s would replace another code with that id: "+
				"send it with first_id=%d to add its rows, or with first_id=0 to replace codes", code.ID, next)
	}
	return nil
}

func nextNumber(ids []string) (next int) {
	for _, id := range ids {
		// An id that leaves no room for a file after it is passed over.
		if number, err := strconv.Atoi(id); err == nil && number < math.MaxInt-limits.Codes {
			next = max(next, number+1)
		}
	}
	return next
}

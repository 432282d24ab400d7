package store

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/engram/engram/internal/engine/bank"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

// Writes up to these sizes may share a transaction.
const (
	sociableBytes = 256 << 10
	sociableIDs   = 1_000
)

// Counts says what a write did to a network's codes.
type Counts struct{ Created, Replaced, Deleted int }

// UpsertCodes stores a batch's codes, each in place of any with its id.
func (s *Store) UpsertCodes(ctx context.Context, name string, batch *bank.Batch) (Counts, error) {
	c := &upsert{name: name, batch: batch, holder: s.holderOf(name, batch)}
	if err := s.commit(ctx, write{plan: c.plan, sociable: batch.Bytes() <= sociableBytes}); err != nil {
		return Counts{}, err
	}
	return c.counts, nil
}

// ReplaceCodes makes a batch's codes the network's only ones, in one step.
func (s *Store) ReplaceCodes(ctx context.Context, name string, batch *bank.Batch) (Counts, error) {
	c := &replacement{name: name, batch: batch, holder: s.holderOf(name, batch)}
	if err := s.commit(ctx, write{plan: c.plan}); err != nil {
		return Counts{}, err
	}
	return c.counts, nil
}

// DeleteCodes removes the codes with these ids, and returns how many there were.
func (s *Store) DeleteCodes(ctx context.Context, name string, ids []string) (int, error) {
	c := &codeDeletion{name: name, ids: ids}
	if err := s.commit(ctx, write{plan: c.plan, sociable: len(ids) <= sociableIDs}); err != nil {
		return 0, err
	}
	return c.deleted, nil
}

// upsert adds or replaces some codes of a network.
type upsert struct {
	name   string
	batch  *bank.Batch
	holder *bank.Snapshot // a state of the network that has the batch already
	counts Counts
}

func (c *upsert) plan(st *state) (proposal, error) {
	n, err := destination(st, c.name, c.batch)
	if err != nil {
		return proposal{}, err
	}
	if n.Codes == c.holder {
		c.counts.Replaced = c.batch.Len()
		return proposal{}, nil
	}
	// Most writes fit even if every code is new, and need no closer look.
	created, growth := c.batch.Len(), c.batch.Bytes()
	if c.batch.Bytes() <= sociableBytes || !st.fits(growth) || n.Codes.Len()+created > limits.Codes {
		created, growth = upsertGrowth(n.Codes, c.batch)
	}
	if total := n.Codes.Len() + created; total > limits.Codes {
		return proposal{}, fault.New(fault.TooLarge, "a network holds at most %d codes, and this write would make %d", limits.Codes, total)
	}
	return proposal{change: c, growth: growth}, nil
}

func (c *upsert) apply(st *state) error {
	n, err := destination(st, c.name, c.batch)
	if err != nil {
		return err
	}
	c.counts.Created, c.counts.Replaced = n.bank.Upsert(c.batch)
	n.publish(st)
	st.churn.Add(c.batch.Bytes())
	return nil
}

// replacement swaps all the codes of a network for others.
type replacement struct {
	name   string
	batch  *bank.Batch
	holder *bank.Snapshot // a state of the network that has the batch already
	counts Counts
}

func (c *replacement) plan(st *state) (proposal, error) {
	n, err := destination(st, c.name, c.batch)
	if err != nil {
		return proposal{}, err
	}
	old, count := n.Codes, c.batch.Len()
	if old == c.holder && old.Len() == count {
		c.counts.Replaced = count
		return proposal{}, nil
	}
	for code := range c.batch.All() {
		if old.Has(code.ID) {
			c.counts.Replaced++
		}
	}
	c.counts.Created, c.counts.Deleted = count-c.counts.Replaced, old.Len()-c.counts.Replaced
	return proposal{change: c, growth: c.batch.Bytes() - old.LiveBytes()}, nil
}

func (c *replacement) apply(st *state) error {
	old, err := destination(st, c.name, c.batch)
	if err != nil {
		return err
	}
	n := old.emptied(st)
	n.bank.Upsert(c.batch)
	n.publish(st)
	st.churn.Add(c.batch.Bytes())
	old.release()
	return nil
}

// codeDeletion removes some codes of a network.
type codeDeletion struct {
	name    string
	ids     []string
	deleted int
}

func (c *codeDeletion) plan(st *state) (proposal, error) {
	n, err := networks.get(st, c.name)
	if err != nil {
		return proposal{}, err
	}
	if !slices.ContainsFunc(c.ids, n.Codes.Has) {
		return proposal{}, nil
	}
	return proposal{change: c}, nil
}

func (c *codeDeletion) apply(st *state) error {
	n, err := networks.get(st, c.name)
	if err != nil {
		return err
	}
	c.deleted = n.bank.Delete(c.ids)
	n.publish(st)
	return nil
}

// destination returns the network that a batch was decoded for.
func destination(st *state, name string, batch *bank.Batch) (*Network, error) {
	n, err := networks.get(st, name)
	if err == nil && n.Shape != batch.Shape() {
		return nil, fault.New(fault.Conflict, "network %q was made anew, with another shape, during the request", name)
	}
	return n, err
}

// holderOf returns the network's codes if they include all of the batch just as
// it is, or else nil. That may be slow to find, so it is done before the write.
func (s *Store) holderOf(name string, batch *bank.Batch) *bank.Snapshot {
	n, err := destination(s.state.Load(), name, batch)
	if err != nil || n.Codes.Len() < batch.Len() {
		return nil
	}
	identical := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	for code := range batch.All() {
		old, found := n.Codes.Get(code.ID)
		if !found || !slices.Equal(old.Bits, code.Bits) || !slices.EqualFunc(old.Values, code.Values, identical) ||
			!bytes.Equal(old.Output, code.Output) || !bytes.Equal(old.Metadata, code.Metadata) {
			return nil
		}
	}
	return n.Codes
}

// upsertGrowth returns how many codes of the batch are new, and by how much the
// batch grows the network. A code that replaces another counts only for the
// difference in their text, so a full store takes one of the same size.
func upsertGrowth(codes *bank.Snapshot, batch *bank.Batch) (created int, growth int64) {
	growth = batch.TextBytes()
	for code := range batch.All() {
		if old, found := codes.Get(code.ID); found {
			growth -= int64(len(old.ID) + len(old.Output) + len(old.Metadata))
		} else {
			created++
		}
	}
	if created > 0 {
		growth += (batch.Bytes() - batch.TextBytes()) / int64(batch.Len()) * int64(created)
	}
	return created, growth
}

package store

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// Writes up to these sizes may share a transaction.
const (
	batchableBytes = 256 << 10
	batchableIDs   = 1_000
)

// Counts says what a write did to a network's codes.
type Counts struct{ Created, Replaced, Deleted int }

// UpsertCodes stores a batch's codes, each in place of any with its id.
func (s *Store) UpsertCodes(ctx context.Context, name string, batch *bank.Batch) (Counts, error) {
	c := s.newUpsert(name, batch)
	if err := s.commit(ctx, write{plan: c.plan, batchable: batch.Bytes() <= batchableBytes}); err != nil {
		return Counts{}, err
	}
	return c.counts, nil
}

// ReplaceCodes makes a batch's codes the network's only ones, in one step.
// It packs the batch first, so that other writers do not wait for that.
func (s *Store) ReplaceCodes(ctx context.Context, name string, batch *bank.Batch) (Counts, error) {
	batch.Pack()
	c := &replacement{name: name, batch: batch, holder: s.holderOf(name, batch)}
	if err := s.commit(ctx, write{plan: c.plan}); err != nil {
		return Counts{}, err
	}
	replaced := 0
	for code := range batch.All() {
		if c.old.Has(code.ID) {
			replaced++
		}
	}
	return Counts{Created: batch.Len() - replaced, Replaced: replaced, Deleted: c.old.Len() - replaced}, nil
}

// DeleteCodes removes the codes with these ids, and returns how many there were.
func (s *Store) DeleteCodes(ctx context.Context, name string, ids []string) (int, error) {
	c := &codeDeletion{name: name, ids: ids}
	if err := s.commit(ctx, write{plan: c.plan, batchable: len(ids) <= batchableIDs}); err != nil {
		return 0, err
	}
	return c.deleted, nil
}

// DeleteCodesWhere removes the codes that pass a filter and whose ids start with
// prefix, and returns how many there were.
func (s *Store) DeleteCodesWhere(ctx context.Context, name string, f filter.Filter, prefix string) (int, error) {
	passing := func(st *state) (*bank.Snapshot, error) {
		n, err := networks.get(st, name)
		if err != nil {
			return nil, err
		}
		return n.Codes.Where(ctx, f)
	}
	// The first filter on a key is slow, so it is tried before other writers have to wait.
	_, _ = passing(s.state.Load())
	c := &codeDeletion{name: name}
	err := s.commit(ctx, write{plan: func(st *state) (proposal, error) {
		codes, err := passing(st)
		if err != nil {
			return proposal{}, err
		}
		c.ids, err = IDsStartingWith(ctx, codes, prefix)
		if err != nil {
			return proposal{}, err
		}
		return c.plan(st)
	}})
	return c.deleted, err
}

// IDsStartingWith lists some codes' ids in no order, in memory that ctx grants.
func IDsStartingWith(ctx context.Context, codes *bank.Snapshot, prefix string) ([]string, error) {
	const idBytes = 16
	if err := ram.Reserve(ctx, idBytes*int64(codes.Len())); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(codes.IDs(), func(id string) bool { return !strings.HasPrefix(id, prefix) }), nil
}

// ChangeMetadata gives a code the metadata that change makes of its own, with
// no other write in between. It returns the code as it then is.
func (s *Store) ChangeMetadata(
	ctx context.Context, name, id string, change func([]byte) ([]byte, error),
) (bank.Code, pattern.Shape, error) {
	var (
		code  bank.Code
		shape pattern.Shape
	)
	err := s.commit(ctx, write{plan: func(st *state) (proposal, error) {
		n, err := networks.get(st, name)
		if err != nil {
			return proposal{}, err
		}
		old, found := n.Codes.Get(id)
		if !found {
			return proposal{}, CodeNotFound(name, id)
		}
		code = old
		shape = n.Shape
		code.Metadata, err = change(old.Metadata)
		if err != nil || bytes.Equal(code.Metadata, old.Metadata) {
			return proposal{}, err
		}
		c := &upsert{name: name, batch: bank.NewBatch(shape)}
		if err := c.batch.Add(code); err != nil {
			return proposal{}, err
		}
		return c.plan(st)
	}})
	return code, shape, err
}

// CodeNotFound returns the fault for an id that a network does not have.
func CodeNotFound(network, id string) error {
	return fault.New(fault.NotFound, "network %q has no code %.200q", network, id)
}

// upsert adds or replaces some codes of a network.
type upsert struct {
	name    string
	batch   *bank.Batch
	holder  *bank.Snapshot // a state of the network that has the batch already
	overlap *overlap       // nil unless it decides whether the batch fits
	counts  Counts
}

// newUpsert does the slow part of an upsert, so that other writers do not wait for it.
func (s *Store) newUpsert(name string, batch *bank.Batch) *upsert {
	batch.Pack()
	c := &upsert{name: name, batch: batch, holder: s.holderOf(name, batch)}
	if n, err := destination(s.state.Load(), name, batch); err == nil && !c.surelyFits(s.state.Load(), n) {
		c.overlap = overlapOf(n.Codes, batch)
	}
	return c
}

// surelyFits reports whether there is room to spare even if every code is new.
func (c *upsert) surelyFits(st *state, n *Network) bool {
	const others = groupSize * batchableBytes
	return st.fits(c.batch.Bytes()+others) && n.Codes.Len()+c.batch.Len() <= limits.Codes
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
	if c.overlap == nil && !c.surelyFits(st, n) {
		c.overlap = overlapOf(n.Codes, c.batch)
	}
	created := c.batch.Len()
	growth := c.batch.Bytes()
	if o := c.overlap; o != nil {
		// Whatever has been deleted since may be what the batch was to replace.
		created -= max(0, o.codes-max(0, o.with.Len()-n.Codes.Len()))
		growth -= max(0, o.bytes-max(0, o.with.LiveBytes()-n.Codes.LiveBytes()))
	}
	if total := n.Codes.Len() + created; total > limits.Codes {
		return proposal{}, fault.New(fault.TooLarge, "a network holds at most %d codes, and this write would make %d",
			limits.Codes, total)
	}
	return proposal{change: c, growth: growth}, nil
}

func (c *upsert) apply(st *state) error {
	n, err := destination(st, c.name, c.batch)
	if err != nil {
		return err
	}
	c.overlap = nil // or it would keep the old codes alive
	c.counts.Created, c.counts.Replaced = n.bank.Upsert(c.batch)
	if c.counts.Replaced > 0 {
		st.deletedSome.Store(true)
	}
	n.publishTidied(st)
	st.churn.Add(c.batch.Bytes())
	return nil
}

// replacement swaps all the codes of a network for others.
type replacement struct {
	name   string
	batch  *bank.Batch
	holder *bank.Snapshot // as for an upsert
	old    *bank.Snapshot
}

func (c *replacement) plan(st *state) (proposal, error) {
	n, err := destination(st, c.name, c.batch)
	if err != nil {
		return proposal{}, err
	}
	c.old = n.Codes
	if c.old == c.holder && c.old.Len() == c.batch.Len() {
		return proposal{}, nil
	}
	return proposal{change: c, growth: c.batch.Bytes() - c.old.LiveBytes()}, nil
}

func (c *replacement) apply(st *state) error {
	old, err := destination(st, c.name, c.batch)
	if err != nil {
		return err
	}
	if old.Codes.Len() > 0 {
		st.deletedSome.Store(true)
	}
	n := old.emptied(st)
	n.bank.Upsert(c.batch)
	n.publishTidied(st)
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
	n.publishTidied(st)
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

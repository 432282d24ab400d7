package store

import (
	"cmp"
	"context"

	"github.com/engram/engram/internal/store/record"
)

// needsIndexes reports whether the network's callers have been using indexes, or will since its defaults have a bound.
func (n *Network) needsIndexes() bool {
	bounded := n.Defaults.MaxDistance != nil || cmp.Or(n.Defaults.MinCorrelation, n.Defaults.MinSimilarity) != nil
	return (n.indexed || bounded) && n.Codes.Len() > 0
}

// indexNote records that a network's searches use indexes, so that every later start builds them first.
type indexNote struct{ name string }

func (s *Store) noteIndexed(ctx context.Context, name string) error {
	return s.commit(ctx, write{plan: func(st *state) (p proposal, err error) {
		if n, err := networks.get(st, name); err == nil && !n.indexed {
			p.change = indexNote{name}
		}
		return p, nil
	}})
}

func (c indexNote) encode(w *record.Writer) {
	kindIndexNote.write(w)
	w.Text(c.name)
}

func decodeIndexNote(r *record.Reader) (change, error) { return indexNote{r.Text()}, nil }

func (c indexNote) apply(st *state) error {
	old, err := networks.get(st, c.name)
	if err != nil {
		return err
	}
	n := *old
	n.indexed = true
	networks.put(st, c.name, &n)
	return nil
}

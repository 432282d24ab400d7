package bank

import (
	"context"
	"slices"
	"strings"

	"github.com/engram/engram/internal/ram"
)

// Clusters returns each set of two or more codes that pairs within the query's
// bounds connect. A set's ids are in order, and so are the sets by their first.
func (s *Snapshot) Clusters(ctx context.Context, q Query, progress Progress) ([][]string, error) {
	if err := ram.Reserve(ctx, 8*int64(s.positions())); err != nil {
		return nil, err
	}
	p, err := newPairing(ctx, s, q, progress)
	if err != nil {
		return nil, err
	}
	sets := newForest(s.positions())
	p.sets = sets
	for code, twin := range p.nextTwin {
		if twin != noTwin {
			sets.join(uint32(code), twin)
		}
	}
	if err := p.setCrowdsAside(ctx); err != nil {
		return nil, err
	}
	err = p.findLinks(ctx, func(l link) error {
		sets.join(l.a, l.b)
		return nil
	})
	if err != nil {
		return nil, err
	}

	var clusters [][]string
	places := make([]uint32, len(sets)) // of each root's cluster, from 1
	for code := range uint32(len(sets)) {
		root := sets.root(code)
		if root == code {
			continue
		}
		const perMember = 96 // its id and a cluster's header, in lists that grow
		if err := ram.Reserve(ctx, perMember); err != nil {
			return nil, err
		}
		if places[root] == 0 {
			clusters = append(clusters, []string{p.id(root)})
			places[root] = uint32(len(clusters))
		}
		clusters[places[root]-1] = append(clusters[places[root]-1], p.id(code))
	}
	for _, ids := range clusters {
		slices.Sort(ids)
	}
	slices.SortFunc(clusters, func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return clusters, nil
}

// forest is disjoint sets, as each member's parent. A root is its own.
type forest []uint32

func newForest(members int) forest {
	f := make(forest, members)
	for i := range f {
		f[i] = uint32(i)
	}
	return f
}

// root halves the path that it follows.
func (f forest) root(member uint32) uint32 {
	for f[member] != member {
		f[member] = f[f[member]]
		member = f[member]
	}
	return member
}

func (f forest) join(a, b uint32) {
	a = f.root(a)
	b = f.root(b)
	f[max(a, b)] = min(a, b)
}

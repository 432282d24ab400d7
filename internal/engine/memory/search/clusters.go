package search

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/measure"
	"github.com/engram/engram/internal/engine/memory/mih"
	"github.com/engram/engram/internal/ram"
)

// Clusters divides the codes so that each lies within the query's bounds of its cluster's
// first. In order of id, each code that is in no cluster yet starts one, and takes all
// those near it that are in none (leader clustering). Clusters of one code are left out.
// A cluster's ids are in order, and so are the clusters by their first.
func Clusters(ctx context.Context, codes *bank.Snapshot, q Query, progress Progress) ([][]string, error) {
	p, ctx, err := newPairing(ctx, codes, q, progress)
	if err != nil {
		return nil, err
	}
	defer p.close()
	c := clustering{pairing: p}
	// A join is quickest, unless heaps of near copies make the pairs too many. A search from
	// each leader takes a whole heap at once. So the two take turns, with ever more searches.
	for groups := 1; ctx.Err() == nil && !c.finishByJoin(ctx); groups *= 8 {
		for n := 0; n < groups && p.removed < codes.Len() && ctx.Err() == nil; n++ {
			c.searchFromLeaders(ctx)
		}
	}
	return c.clusters, context.Cause(ctx)
}

type clustering struct {
	*pairing
	clusters [][]string
}

// add keeps a leader's cluster, if it has any other member.
func (c *clustering) add(ctx context.Context, leader string, members []string) {
	if len(members) == 0 {
		return
	}
	const perMember = 64 // its id and its share of the lists, which grow
	c.failIf(ram.Reserve(ctx, perMember*int64(1+len(members))))
	slices.Sort(members)
	c.clusters = append(c.clusters, slices.Insert(members, 0, leader))
}

// searchFromLeaders makes the clusters whose leaders are in the next group of codes.
func (c *clustering) searchFromLeaders(ctx context.Context) {
	var (
		leaders []place
		rows    []*bank.Row
	)
	group := c.nextGroup()
	for _, at := range group {
		code := at.code()
		if _, near := c.bestShift(code.Probe(), rows...); !near {
			leaders = append(leaders, at)
			rows = append(rows, code.Row())
			c.remove(at)
		}
	}

	const perFollower = 96 // in a map that grows
	memory := ram.NewPart(ctx)
	defer memory.Release()
	leaderOf := map[place]int{}
	c.findNear(ctx, leaders, func(leader int, other place, _ measure.Fit, _ int) {
		if earlier, ok := leaderOf[other]; (!ok || leader < earlier) && ctx.Err() == nil {
			leaderOf[other] = leader
			c.failIf(memory.Resize(perFollower * int64(len(leaderOf)&^1023)))
		}
	})
	members := make([][]string, len(leaders))
	for follower, leader := range leaderOf {
		members[leader] = append(members[leader], follower.id())
		c.remove(follower)
	}
	for i, leader := range leaders {
		c.add(ctx, leader.id(), members[i])
	}
	for _, at := range group {
		if c.has(at) { // Rounding has put it on the bound one way, and past it the other.
			c.remove(at)
		}
	}
	c.reportProgress(ctx, 0)
}

// link is a pair by a join's numbers, with the lesser id first.
type link struct{ first, second uint32 }

// finishByJoin clusters all the codes that are left, and reports true, unless they have too many pairs.
func (c *clustering) finishByJoin(ctx context.Context) bool {
	if c.removed == c.codes.Len() {
		return true
	}
	j := c.planJoin(ctx)
	if j == nil {
		return false
	}
	const perCode, perLink, spare = 8, 24, 1 << 16
	most := perCode*c.codes.Len() + spare
	memory := ram.NewPart(ctx)
	defer memory.Release()
	joining, giveUp := context.WithCancel(ctx)
	defer giveUp()
	var links []link
	j.run(joining, func(pair mih.Pair) {
		switch {
		case len(links) == most, len(links)%spare == 0 && memory.Resize(perLink*int64(len(links)+spare)) != nil:
			giveUp()
		case j.places[pair.A].id() < j.places[pair.B].id():
			links = append(links, link{pair.A, pair.B})
		default:
			links = append(links, link{pair.B, pair.A})
		}
	})
	if joining.Err() != nil {
		return false
	}
	c.followLinks(ctx, links, j.places)
	return true
}

// followLinks makes the clusters from all the pairs.
func (c *clustering) followLinks(ctx context.Context, links []link, places []place) {
	slices.SortFunc(links, func(a, b link) int { return cmp.Compare(a.first, b.first) })
	var byFirst [][]link
	for len(links) > 0 {
		end := sort.Search(len(links), func(i int) bool { return links[i].first > links[0].first })
		byFirst = append(byFirst, links[:end])
		links = links[end:]
	}
	slices.SortFunc(byFirst, func(a, b []link) int { return strings.Compare(places[a[0].first].id(), places[b[0].first].id()) })
	taken := bitset.New(len(places))
	for _, own := range byFirst {
		if taken.Has(int(own[0].first)) {
			continue
		}
		var members []string
		for _, l := range own {
			if !taken.Has(int(l.second)) {
				taken.Add(int(l.second))
				members = append(members, places[l.second].id())
			}
		}
		c.add(ctx, places[own[0].first].id(), members)
	}
}

package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
	"github.com/engram/engram/internal/ram"
)

// Group is the codes that share a value, and the votes for them.
type Group struct {
	// Value is JSON: the value under the key, null for the codes that have none,
	// or with no key the code's id.
	Value jsontext.Value
	// Probes counts the votes, and Codes the codes that were hit.
	Probes, Codes int

	// Best is the best hit, which Probe made.
	Best  search.Hit
	Probe int
	// FalseMatchProbability is that of Best, counting all the probes.
	FalseMatchProbability float64

	identity  string
	lastVoter int
}

// A probe's first search is for so many hits, and each later one for so many
// times more, until one is not accepted.
const voteHits = 16

// Vote has each probe vote once for each group with a code that it could
// match, and returns the groups, most votes first: top_k of them, or all.
// Codes are grouped by their metadata under a key, or are each a group if it is nil.
//
// The work depends on how many codes the probes turn out to accept, so it comes in
// rounds. Admit is given the cost of each before it starts, and may wait or refuse.
func (r *Recaller) Vote(ctx context.Context, probes []pattern.Probe, key *string, admit func(time.Duration) error) ([]*Group, error) {
	b := ballot{Recaller: r, probes: probes, key: key, groups: map[string]*Group{}, groupsOf: map[string][]*Group{}}
	voters := make([]int, len(probes))
	for i := range voters {
		voters[i] = i
	}
	passed := 0
	for size := voteHits; len(voters) > 0; size *= voteHits {
		const perHit = 600 * time.Nanosecond
		hits := len(voters) * r.shiftCount() * min(size, r.codes.Len())
		err := admit(r.Cost(len(voters), haveValues(probes)) + time.Duration(hits)*perHit)
		if err != nil {
			return nil, err
		}
		voters, err = b.round(ctx, voters, passed, size)
		if err != nil {
			return nil, err
		}
		passed = size
	}
	groups := slices.SortedFunc(maps.Values(b.groups), func(x, y *Group) int {
		return cmp.Or(y.Probes-x.Probes, search.CompareHits(x.Best, y.Best), cmp.Compare(x.identity, y.identity))
	})
	groups = groups[:min(len(groups), given(r.options.TopK, len(groups)))]
	return groups, r.setChances(ctx, probes, groups)
}

// ballot counts the votes of one request.
type ballot struct {
	*Recaller
	probes   []pattern.Probe
	key      *string
	reader   filter.Reader
	groups   map[string]*Group   // by identity
	groupsOf map[string][]*Group // by the id of each code that has been hit
}

// round counts the voters that accept under size codes, and returns the others.
// Each voter's first hits, so many as have passed, are not judged again.
func (b *ballot) round(ctx context.Context, voters []int, passed, size int) (undecided []int, err error) {
	memory := ram.NewPart(ctx)
	defer memory.Release()
	for group := range slices.Chunk(voters, search.GroupSize(b.codes, size)) {
		probes := make([]pattern.Probe, len(group))
		for i, voter := range group {
			probes[i] = b.probes[voter]
		}
		if err := memory.Resize(b.searchBytes(probes, size)); err != nil {
			return nil, err
		}
		findings, err := search.Search(ctx, b.codes, probes, b.options.Query(size))
		if err != nil {
			return nil, err
		}
		for i, found := range findings {
			accepted, err := b.accepted(ctx, probes[i], found, passed)
			if accepted == size {
				undecided = append(undecided, group[i])
			} else if err == nil {
				err = b.count(ctx, group[i], found, accepted)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return undecided, nil
}

// accepted returns how many hits pass, from the best on.
func (b *ballot) accepted(ctx context.Context, probe pattern.Probe, found []search.Hit, passed int) (int, error) {
	end := sort.Search(len(found), func(i int) bool { return found[i].Score <= tie })
	first := min(passed, end)
	for first < end && b.falseMatchLimit(probe, found[first], defaultMaxFalseMatch) == 1 {
		first++
	}
	if first == end {
		return end, nil
	}
	codes := b.codesFor(probe)
	fitOf := func(i int) fit {
		return b.newFit(codes, b.aligned(probe, found[i]), found[i], b.codeOf(found[i]), len(b.probes), defaultMaxFalseMatch)
	}
	for i := first; i < end && ctx.Err() == nil; i++ {
		if f := fitOf(i); f.chanceOfKind() > f.limit {
			end = i
		}
	}
	var failed error
	fails := func(i int) bool {
		f := fitOf(i)
		chance, err := f.chanceOfSigns(ctx)
		failed = cmp.Or(failed, err)
		return failed != nil || chance > f.limit
	}
	// The chance of random signs may take a search of the codes. It rises as the fit
	// worsens, so all pass if the last does, and otherwise a bisection finds the first to fail.
	if first < end && fails(end-1) {
		end = first + sort.Search(end-1-first, func(n int) bool { return fails(first + n) })
	}
	return end, cmp.Or(failed, ctx.Err())
}

func (b *ballot) count(ctx context.Context, voter int, found []search.Hit, accepted int) error {
	for _, hit := range found[:accepted] {
		groups, err := b.groupsFor(ctx, hit)
		if err != nil {
			return err
		}
		for _, g := range groups {
			if g.Probes > 0 && g.lastVoter == voter {
				continue
			}
			if g.Probes == 0 || cmp.Or(search.CompareHits(hit, g.Best), voter-g.Probe) < 0 {
				g.Best = hit
				g.Probe = voter
			}
			g.Probes++
			g.lastVoter = voter
		}
	}
	return ctx.Err()
}

// groupsFor returns the groups of a hit's code, which has several if its value is an array.
func (b *ballot) groupsFor(ctx context.Context, hit search.Hit) ([]*Group, error) {
	groups, known := b.groupsOf[hit.ID]
	if known {
		return groups, nil
	}
	const codeBytes, groupBytes = 128, 256
	bytes := codeBytes
	join := func(value jsontext.Value) {
		identity := string(filter.AppendIdentity(nil, value))
		g := b.groups[identity]
		if g == nil {
			g = &Group{Value: value.Clone(), identity: identity}
			b.groups[identity] = g
			bytes += groupBytes + 2*len(value)
		}
		if !slices.Contains(groups, g) {
			groups = append(groups, g)
			g.Codes++
			bytes += 16
		}
	}
	if b.key == nil {
		id, _ := jsontext.AppendQuote(nil, hit.ID) // an id is valid UTF-8
		join(id)
	} else {
		b.reader.Values(hit.Metadata, *b.key, join)
	}
	if groups == nil {
		join(jsontext.Value("null"))
	}
	b.groupsOf[hit.ID] = groups
	return groups, ram.Reserve(ctx, int64(bytes))
}

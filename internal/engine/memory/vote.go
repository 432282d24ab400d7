package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"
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
	// Probes counts the votes, and Distinct counts those of identical probes once.
	// Codes counts the codes that were hit.
	Probes, Distinct, Codes int

	// Best is the best hit, which Probe made.
	Best  search.Hit
	Probe int
	// FalseMatchProbability is that of Best, counting all the distinct probes.
	FalseMatchProbability float64

	identity  string
	lastVoter int
}

// A probe's first search is for so many hits, and each later one for so many
// times more, until one is not accepted.
const voteHits = 16

// Vote has each probe vote once for each group with a code that it could
// match, and returns the groups, most distinct votes first: top_k of them, or all.
// Without group_by each code is a group.
//
// The work depends on how many codes the probes turn out to accept, so it comes in
// rounds. Admit is given the cost of each before it starts, and may wait or refuse.
func (r *Recaller) Vote(ctx context.Context, probes []pattern.Probe, admit func(time.Duration) error) ([]*Group, error) {
	if err := r.loadVerdict(ctx); err != nil {
		return nil, err
	}
	b := ballot{Recaller: r, probes: probes, groups: map[string]*Group{}, groupsOf: map[string][]*Group{}}
	voters := b.distinctVoters()
	b.tries = len(voters) * r.shiftCount()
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
		return cmp.Or(y.Distinct-x.Distinct, search.CompareHits(x.Best, y.Best), cmp.Compare(x.identity, y.identity))
	})
	groups = groups[:min(len(groups), given(r.options.TopK, len(groups)))]
	for i := 0; i < len(groups) && ctx.Err() == nil; i++ {
		probe := probes[groups[i].Probe]
		groups[i].FalseMatchProbability = b.chance(r.verdictFor(probe), probe, groups[i].Best)
	}
	return groups, ctx.Err()
}

// ballot counts the votes of one request.
type ballot struct {
	*Recaller
	probes   []pattern.Probe
	repeats  []int // how many probes each voter stands for
	tries    int   // the distinct probes, at every shift
	reader   filter.Reader
	groups   map[string]*Group   // by identity
	groupsOf map[string][]*Group // by the id of each code that has been hit
}

// distinctVoters returns the first of each set of identical probes, in order.
func (b *ballot) distinctVoters() []int {
	compare := func(i, j int) int {
		x, y := &b.probes[i], &b.probes[j]
		return cmp.Or(slices.Compare(x.Signs, y.Signs), slices.Compare(x.Known, y.Known),
			slices.Compare(x.Values, y.Values), cmp.Compare(x.ID, y.ID))
	}
	sorted := make([]int, len(b.probes))
	for i := range sorted {
		sorted[i] = i
	}
	slices.SortStableFunc(sorted, compare)
	b.repeats = make([]int, len(b.probes))
	var voters []int
	for _, i := range sorted {
		if len(voters) == 0 || compare(voters[len(voters)-1], i) != 0 {
			voters = append(voters, i)
		}
		b.repeats[voters[len(voters)-1]]++
	}
	slices.Sort(voters)
	return voters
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
			accepted := b.accepted(ctx, probes[i], found, passed)
			if accepted == size {
				undecided = append(undecided, group[i])
			} else if err := b.count(ctx, group[i], found, accepted); err != nil {
				return nil, err
			}
		}
	}
	return undecided, nil
}

// accepted returns how many hits pass, from the best on.
func (b *ballot) accepted(ctx context.Context, probe pattern.Probe, found []search.Hit, passed int) int {
	s := b.verdictFor(probe)
	for i := passed; i < len(found); i++ {
		limit := b.falseMatchLimit(probe, found[i], defaultMaxFalseMatch)
		if found[i].Score <= tie || limit < 1 && b.chance(s, probe, found[i]) > limit || ctx.Err() != nil {
			return i
		}
	}
	return len(found)
}

func (b *ballot) chance(s fitted, probe pattern.Probe, hit search.Hit) float64 {
	return s.chance(b.aligned(probe, hit), b.codeOf(hit), b.tries)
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
			g.Probes += b.repeats[voter]
			g.Distinct++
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
		identity := groupIdentity(value)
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
	if b.options.groupBy() == "" {
		id, _ := jsontext.AppendQuote(nil, hit.ID) // an id is valid UTF-8
		join(id)
	} else {
		b.reader.Values(hit.Metadata, b.options.groupBy(), join)
	}
	if groups == nil {
		join(jsontext.Value("null"))
	}
	b.groupsOf[hit.ID] = groups
	return groups, ram.Reserve(ctx, int64(bytes))
}

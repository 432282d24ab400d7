package bank

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"sync"

	"github.com/engram/engram/internal/engine/memory/bitset"
	"github.com/engram/engram/internal/engine/memory/filter"
	"github.com/engram/engram/internal/engine/memory/flat"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/ram"
)

// postings is what a segment's metadata has under one key, inverted.
type postings struct {
	terms     texts    // in ascending order
	starts    []uint32 // of each term's positions, and the end of the last
	positions []uint32 // of the codes that have each term

	// Parities[k] has the codes that occur an odd number of times among the first
	// k·stride positions. So two of them give any long run in which no code repeats.
	parities []bitset.Set
	stride   int
	// manyValued says that some code has several values, so may repeat in a range.
	manyValued bool
}

// paritiesPerCode gives each position a share of four bytes in the parities.
const paritiesPerCode = 32

// keyedPostings has the postings of the keys that filters have asked for.
type keyedPostings struct {
	mu   sync.Mutex
	keys map[string]*Derived[postings]
}

// postingsOf returns the postings of a key, or nil if there is no memory for them.
func (p *Part) postingsOf(ctx context.Context, key string) *postings {
	if len(key) > limits.IDBytes {
		return nil
	}
	const neverFits = 1 << 50
	const leastPerCode = 12 // one value and its presence
	return p.postings.slot(key).Get(p, leastPerCode*int64(len(p.metadata.ends)), func() (*postings, int64) {
		built, err := newPostings(ctx, p.Segment, key)
		if fault.KindOf(err) == fault.TooLarge {
			return nil, neverFits
		}
		if err != nil {
			return nil, 0
		}
		return built, built.bytes() + int64(len(key))
	})
}

func (k *keyedPostings) slot(key string) *Derived[postings] {
	k.mu.Lock()
	defer k.mu.Unlock()
	if slot := k.keys[key]; slot != nil {
		return slot
	}
	if k.keys == nil {
		k.keys = map[string]*Derived[postings]{}
	}
	for victim, slot := range k.keys { // in random order, which is as good as any here
		if len(k.keys) < limits.FilterKeys {
			break
		}
		slot.drop()
		delete(k.keys, victim)
	}
	k.keys[key] = new(Derived[postings])
	return k.keys[key]
}

func (k *keyedPostings) has(key string) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	slot := k.keys[key]
	return slot != nil && slot.Peek() != nil
}

func (k *keyedPostings) drop() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, slot := range k.keys {
		slot.drop()
	}
	k.keys = nil
}

func newPostings(ctx context.Context, s *Segment, key string) (*postings, error) {
	memory := ram.NewPart(ctx)
	defer memory.Release()
	p := &postings{starts: []uint32{0}}
	var (
		reader filter.Reader
		terms  texts
		owners []uint32
	)
	for position := range s.metadata.ends {
		scalars := reader.Terms(s.metadata.at(position), key, func(term []byte) {
			put(&terms, len(owners), term)
			owners = append(owners, uint32(position))
		})
		p.manyValued = p.manyValued || scalars > 1
		// This covers the slices as they grow, the sort, and the result.
		const perByte, perTerm = 3, 44
		if position%64 == 0 {
			if err := cmp.Or(ctx.Err(), memory.Resize(int64(perByte*len(terms.data)+perTerm*len(owners)))); err != nil {
				return nil, err
			}
		}
	}
	order := sortTexts(len(owners), terms.text)
	p.positions = order[:0]
	for start, end := 0, 0; start < len(order); start = end {
		term := terms.text(int(order[start]))
		for ; end < len(order) && terms.text(int(order[end])) == term; end++ {
			order[end] = owners[order[end]]
		}
		put(&p.terms, len(p.starts)-1, term)
		p.positions = append(p.positions, slices.Compact(order[start:end])...)
		p.starts = append(p.starts, uint32(len(p.positions)))
	}
	p.terms.trim()
	p.starts = trim(p.starts)
	p.positions = trim(p.positions)
	p.addParities(s)
	return p, nil
}

func (p *postings) addParities(s *Segment) {
	const leastStride = 1024
	p.stride = max(s.count/paritiesPerCode, leastStride)
	if len(p.positions) < p.stride {
		return
	}
	p.parities = []bitset.Set{s.newSet()}
	for end := p.stride; end <= len(p.positions); end += p.stride {
		next := slices.Clone(p.parities[len(p.parities)-1])
		next.FlipEach(p.positions[end-p.stride : end])
		p.parities = append(p.parities, next)
	}
}

func (p *postings) bytes() int64 {
	const overhead = 256
	total := overhead + cap(p.terms.data) + 4*(cap(p.terms.ends)+cap(p.starts)+cap(p.positions))
	for _, parity := range p.parities {
		total += 8 * len(parity)
	}
	return int64(total)
}

// rank returns the number of terms below one.
func (p *postings) rank(term string) int {
	return sort.Search(len(p.starts)-1, func(i int) bool { return p.terms.text(i) >= term })
}

// collect fills dst, which is empty, with the codes that have a term in one of the spans.
func (p *postings) collect(dst bitset.Set, spans []filter.Span) {
	var run bitset.Set
	empty := true
	for _, span := range spans {
		first, last := p.rank(span.From), p.rank(span.To)
		from, to := int(p.starts[first]), int(p.starts[last])
		switch {
		case to-from < p.stride || p.manyValued && last-first > 1:
			dst.AddEach(p.positions[from:to])
		case empty:
			p.flipFirst(dst, from)
			p.flipFirst(dst, to)
		default:
			run = flat.Resize(run, len(dst))
			clear(run)
			p.flipFirst(run, from)
			p.flipFirst(run, to)
			dst.Unite(run)
		}
		empty = empty && from == to
	}
}

// flipFirst flips the codes at the first n positions, by way of the nearest parity.
func (p *postings) flipFirst(dst bitset.Set, n int) {
	nearest := min((n+p.stride/2)/p.stride, len(p.parities)-1)
	dst.FlipAll(p.parities[nearest])
	dst.FlipEach(p.positions[min(n, nearest*p.stride):max(n, nearest*p.stride)])
}

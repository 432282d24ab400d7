package bank

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/simd"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
)

// Rough costs of a join in nanoseconds.
const (
	joinSortCost   = 15  // for each code in each chunk
	joinBucketCost = 1   // for each key in each chunk
	joinRunCost    = 6   // for each bucket that a code is held against
	joinEntryCost  = 0.3 // for each code in such a bucket
	joinVerifyCost = 15  // for each pair that passes both tests
)

const (
	minJoinKeyBits = 6
	maxJoinKeyBits = 22
	maxJoinChunks  = 256
	joinTaskCodes  = 1 << 12
)

// ring is the two tests of [index], for chunks of any width and number.
type ring struct {
	radius, chunks  int
	keyBits, stride int // a chunk is the first keyBits of its stride positions
}

// key returns a chunk's bits. Chunk may be one past the last.
func (r ring) key(row pattern.Bits, chunk int) uint32 {
	if chunk == r.chunks {
		chunk = 0
	}
	return uint32(row.Window(chunk*r.stride) >> (64 - r.keyBits))
}

// allowance is the most errors that pass a chunk's first test, in itself, and
// its second, in it and the next.
type allowance struct{ first, second int }

func (r ring) allowances() []allowance {
	allowed := make([]allowance, r.chunks)
	for chunk := range allowed {
		first := quotaOf(chunk, r.chunks, r.radius) - 1
		allowed[chunk] = allowance{first: first, second: first + quotaOf(chunk+1, r.chunks, r.radius)}
	}
	return allowed
}

// cost estimates a join of so many codes, if a pair passes so many chunks'
// first tests and so many chunks' both on average.
func (r ring) cost(codes, first, both float64) float64 {
	keys := math.Exp2(float64(r.keyBits))
	nearKeys, _ := r.passesOfRandomCodes()
	fixed := float64(r.chunks)*(joinSortCost*codes+joinBucketCost*keys) + joinRunCost*codes*nearKeys*keys/2
	return fixed + codes*codes/2*(joinEntryCost*first+joinVerifyCost*both)
}

func (r ring) passesOfRandomCodes() (first, both float64) {
	errors := distuv.Binomial{N: float64(r.keyBits), P: 0.5}
	// The quotas differ by at most one, so the mean one stands for all.
	quota := float64(r.radius+1) / float64(r.chunks)
	share := func(allowed float64) float64 {
		whole := math.Floor(allowed)
		return errors.CDF(whole) + (allowed-whole)*errors.Prob(whole+1)
	}
	first = float64(r.chunks) * share(quota-1)
	return first, first * share(min(quota+0.5, float64(r.keyBits-1)))
}

// bestRing returns the ring that would join so many random codes soonest.
func bestRing(codes, length, radius int) (best ring, cost float64) {
	cost = math.Inf(1)
	for chunks := max(2, radius/maxQuota+1); chunks <= min(maxJoinChunks, radius+1); chunks++ {
		r := ring{radius: radius, chunks: chunks, stride: length / chunks}
		for r.keyBits = minJoinKeyBits; r.keyBits <= min(maxJoinKeyBits, r.stride); r.keyBits++ {
			first, both := r.passesOfRandomCodes()
			if c := r.cost(float64(codes), first, both); c < cost {
				best = r
				cost = c
			}
		}
	}
	return best, cost
}

// join finds the near pairs of binary codes by multi-index hashing, a chunk at
// a time. It sorts the codes by the chunk, and holds each bucket against those
// with a near and greater key, so it works in the cache and meets a pair once.
type join struct {
	*pairing
	ring
	allowed []allowance // for each chunk
	rows    []uint64
	numbers []uint32 // of the rows' codes

	// The current chunk's table.
	starts  []uint32 // of the bucket of each key, and the end of the last
	entries []uint32 // each code's next chunk
	order   []uint32 // each code's row
	// labels are the same for codes that earlier chunks have connected, if only
	// clusters are wanted. Otherwise all differ.
	labels []uint32
}

// newJoin returns nil if a scan is quicker, or if a join could never have the memory.
func (p *pairing) newJoin(ctx context.Context) (*join, error) {
	s := p.distinct
	if s.shape.Kind == pattern.Analogue || s.count < 2 {
		return nil, nil
	}
	r, cost := bestRing(s.count, s.shape.Length, max(1, p.radius()))
	if cost >= s.pairScanCost() {
		return nil, nil
	}
	const perCode = 16
	err := ram.Reserve(ctx, int64(s.count*(patternBytes(s.shape)+perCode)+4<<r.keyBits))
	if fault.KindOf(err) == fault.TooLarge {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	j := p.joinBy(r)
	if j.sampledCost() >= s.pairScanCost() {
		return nil, nil
	}
	return j, nil
}

// bounds returns the query's bounds as a search applies them.
func (p *pairing) bounds() ranking {
	var bounds ranking
	bounds.reset(p.query, p.distinct.shape.Length)
	return bounds
}

// radius returns the greatest distance that both bounds allow, or less than 0.
func (p *pairing) radius() int {
	bounds := p.bounds()
	radius := bounds.maxDistance
	for radius >= 0 && p.correlationAt(radius) < bounds.floor {
		radius--
	}
	return radius
}

func (p *pairing) correlationAt(distance int) float64 {
	length := p.distinct.shape.Length
	return float64(length-2*distance) / float64(length)
}

func (p *pairing) joinBy(r ring) *join {
	count := p.distinct.count
	j := &join{pairing: p, ring: r, allowed: r.allowances(), numbers: make([]uint32, 0, count)}
	j.rows = make([]uint64, 0, count*pattern.Words(p.distinct.shape.Length))
	p.eachCode(func(number uint32, code *Code) {
		j.rows = append(j.rows, code.Bits...)
		j.numbers = append(j.numbers, number)
	})
	return j
}

func (j *join) row(i uint32) pattern.Bits {
	return record(j.rows, pattern.Words(j.distinct.shape.Length), int(i))
}

// differ sets dst to the positions in which two rows differ, and counts them.
func (j *join) differ(dst pattern.Bits, first, second uint32) (distance int) {
	a, b := j.rows[int(first)*len(dst):][:len(dst)], j.rows[int(second)*len(dst):][:len(dst)]
	for w := range dst {
		dst[w] = a[w] ^ b[w]
		distance += bits.OnesCount64(dst[w])
	}
	return distance
}

// passes applies a chunk's tests to the positions in which two codes differ.
func (j *join) passes(difference pattern.Bits, chunk int) (first, both bool) {
	errors := bits.OnesCount32(j.key(difference, chunk))
	if errors > j.allowed[chunk].first {
		return false, false
	}
	return true, errors+bits.OnesCount32(j.key(difference, chunk+1)) <= j.allowed[chunk].second
}

// sampledCost allows for real codes, which may crowd into few buckets.
func (j *join) sampledCost() float64 {
	codes := uint32(len(j.numbers))
	samples := min(codes, 1<<19/uint32(j.chunks))
	rng := rand.New(rand.NewPCG(1, 1))
	difference := pattern.NewBits(j.distinct.shape.Length)
	var first, both int
	for range samples {
		a := rng.Uint32N(codes)
		j.differ(difference, a, (a+1+rng.Uint32N(codes-1))%codes)
		for chunk := range j.chunks {
			passesFirst, passesBoth := j.passes(difference, chunk)
			first += bit(passesFirst)
			both += bit(passesBoth)
		}
	}
	if j.sets != nil {
		both /= 4 // most such pairs are soon connected, and then passed over
	}
	return j.cost(float64(codes), float64(first)/float64(samples), float64(both)/float64(samples))
}

func (j *join) run(ctx context.Context) {
	codes, within := len(j.numbers), j.pairing.radius()
	j.starts = make([]uint32, 1<<j.keyBits+1)
	j.entries = make([]uint32, codes+simd.SiftStep)
	j.order = make([]uint32, codes)
	j.labels = j.order
	if j.sets != nil {
		j.labels = make([]uint32, codes)
	}
	for chunk := 0; chunk < j.chunks && ctx.Err() == nil; chunk++ {
		j.fillTable(chunk)
		flips := appendFlips(nil, 0, j.keyBits, j.allowed[chunk].first)[1:]
		_ = parallel.Do(ctx, ceilDiv(codes, joinTaskCodes), func(_, task int) { // findLinks reports ctx's error
			from, to := task*joinTaskCodes, min((task+1)*joinTaskCodes, codes)
			t := joinTask{join: j, chunk: chunk, within: within, flips: flips, found: linkBuffer{pairing: j.pairing}}
			t.run(ctx, uint32(from), uint32(to))
			t.found.flush(float64(to-from) / float64(codes*j.chunks))
		})
	}
}

func (j *join) fillTable(chunk int) {
	clear(j.starts)
	next := j.starts[1:] // filling a bucket moves its start to the next one's
	for i := range uint32(len(j.numbers)) {
		next[j.key(j.row(i), chunk)]++
	}
	startsFromCounts(next, 0)
	for i := range uint32(len(j.numbers)) {
		row := j.row(i)
		key := j.key(row, chunk)
		j.entries[next[key]] = j.key(row, chunk+1)
		j.order[next[key]] = i
		if j.sets != nil {
			j.labels[next[key]] = j.sets.root(j.numbers[i])
		}
		next[key]++
	}
}

// appendFlips appends base, and base with each choice of up to so many of its lowest bits set.
func appendFlips(dst []uint32, base uint32, lowest, most int) []uint32 {
	dst = append(dst, base)
	for bit := 0; bit < lowest && most > 0; bit++ {
		dst = appendFlips(dst, base|1<<bit, bit, most-1)
	}
	return dst
}

// joinTask holds some entries of a chunk's table against the later ones.
type joinTask struct {
	*join
	chunk, within int
	flips         []uint32 // that make a key into each of those near it
	difference    pattern.Bits
	runs          []simd.Run
	sifted        []simd.Sifted
	found         linkBuffer
}

func (t *joinTask) run(ctx context.Context, from, to uint32) {
	t.difference = pattern.NewBits(t.distinct.shape.Length)
	key := t.key(t.row(t.order[from]), t.chunk)
	t.chooseRuns(key)
	for entry := from; entry < to; entry++ {
		if t.starts[key+1] <= entry {
			for t.starts[key+1] <= entry {
				key++
			}
			t.chooseRuns(key)
		}
		t.runs[0].Start = entry + 1
		for i := range t.runs {
			t.runs[i].Pattern = t.entries[entry]
		}
		t.sifted = simd.Sift(t.sifted, t.entries, t.runs, math.MaxUint32)
		for _, s := range t.sifted {
			for ; s.Passed != 0; s.Passed &= s.Passed - 1 {
				if other := s.First + uint32(bits.TrailingZeros32(s.Passed)); t.labels[other] != t.labels[entry] {
					t.verify(t.order[entry], t.order[other])
				}
			}
		}
		if len(t.sifted) > 64 && ctx.Err() != nil {
			return
		}
	}
}

// chooseRuns lists a key's own bucket, and then the near ones with a greater key.
func (t *joinTask) chooseRuns(key uint32) {
	allowed := t.allowed[t.chunk].second
	t.runs = append(t.runs[:0], simd.Run{End: t.starts[key+1], Errors: uint32(allowed)})
	for _, flip := range t.flips {
		if other := key ^ flip; other > key && t.starts[other] < t.starts[other+1] {
			t.runs = append(t.runs, simd.Run{Start: t.starts[other], End: t.starts[other+1], Errors: uint32(allowed - bits.OnesCount32(flip))})
		}
	}
}

// verify passes on two rows if they are near, and no earlier chunk has found them.
func (t *joinTask) verify(first, second uint32) {
	distance := t.differ(t.difference, first, second)
	if distance > t.within {
		return
	}
	for earlier := range t.chunk {
		if _, found := t.passes(t.difference, earlier); found {
			return
		}
	}
	t.found.add(link{a: t.numbers[first], b: t.numbers[second], correlation: t.correlationAt(distance), distance: distance})
}

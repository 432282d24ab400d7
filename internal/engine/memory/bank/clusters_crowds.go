package bank

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// A crowd is many codes that are all near one, its centre, as the hashes of a
// still scene are. They have a great many pairs, which a search for clusters
// need not visit: the centre connects them all. Only a code in the shell, within
// twice the radius of the centre, can be near any of them.
const (
	crowdSamples = 64 // the codes that each round tries as centres
	leastCrowd   = 64
	// A crowd whose shell is over so many times its size costs more to set aside than it saves.
	mostShell = 2
	// pairLinkCost is that of visiting a pair, in nanoseconds on the scale of a join's.
	pairLinkCost = 25
)

// setCrowdsAside connects each crowd that it finds, and leaves only its centre
// among the distinct codes. It goes on for as long as that saves time.
func (p *pairing) setCrowdsAside(ctx context.Context) error {
	random := rand.New(rand.NewPCG(1, 1))
	// A crowd takes a scan, which the pairs of a smaller one would not pay for.
	least := max(leastCrowd, int(math.Sqrt(float64(p.distinct.count))/4))
	for p.distinct.count > least {
		cost := crowdSamples * p.distinct.probeScanCost()
		centres := p.spacedCodes(crowdSamples, random)
		saved := 0.0
		for i, hits := range p.countNear(ctx, p.distinct, centres, least) {
			if hits < least || !p.isDistinct(centres[i]) {
				continue
			}
			size := float64(p.setCrowdAside(ctx, centres[i]))
			saved += pairLinkCost * size * size / 2
			if err := p.progress(0); err != nil {
				return err
			}
		}
		if saved <= cost || ctx.Err() != nil {
			break
		}
	}
	return ctx.Err()
}

// spacedCodes returns the numbers of about so many distinct codes, evenly spaced from a random start.
func (p *pairing) spacedCodes(count int, random *rand.Rand) (numbers []uint32) {
	step := ceilDiv(p.distinct.count, count)
	skip := random.IntN(step)
	for i, part := range p.distinct.parts {
		for block, live := range part.live {
			for lane := range live.all() {
				if skip == 0 {
					numbers = append(numbers, uint32(p.firsts[i]+block*part.blockCodes+lane))
					skip = step
				}
				skip--
			}
		}
	}
	return numbers
}

func (p *pairing) isDistinct(number uint32) bool {
	part, position := p.locate(number)
	return part.has(position)
}

func (p *pairing) probe(number uint32) pattern.Probe {
	part, position := p.locate(number)
	return part.code(position).Probe()
}

// countNear counts, for each of some codes, those of a selection that are near it, up to most.
func (p *pairing) countNear(ctx context.Context, among *Snapshot, numbers []uint32, most int) (counts []int) {
	q := p.query
	q.TopK = most
	for group := range slices.Chunk(numbers, p.groupSize()) {
		if ctx.Err() != nil {
			break
		}
		probes := make([]pattern.Probe, len(group))
		for i, number := range group {
			probes[i] = p.probe(number)
		}
		tasks := among.newTasks(probes, q)
		newPass(tasks, nil).run(ctx)
		for _, t := range tasks {
			counts = append(counts, len(t.hits))
		}
	}
	return counts
}

// setCrowdAside returns the size of the centre's crowd, or 0 if it has left that as it was.
func (p *pairing) setCrowdAside(ctx context.Context, centre uint32) int {
	crowd, shell := p.surroundings(ctx, centre)
	if len(shell) > mostShell*len(crowd) {
		return 0
	}
	for i, hits := range p.countNear(ctx, p.selection(crowd), shell, 1) {
		if hits > 0 {
			p.sets.join(centre, shell[i])
		}
	}
	for _, number := range crowd {
		p.sets.join(centre, number)
		p.setAside(number)
	}
	return len(crowd)
}

// surroundings returns the other codes that are near a centre, and those of its
// shell that are not yet connected to it.
func (p *pairing) surroundings(ctx context.Context, centre uint32) (crowd, shell []uint32) {
	s, near := p.distinct, p.bounds()
	wide := Query{TopK: p.query.TopK}
	if s.shape.Kind == pattern.Analogue {
		const rounding = 1e-9
		angle := math.Acos(min(max(near.floor-rounding, -1), 1))
		wide.MinCorrelation = new(math.Cos(min(2*angle, math.Pi)) - rounding)
	} else {
		wide.MaxDistance = new(2 * p.radius())
	}
	w := newWorker(s.newTasks([]pattern.Probe{p.probe(centre)}, wide))
	defer w.release()
	for i := range s.parts {
		w.matchers[0].results().sink = func(h Hit) {
			switch number := uint32(p.firsts[i] + h.position); {
			case number == centre:
			case h.Correlation >= near.floor && h.Distance <= near.maxDistance:
				crowd = append(crowd, number)
			case p.sets.root(number) != p.sets.root(centre):
				shell = append(shell, number)
			}
		}
		w.visit(ctx, span{segment: s.parts[i].segment, to: s.parts[i].blocks()})
	}
	return crowd, shell
}

// selection returns a view of the codes that have some numbers.
func (p *pairing) selection(numbers []uint32) *Snapshot {
	masks := map[*segment]mask{}
	for _, number := range numbers {
		part, position := p.locate(number)
		if masks[part.segment] == nil {
			masks[part.segment] = part.newMask()
		}
		masks[part.segment].add(position)
	}
	view := p.distinct.view()
	for _, part := range p.distinct.parts {
		if m := masks[part.segment]; m != nil {
			view.addPart(part.segment, part.splitMask(m), m.count())
		}
	}
	return view
}

package bank

import (
	"math"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/engram/engram/internal/engine/memory/verdict"
)

// A segment shortlists about so many codes of lowest hash, so that the sketch
// after a write need not read the hashes of all the others.
const shortlistCodes = 2 * verdict.SketchSize

// Place is where a code lies in a snapshot.
type Place struct{ Part, Position uint32 }

// Sketch returns a sample of the distinct patterns. Of the codes that share a
// pattern it has the one of least id, so it depends only on what is stored.
func (s *Snapshot) Sketch() verdict.Sketch[Place] {
	less := func(a, b Place) bool {
		return s.parts[a.Part].ID(int(a.Position)) < s.parts[b.Part].ID(int(b.Position))
	}
	// The first try is nearly always enough, unless patterns repeat.
	for wanted := verdict.SketchSize * 9 / 8; ; wanted *= 4 {
		highest := hashBelowWhich(wanted, s.count)
		var sketch verdict.Sketch[Place]
		for i := range s.parts {
			sketch = sketch.Merge(s.parts[i].sketch(uint32(i), highest), less)
		}
		if len(sketch) == verdict.SketchSize || highest == math.MaxUint32 {
			return sketch
		}
	}
}

// hashBelowWhich returns the hash up to which about so many of some codes lie.
func hashBelowWhich(wanted, codes int) uint32 {
	return uint32(math.MaxUint32 * min(1, float64(wanted)/float64(codes)))
}

// sketch returns that of the part's live codes, up to the highest hash.
func (p *Part) sketch(part, highest uint32) verdict.Sketch[Place] {
	var positions []uint32
	if highest <= hashBelowWhich(shortlistCodes, p.count) {
		positions = p.shortlist()
	} else {
		positions = p.lowest(highest)
	}
	var sketch verdict.Sketch[Place]
	for _, position := range positions {
		hash := p.patternHashes[position]
		if hash > highest || len(sketch) == verdict.SketchSize {
			break
		}
		if repeat := len(sketch) > 0 && sketch[len(sketch)-1].Hash == hash; !repeat && p.Has(int(position)) {
			sketch = append(sketch, verdict.Entry[Place]{Hash: hash, Code: Place{Part: part, Position: position}})
		}
	}
	return sketch
}

// lowest returns the positions of the live codes up to the highest hash, by hash and then by position.
func (p *Part) lowest(highest uint32) []uint32 {
	var keys []uint64
	for block, live := range p.live {
		first := block * p.blockCodes
		hashes := p.patternHashes[first:]
		for i := range live.All() {
			if hashes[i] <= highest {
				keys = append(keys, uint64(hashes[i])<<32|uint64(first+i))
			}
		}
	}
	slices.Sort(keys)
	positions := make([]uint32, len(keys))
	for i, key := range keys {
		positions[i] = uint32(key)
	}
	return positions
}

// shortlist is lowest for all of the segment's codes, live or not.
func (s *Segment) shortlist() []uint32 {
	s.shortlisting.Do(func() {
		s.shortlisted = newParts([]*Segment{s}, nil)[0].lowest(hashBelowWhich(shortlistCodes, s.count))
	})
	return s.shortlisted
}

// patternHash is the same on every server, so that replicas and shards agree.
func (c *Code) patternHash() uint32 {
	if c.Values != nil {
		return uint32(xxhash.Sum64(bytesOf(c.Values)))
	}
	return uint32(xxhash.Sum64(bytesOf(c.Bits)))
}

func bytesOf[T uint64 | float64](words []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

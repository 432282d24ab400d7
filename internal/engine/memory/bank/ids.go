package bank

import (
	"hash/maphash"

	"github.com/engram/engram/internal/engine/memory/flat"
)

var idSeed = maphash.MakeSeed()

func hashID(id string) uint64 { return maphash.String(idSeed, id) }

// idSet finds a code's number from its id, in a quarter of a map's memory and
// with no pointers for the collector to follow.
type idSet struct {
	id    func(int) string
	slots []uint64 // the top half of the id's hash, then the code's number + 1
}

// insert adds the id of code n, the set's size, unless it is there already.
func (s *idSet) insert(id string, n int) (earlier int, found bool) {
	if 4*n >= 3*len(s.slots) {
		s.grow()
	}
	hash := hashID(id) >> 32
	i := s.home(hash)
	for ; s.slots[i] != 0; i = (i + 1) & (len(s.slots) - 1) {
		if earlier := int(uint32(s.slots[i])) - 1; s.slots[i]>>32 == hash && s.id(earlier) == id {
			return earlier, true
		}
	}
	s.slots[i] = hash<<32 | uint64(n+1)
	return 0, false
}

// home rises with the hash, so that growing walks both tables in order.
func (s *idSet) home(hash uint64) int { return int(hash * uint64(len(s.slots)) >> 32) }

func (s *idSet) grow() {
	old := s.slots
	s.slots = make([]uint64, max(16, 2*len(old)))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := s.home(slot >> 32)
		for s.slots[i] != 0 {
			i = (i + 1) & (len(s.slots) - 1)
		}
		s.slots[i] = slot
	}
}

// bloom is a Bloom filter that keeps each id's bits in one word. It spares a
// write the search of the many segments that do not hold its id.
type bloom []uint64

const bloomBits = 16 // for each id; about 1 in 200 absent ids gets through

func newBloom(ids int) bloom { return make(bloom, flat.CeilDiv(ids*bloomBits, 64)) }

func (b bloom) place(hash uint64) (word *uint64, set uint64) {
	set = 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63) | 1<<(hash>>24&63)
	return &b[(hash>>32)*uint64(len(b))>>32], set
}

func (b bloom) add(hash uint64) {
	word, set := b.place(hash)
	*word |= set
}

func (b bloom) mayHave(hash uint64) bool {
	word, set := b.place(hash)
	return *word&set == set
}

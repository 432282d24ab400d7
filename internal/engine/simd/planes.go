package simd

import "math/bits"

// A column is as many codes as one cache line of a plane holds.
const (
	ColumnCodes = 512
	columnWords = ColumnCodes / 64
)

// Planes is a matrix of bits whose rows, the planes, have a bit for each of
// many codes: code i is bit i%64 of word i/64. Planes can also stand for a
// number for each code, with the least significant bits in plane 0.
type Planes struct {
	words []uint64
	count int
	width int // of a plane, in words
}

// NewPlanes returns count empty planes of so many columns.
func NewPlanes(count, columns int) Planes {
	var p Planes
	p.Reshape(count, columns)
	return p
}

// Reshape gives p another size and arbitrary bits. It reuses p's memory if it can.
func (p *Planes) Reshape(count, columns int) {
	p.count, p.width = count, columns*columnWords
	if cap(p.words) < count*p.width {
		p.words = make([]uint64, count*p.width)
	}
	p.words = p.words[:count*p.width]
}

// Len returns the number of planes.
func (p Planes) Len() int { return p.count }

// Columns returns the width of a plane.
func (p Planes) Columns() int { return p.width / columnWords }

// Slice returns the planes in [from, to), sharing p's memory.
func (p Planes) Slice(from, to int) Planes {
	return Planes{words: p.words[from*p.width : to*p.width], count: to - from, width: p.width}
}

// Word returns word i of a plane.
func (p *Planes) Word(plane, i int) *uint64 { return &p.words[plane*p.width+i] }

// Number returns code i's bits in the planes [from, to), at most 64 of them.
func (p *Planes) Number(from, to, i int) uint64 {
	var number uint64
	for at := (to-1)*p.width + i>>6; to > from; to, at = to-1, at-p.width {
		number = number<<1 | p.words[at]>>(i&63)&1
	}
	return number
}

// Set gives each code its number in src, which is as wide and no deeper.
func (p *Planes) Set(src Planes) { clear(p.words[copy(p.words, src.words):]) }

// Fill gives every code the same number.
func (p *Planes) Fill(number uint64) {
	clear(p.words)
	var full []uint64
	for number &= 1<<p.count - 1; number != 0; number &= number - 1 {
		plane := p.words[bits.TrailingZeros64(number)*p.width:][:p.width]
		for i := copy(plane, full); i < len(plane); i++ {
			plane[i] = ^uint64(0)
		}
		full = plane
	}
}

const (
	// PlaneGroup is how many planes AddPlanes sums in one step.
	PlaneGroup = 16
	// MinSumDepth is the fewest planes that AddPlanes adds to.
	MinSumDepth = 8
	// planesPerCall is as many as can carry out of MinSumDepth bits only once.
	planesPerCall = 1 << MinSumDepth
)

// AddPlanes adds to each code's number in sum how many of the listed planes of
// src have its bit set, or subtracts that, modulo 2^sum.Len(). The list is
// made of whole groups, and an entry past the last plane means the last.
//
// If the planes are not in the cache, next should be those to which the list
// will be applied next, and otherwise nil. They are prefetched, and so are the
// sum.Len() planes that lie after them, where the next sum's start may be kept.
func AddPlanes(sum, src Planes, list []uint32, subtract bool, next *Planes) {
	if sum.width != src.width || sum.width == 0 || sum.count < MinSumDepth || src.count == 0 ||
		len(list)%PlaneGroup != 0 || len(src.words) >= 1<<29 {
		panic("simd: AddPlanes of unfit sizes")
	}
	for len(list) > 0 {
		n := min(len(list), planesPerCall)
		addPlanes(&sum, &src, next, list[:n], spread(subtract))
		list = list[n:]
	}
}

// spread returns a word whose bits are all set or all clear.
func spread(set bool) uint64 {
	if set {
		return ^uint64(0)
	}
	return 0
}

// addPlanesGo sums with carry-save adders (Harley and Seal). To subtract, it
// complements the sum before and after with flip.
func addPlanesGo(sum, src *Planes, list []uint32, flip uint64) {
	width := sum.width
	for ; len(list) > 0; list = list[PlaneGroup:] {
		var starts [PlaneGroup]int
		for j := range starts {
			starts[j] = min(int(list[j]), src.count-1) * width
		}
		for i := range width {
			in, out := src.words[i:], sum.words[i:]
			ones, twos, fours, eights := out[0]^flip, out[width]^flip, out[2*width]^flip, out[3*width]^flip
			var a, b, c, d, e uint64
			a, ones = fullAdd(ones, in[starts[0]], in[starts[1]])
			b, ones = fullAdd(ones, in[starts[2]], in[starts[3]])
			c, twos = fullAdd(twos, a, b)
			a, ones = fullAdd(ones, in[starts[4]], in[starts[5]])
			b, ones = fullAdd(ones, in[starts[6]], in[starts[7]])
			d, twos = fullAdd(twos, a, b)
			e, fours = fullAdd(fours, c, d)
			a, ones = fullAdd(ones, in[starts[8]], in[starts[9]])
			b, ones = fullAdd(ones, in[starts[10]], in[starts[11]])
			c, twos = fullAdd(twos, a, b)
			a, ones = fullAdd(ones, in[starts[12]], in[starts[13]])
			b, ones = fullAdd(ones, in[starts[14]], in[starts[15]])
			d, twos = fullAdd(twos, a, b)
			d, fours = fullAdd(fours, c, d)
			carry, eights := fullAdd(eights, e, d)
			out[0], out[width], out[2*width], out[3*width] = ones^flip, twos^flip, fours^flip, eights^flip
			for at := 4 * width; at < len(out); at += width {
				out[at], carry = out[at]^carry, (out[at]^flip)&carry
			}
		}
	}
}

func fullAdd(a, b, c uint64) (carry, sum uint64) {
	odd := a ^ b
	return a&b | odd&c, odd ^ c
}

// Exceeding sets dst to the codes in among whose numbers are greater than
// limit, or to the rest of among if negate is set. It reports whether there
// are any. The limit is less than 2^numbers.Len(), and dst may be among.
func Exceeding(dst, among []uint64, numbers Planes, limit uint64, negate bool) bool {
	if len(dst) != numbers.width || len(among) != numbers.width || len(numbers.words) == 0 || numbers.count > maxNumberDepth {
		panic("simd: Exceeding of unfit sizes")
	}
	return exceeding(dst, among, &numbers, limit, spread(negate))
}

const maxNumberDepth = 64

// exceedingGo takes the carry out of each number plus the limit's complement.
func exceedingGo(dst, among []uint64, numbers *Planes, limit, flip uint64) bool {
	var found uint64
	for i := range dst {
		var carry uint64
		for at, rest := i, ^limit; at < len(numbers.words); at, rest = at+numbers.width, rest>>1 {
			carry, _ = fullAdd(numbers.words[at], -(rest & 1), carry)
		}
		dst[i] = (carry ^ flip) & among[i]
		found |= dst[i]
	}
	return found != 0
}

package simd

import "slices"

// A column is as many codes as one cache line of a plane holds.
const (
	ColumnCodes = 512
	ColumnWords = ColumnCodes / 64
)

// Planes is a matrix of bits whose rows, the planes, have a bit for each of
// many codes: code i is bit i%64 of word i/64. Planes can also stand for a
// number for each code, with the least significant bits in plane 0.
type Planes struct {
	words  []uint64 // from the first of the first plane
	count  int
	width  int // of a plane, in words
	stride int // from one plane to the next, in words
}

// NewPlanes returns count empty planes of so many columns.
func NewPlanes(count, columns int) Planes {
	var p Planes
	p.Reshape(count, columns)
	return p
}

// Reshape gives p another size and arbitrary bits. It reuses p's memory if it can.
func (p *Planes) Reshape(count, columns int) {
	p.count = count
	p.width = columns * ColumnWords
	p.stride = strideFor(columns)
	if cap(p.words) < count*p.stride {
		p.words = make([]uint64, count*p.stride)
	}
	p.words = p.words[:count*p.stride]
}

// strideFor pads wide planes whose columns would crowd into a few of the cache's sets.
func strideFor(columns int) int {
	if columns >= 16 && columns%4 == 0 {
		columns++
	}
	return columns * ColumnWords
}

// PlanesBytes returns the memory that NewPlanes takes.
func PlanesBytes(count, columns int) int64 { return 8 * int64(count) * int64(strideFor(columns)) }

// Len returns the number of planes.
func (p Planes) Len() int { return p.count }

// Columns returns the width of a plane.
func (p Planes) Columns() int { return p.width / ColumnWords }

// Slice returns the planes in [from, to), sharing p's memory.
func (p Planes) Slice(from, to int) Planes {
	if from < 0 || from >= to || to > p.count {
		panic("simd: Slice of planes out of range")
	}
	p.words = p.words[from*p.stride:]
	p.count = to - from
	return p
}

// Crop returns the columns in [from, to) of each plane, sharing p's memory.
func (p Planes) Crop(from, to int) Planes {
	if from < 0 || from >= to || to > p.Columns() {
		panic("simd: Crop of planes out of range")
	}
	p.words = p.words[from*ColumnWords:]
	p.width = (to - from) * ColumnWords
	return p
}

func (p *Planes) plane(i int) []uint64 { return p.words[i*p.stride:][:p.width] }

// Word returns word i of a plane.
func (p *Planes) Word(plane, i int) *uint64 { return &p.words[plane*p.stride+i] }

// Number returns code i's bits in the planes [from, to), at most 64 of them.
func (p *Planes) Number(from, to, i int) uint64 {
	var number uint64
	for plane := to - 1; plane >= from; plane-- {
		number = number<<1 | *p.Word(plane, i>>6)>>(i&63)&1
	}
	return number
}

// Set gives each code its number in src, which is no wider and no deeper. Codes
// past the width of src get arbitrary numbers.
func (p *Planes) Set(src Planes) {
	for i := range src.count {
		copy(p.plane(i), src.plane(i))
	}
	for i := src.count; i < p.count; i++ {
		clear(p.plane(i))
	}
}

// Fill gives every code the same number.
func (p *Planes) Fill(number uint64) {
	var full []uint64
	for i := range p.count {
		plane := p.plane(i)
		if number>>i&1 == 0 {
			clear(plane)
			continue
		}
		for w := copy(plane, full); w < len(plane); w++ {
			plane[w] = ^uint64(0)
		}
		full = plane
	}
}

const (
	// PlaneGroup is how many planes AddPlanes sums in one step.
	PlaneGroup = 1 << groupDepth
	// MinSumDepth is the fewest planes that AddPlanes adds to.
	MinSumDepth = groupDepth + 1
	groupDepth  = 4
)

// AddPlanes adds to each code's number in sum how many of the listed planes of
// src have its bit set, or subtracts that, modulo 2^sum.Len(). The list is
// made of whole groups, and an entry past the last plane means the last.
//
// It reads a group or two from end to end before the next, since memory keeps
// up with a few long streams better than with many short ones.
func AddPlanes(sum, src Planes, list []uint32, subtract bool) {
	if sum.width != src.width || sum.width == 0 || sum.count < MinSumDepth || src.count == 0 ||
		len(list)%PlaneGroup != 0 || src.count*src.stride >= 1<<29 {
		panic("simd: AddPlanes of unfit sizes")
	}
	const planesPerCall = 1024
	for some := range slices.Chunk(list, planesPerCall) {
		addPlanes(&sum, &src, some, spread(subtract))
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
	stride := sum.stride
	for ; len(list) > 0; list = list[PlaneGroup:] {
		var starts [PlaneGroup]int
		for j := range starts {
			starts[j] = min(int(list[j]), src.count-1) * src.stride
		}
		for i := range sum.width {
			in, out := src.words[i:], sum.words[i:]
			ones, twos, fours, eights := out[0]^flip, out[stride]^flip, out[2*stride]^flip, out[3*stride]^flip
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
			out[0], out[stride], out[2*stride], out[3*stride] = ones^flip, twos^flip, fours^flip, eights^flip
			for at := groupDepth * stride; at < sum.count*stride; at += stride {
				out[at], carry = out[at]^carry, (out[at]^flip)&carry
			}
		}
	}
}

func fullAdd(a, b, c uint64) (carry, sum uint64) {
	odd := a ^ b
	return a&b | odd&c, odd ^ c
}

// A Bound selects the numbers that are greater than Limit, or if Negate is set
// the rest. Bits of the limit above those of the numbers are ignored.
type Bound struct {
	Limit  uint64
	Negate bool
}

// Exceeding sets dst to the codes in among whose numbers the bound selects, and
// reports whether there are any. Dst may be among.
func Exceeding(dst, among []uint64, numbers Planes, b Bound) bool {
	if len(dst) != numbers.width || len(among) != numbers.width || len(dst) == 0 ||
		numbers.count == 0 || numbers.count > maxNumberDepth {
		panic("simd: Exceeding of unfit sizes")
	}
	return exceeding(dst, among, &numbers, b.Limit, spread(b.Negate))
}

const maxNumberDepth = 64

// exceedingGo takes the carry out of each number plus the limit's complement.
func exceedingGo(dst, among []uint64, numbers *Planes, limit, flip uint64) bool {
	var found uint64
	for i := range dst {
		var carry uint64
		for level := range numbers.count {
			carry, _ = fullAdd(*numbers.Word(level, i), limit>>level&1-1, carry)
		}
		dst[i] = (carry ^ flip) & among[i]
		found |= dst[i]
	}
	return found != 0
}

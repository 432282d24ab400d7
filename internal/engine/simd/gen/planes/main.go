// Command planes writes the kernels that do arithmetic on bit planes.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../planes_amd64.s -stubs ../../planes_stubs_amd64.go -pkg simd

const (
	groupDepth = 4 // a group is 1<<groupDepth planes
	maxDepth   = 64
	lookAhead  = 192 // bytes along a plane
)

func main() {
	ConstraintExpr("!purego")
	for _, u := range []unit{avx2, avx512} {
		u.addPlanes()
		u.exceeding()
		u.loadTile()
		u.screen()
	}
	Generate()
}

func (u unit) addPlanes() {
	TEXT("addPlanes"+u.name, NOSPLIT,
		"func(sum *uint64, depth, sumStride int, src *uint64, last, srcStride, width int, list []uint32, flip uint64)")
	Pragma("noescape")
	Doc("addPlanes" + u.name + " is addPlanesGo for one or more groups. Widths and strides are in bytes.")
	a := adding{unit: u, offsets: AllocLocal(16 << groupDepth)}
	a.flip = u.broadcast(Load(Param("flip"), GP64()))
	a.stride = Load(Param("sumStride"), GP64())
	a.list, a.listed = Load(Param("list").Base(), GP64()), Load(Param("list").Len(), GP64())
	// Two groups at a time halve the work on the sum, which keeps more loads in flight.
	a.steps("pairs", groupDepth+1)
	a.steps("single", groupDepth)
	VZEROUPPER()
	RET()
}

// adding is what addPlanes keeps from one step to the next.
type adding struct {
	unit
	offsets              Mem
	flip                 VecVirtual
	stride, list, listed Register
}

// steps adds 2^depth planes at a time, for as long as the list has so many.
func (a adding) steps(name string, depth int) {
	Label(name)
	CMPQ(a.listed, U8(1<<depth))
	JB(LabelRef(name + "Done"))
	a.listOffsets(a.offsets, a.list, 1<<depth)
	a.listOffsets(a.offsets.Offset(4<<depth), a.nextStep(depth), 1<<depth)
	sum, src, left := Load(Param("sum"), GP64()), Load(Param("src"), GP64()), Load(Param("width"), GP64())

	Label(name + "Column")
	held := make([]VecVirtual, depth)
	level := copyOf(sum)
	for i := range held {
		held[i] = a.vector()
		a.xor(Mem{Base: level}, a.flip, held[i])
		ADDQ(a.stride, level)
	}
	ahead, aheadOffsets := a.aim(name, depth, src, left)
	next := 0
	carries := a.adderTree([][]VecVirtual{held}, func() Mem {
		at := GP64()
		MOVL(a.offsets.Offset(4*next), at.As32())
		later := GP64()
		MOVL(Mem{Base: aheadOffsets, Disp: 4 * next}, later.As32())
		PREFETCHT0(Mem{Base: ahead, Index: later, Scale: 1})
		next++
		return Mem{Base: src, Index: at, Scale: 1}
	})
	MOVQ(sum, level)
	for _, bit := range held {
		a.xor(a.flip, bit, bit)
		a.move(bit, Mem{Base: level})
		ADDQ(a.stride, level)
	}
	a.ripple(name, carries[0], level, depth)
	ADDQ(U8(a.bytes), sum)
	ADDQ(U8(a.bytes), src)
	SUBQ(U8(a.bytes), left)
	JNZ(LabelRef(name + "Column"))

	ADDQ(U32(4<<depth), a.list)
	SUBQ(U8(1<<depth), a.listed)
	JMP(LabelRef(name))
	Label(name + "Done")
}

// nextStep returns the list from the next step on, or from this one if it is the last.
func (a adding) nextStep(depth int) Register {
	list := GP64()
	LEAQ(Mem{Base: a.list, Disp: 4 << depth}, list)
	CMPQ(a.listed, U8(2<<depth))
	CMOVQCS(a.list, list)
	return list
}

// aim returns the base and the offsets of what to prefetch: the planes a little
// farther on, or near their end the start of the next step's.
func (a adding) aim(name string, depth int, src, left Register) (base, offsets Register) {
	base, offsets = GP64(), GP64()
	LEAQ(Mem{Base: src, Disp: lookAhead}, base)
	LEAQ(a.offsets, offsets)
	CMPQ(left, U32(lookAhead))
	JA(LabelRef(name + "Aimed"))
	SUBQ(Load(Param("width"), GP64()), base)
	ADDQ(U32(4<<depth), offsets)
	Label(name + "Aimed")
	return base, offsets
}

// listOffsets turns a list's first planes into offsets in bytes.
func (a adding) listOffsets(dst Mem, list Register, planes int) {
	lanes := func(name string) VecVirtual {
		v := YMM()
		VMOVQ(Load(Param(name), GP64()), v.AsX())
		VPBROADCASTD(v.AsX(), v)
		return v
	}
	last, stride := lanes("last"), lanes("srcStride")
	for at := 0; at < 4*planes; at += 32 {
		v := YMM()
		VPMINUD(Mem{Base: list, Disp: at}, last, v)
		VPMULLD(stride, v, v)
		VMOVDQU(v, dst.Offset(at))
	}
}

// adderTree adds 2^depth planes to sums of that depth, and returns the carries
// out of them. There is a sum for each of some adjacent vectors of a plane.
func (u unit) adderTree(sums [][]VecVirtual, plane func() Mem) []VecVirtual {
	depth := len(sums[0])
	carries := make([]VecVirtual, len(sums))
	if !u.ternary() {
		top := u.pairTree(sums[0][:depth-1], plane)
		return []VecVirtual{u.addPair(sums[0][depth-1], top)}
	}
	if depth == 1 {
		first, second := plane(), plane()
		for i, sum := range sums {
			a, b := u.load(first.Offset(i*u.bytes)), u.load(second.Offset(i*u.bytes))
			carries[i] = u.fullAdd(sum[0], a, b)
		}
		return carries
	}
	lower := make([][]VecVirtual, len(sums))
	for i, sum := range sums {
		lower[i] = sum[:depth-1]
	}
	a, b := u.adderTree(lower, plane), u.adderTree(lower, plane)
	for i, sum := range sums {
		carries[i] = u.fullAdd(sum[depth-1], a[i], b[i])
	}
	return carries
}

// pairTree adds 2^(depth+1) planes to a sum of that depth, and returns the two carries out of it.
func (u unit) pairTree(sum []VecVirtual, plane func() Mem) pair {
	if len(sum) == 0 {
		p := pair{first: u.load(plane()), differ: u.vector()}
		u.xor(plane(), p.first, p.differ)
		return p
	}
	lower := sum[:len(sum)-1]
	a, b := u.pairTree(lower, plane), u.pairTree(lower, plane)
	return u.addPairs(sum[len(sum)-1], a, b)
}

// ripple carries into the planes of the sum that are not held, from level on.
func (a adding) ripple(name string, carry VecVirtual, level Register, held int) {
	depth := Load(Param("depth"), GP64())
	SUBQ(U8(held), depth)
	JZ(LabelRef(name + "Carried"))
	Label(name + "Ripple")
	before := a.load(Mem{Base: level})
	after := a.vector()
	a.xor(carry, before, after)
	a.move(after, Mem{Base: level})
	a.xor(a.flip, before, before)
	a.and(before, carry, carry)
	ADDQ(a.stride, level)
	DECQ(depth)
	JNZ(LabelRef(name + "Ripple"))
	Label(name + "Carried")
}

func (u unit) exceeding() {
	TEXT("exceeding"+u.name, 0, "func(dst, among, numbers *uint64, depth, stride, width int, limit, flip uint64) bool")
	Pragma("noescape")
	Doc("exceeding" + u.name + " is exceedingGo for 1 to 64 planes. The stride and the width are in bytes.")
	addends, addendsEnd := spreadComplement()
	dst, among, numbers := Load(Param("dst"), GP64()), Load(Param("among"), GP64()), Load(Param("numbers"), GP64())
	stride, width := Load(Param("stride"), GP64()), Load(Param("width"), GP64())
	flip := u.broadcast(Load(Param("flip"), GP64()))
	found := u.zero()
	at := GP64()
	XORQ(at, at)

	Label("column")
	carry := u.zero()
	addend := GP64()
	level := GP64()
	LEAQ(addends, addend)
	LEAQ(Mem{Base: numbers, Index: at, Scale: 1}, level)
	Label("level")
	bit := u.vector()
	VPBROADCASTQ(Mem{Base: addend}, bit)
	u.majority(u.load(Mem{Base: level}), bit, carry)
	ADDQ(stride, level)
	ADDQ(U8(8), addend)
	CMPQ(addend, addendsEnd)
	JB(LabelRef("level"))

	u.xor(flip, carry, carry)
	u.and(Mem{Base: among, Index: at, Scale: 1}, carry, carry)
	u.move(carry, Mem{Base: dst, Index: at, Scale: 1})
	u.or(carry, found, found)
	ADDQ(U8(u.bytes), at)
	CMPQ(at, width)
	JB(LabelRef("column"))

	result := GP8()
	u.test(found)
	SETNE(result)
	Store(result, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// spreadComplement puts a word on the stack for each bit of the limit: empty
// if the bit is set, and full if it is clear.
func spreadComplement() (words Mem, end Register) {
	words = AllocLocal(8 * maxDepth)
	end = GP64()
	limit, depth := Load(Param("limit"), GP64()), Load(Param("depth"), GP64())
	LEAQ(words, end)
	Label("spread")
	word := copyOf(limit)
	ANDQ(U8(1), word)
	DECQ(word)
	MOVQ(word, Mem{Base: end})
	SHRQ(U8(1), limit)
	ADDQ(U8(8), end)
	DECQ(depth)
	JNZ(LabelRef("spread"))
	return words, end
}

func copyOf(r Register) Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

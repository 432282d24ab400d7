// Command planes writes the kernels that do arithmetic on bit planes.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../planes_amd64.s -stubs ../../planes_stubs_amd64.go -pkg simd

const (
	groupDepth  = 4 // a group is 1<<groupDepth planes
	heldDepth   = 8 // planes of the sum that stay in registers
	maxList     = 1 << heldDepth
	maxDepth    = 64
	columnBytes = 64
)

func main() {
	ConstraintExpr("!purego")
	for _, u := range []unit{avx2, avx512} {
		u.addPlanes("addPlanes"+u.name, false)
		u.addPlanes("streamPlanes"+u.name, true)
		u.exceeding()
	}
	Generate()
}

// addPlanes writes a kernel for planes that are in the cache or, if streaming,
// for those that are not.
func (u unit) addPlanes(name string, streaming bool) {
	TEXT(name, 0, "func(sum *uint64, depth int, src *uint64, last, width int, list []uint32, flip uint64, ahead *uint64)")
	Pragma("noescape")
	Doc(name+" is addPlanesGo for 16 to 256 planes of width bytes.",
		"Only a streaming kernel uses ahead, to prefetch each place that it reads in src.")
	width := Load(Param("width"), GP64())
	offsets, offsetsEnd := listOffsets(width)
	sum, src := Load(Param("sum"), GP64()), Load(Param("src"), GP64())
	ahead, left := Load(Param("ahead"), GP64()), Load(Param("width"), GP64())
	flip := u.broadcast(Load(Param("flip"), GP64()))

	Label("column")
	held, level := make([]VecVirtual, heldDepth), copyOf(sum)
	for i := range held {
		held[i] = u.vector()
		u.xor(Mem{Base: level}, flip, held[i])
		ADDQ(width, level)
	}
	overflow, offset := u.zero(), GP64()
	LEAQ(offsets, offset)

	Label("group")
	next := 0
	plane := func() Mem {
		at := GP64()
		MOVL(Mem{Base: offset, Disp: 4 * next}, at.As32())
		// The hardware does not follow so many planes, so prefetch the next column.
		PREFETCHT0(Mem{Base: src, Index: at, Scale: 1, Disp: columnBytes})
		if streaming {
			PREFETCHT1(Mem{Base: ahead, Index: at, Scale: 1}) // a block is more than the first level holds
		}
		next++
		return Mem{Base: src, Index: at, Scale: 1}
	}
	carry := u.adderTree(held[:groupDepth], plane)
	for _, bit := range held[groupDepth:] {
		carry = u.halfAdd(bit, carry)
	}
	u.or(carry, overflow, overflow)
	ADDQ(U8(4<<groupDepth), offset)
	CMPQ(offset, offsetsEnd)
	JB(LabelRef("group"))

	MOVQ(sum, level)
	for _, bit := range held {
		u.xor(flip, bit, bit)
		u.move(bit, Mem{Base: level})
		ADDQ(width, level)
	}
	u.ripple(overflow, flip, level, width)
	if streaming {
		prefetchBeyond(ahead, width)
	}

	for _, pointer := range []Register{sum, src, ahead} {
		ADDQ(U8(u.bytes), pointer)
	}
	SUBQ(U8(u.bytes), left)
	JNZ(LabelRef("column"))
	VZEROUPPER()
	RET()
}

// prefetchBeyond prefetches a place in each of the depth planes after the last.
func prefetchBeyond(ahead, width Register) {
	at, depth := Load(Param("last"), GP64()), Load(Param("depth"), GP64())
	IMULQ(width, at)
	Label("beyond")
	ADDQ(width, at)
	PREFETCHT1(Mem{Base: ahead, Index: at, Scale: 1})
	DECQ(depth)
	JNZ(LabelRef("beyond"))
}

// listOffsets turns the list of planes into offsets in bytes, on the stack.
func listOffsets(width Register) (offsets Mem, end Register) {
	offsets = AllocLocal(4 * maxList)
	lanes := func(r Register) VecVirtual {
		v := YMM()
		VMOVQ(r, v.AsX())
		VPBROADCASTD(v.AsX(), v)
		return v
	}
	last, widths := lanes(Load(Param("last"), GP64())), lanes(width)
	list, left := Load(Param("list").Base(), GP64()), Load(Param("list").Len(), GP64())
	end = GP64()
	LEAQ(offsets, end)

	Label("offsets")
	v := YMM()
	VPMINUD(Mem{Base: list}, last, v)
	VPMULLD(widths, v, v)
	VMOVDQU(v, Mem{Base: end})
	ADDQ(U8(32), list)
	ADDQ(U8(32), end)
	SUBQ(U8(8), left)
	JNZ(LabelRef("offsets"))
	return offsets, end
}

// adderTree adds 2^len(sum) planes to sum and returns the carry out of it.
func (u unit) adderTree(sum []VecVirtual, plane func() Mem) VecVirtual {
	if len(sum) == 0 {
		v := u.vector()
		u.move(plane(), v)
		return v
	}
	lower := sum[:len(sum)-1]
	a, b := u.adderTree(lower, plane), u.adderTree(lower, plane)
	return u.fullAdd(sum[len(lower)], a, b)
}

// ripple carries into the planes of the sum that are not held, from level on.
func (u unit) ripple(carry, flip VecVirtual, level, width Register) {
	depth := Load(Param("depth"), GP64())
	SUBQ(U8(heldDepth), depth)
	JZ(LabelRef("carried"))
	Label("ripple")
	before, after := u.vector(), u.vector()
	u.move(Mem{Base: level}, before)
	u.xor(carry, before, after)
	u.move(after, Mem{Base: level})
	u.xor(flip, before, before)
	u.and(before, carry, carry)
	ADDQ(width, level)
	DECQ(depth)
	JNZ(LabelRef("ripple"))
	Label("carried")
}

func (u unit) exceeding() {
	TEXT("exceeding"+u.name, 0, "func(dst, among, numbers *uint64, depth, width int, limit, flip uint64) bool")
	Pragma("noescape")
	Doc("exceeding" + u.name + " is exceedingGo for 1 to 64 planes of width bytes.")
	addends, addendsEnd := spreadComplement()
	dst, among, numbers := Load(Param("dst"), GP64()), Load(Param("among"), GP64()), Load(Param("numbers"), GP64())
	width := Load(Param("width"), GP64())
	flip, found, at := u.broadcast(Load(Param("flip"), GP64())), u.zero(), GP64()
	XORQ(at, at)

	Label("column")
	carry, addend, level := u.zero(), GP64(), GP64()
	LEAQ(addends, addend)
	LEAQ(Mem{Base: numbers, Index: at, Scale: 1}, level)
	Label("level")
	bit := u.vector()
	VPBROADCASTQ(Mem{Base: addend}, bit)
	u.majority(Mem{Base: level}, bit, carry)
	ADDQ(width, level)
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
	words, end = AllocLocal(8*maxDepth), GP64()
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

package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	tilePlaneSize    = 128 // in bytes
	screenGroupDepth = 5   // a group is 1<<screenGroupDepth planes
	minDepth         = 10  // of the totals
)

// The fields of a tally, by their offsets.
const (
	tallyOffsets = 8 * iota
	tallyGroups
	tallyFrom
	tallyTo
	tallyLimit
	tallyFlip
	tallySize
)

func (u unit) loadTile() {
	TEXT("loadTile"+u.name, NOSPLIT, "func(dst, src *uint64, planes, stride int)")
	Pragma("noescape")
	Doc("loadTile" + u.name + " is loadTileGo for one or more planes of a tile's whole width.")
	dst, src := Load(Param("dst"), GP64()), Load(Param("src"), GP64())
	left, stride := Load(Param("planes"), GP64()), Load(Param("stride"), GP64())
	Label("plane")
	for at := 0; at < tilePlaneSize; at += u.bytes {
		u.move(u.load(Mem{Base: src, Disp: at}), Mem{Base: dst, Disp: at})
	}
	ADDQ(stride, src)
	ADDQ(U32(tilePlaneSize), dst)
	DECQ(left)
	JNZ(LabelRef("plane"))
	VZEROUPPER()
	RET()
}

func (u unit) screen() {
	TEXT("screen"+u.name, 0,
		"func(tile *uint64, depth int, tallies *byte, first, end int, ahead *uint64, planes, stride, share int) int")
	Pragma("noescape")
	Doc("screen" + u.name + " is screenGo. Tally i also prefetches the i-th share of the planes ahead.")
	// addends has what a bit of a limit adds to the complement: all ones for 0, and nothing for 1.
	addends := AllocLocal(16)
	MOVQ(I32(-1), addends)
	MOVQ(I32(0), addends.Offset(8))
	probe := Load(Param("first"), GP64())
	tally := GP64()
	IMUL3Q(U32(tallySize), probe, tally)
	ADDQ(Load(Param("tallies"), GP64()), tally)

	Label("tally")
	CMPQ(probe, Load(Param("end"), GP64()))
	JAE(LabelRef("done"))
	prefetchShare(probe)
	at := GP64()
	found := GP8()
	XORQ(at, at)
	XORB(found, found)

	// AVX-512 has the registers for a tile's whole width. AVX2 takes a vector at a time.
	vectors := 1
	if u.ternary() {
		vectors = tilePlaneSize / u.bytes
	}
	Label("vectors")
	u.test(u.total(Mem{Base: tally}, at, vectors, addends))
	selected := GP8()
	SETNE(selected)
	ORB(selected, found)
	ADDQ(U32(vectors*u.bytes), at)
	CMPQ(at, U32(tilePlaneSize))
	JB(LabelRef("vectors"))

	TESTB(found, found)
	JNZ(LabelRef("done"))
	ADDQ(U8(tallySize), tally)
	INCQ(probe)
	JMP(LabelRef("tally"))

	Label("done")
	Store(probe, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func prefetchShare(probe Register) {
	plane, end, stride := Load(Param("share"), GP64()), Load(Param("share"), GP64()), Load(Param("stride"), GP64())
	IMULQ(probe, plane)
	ADDQ(plane, end)
	planes := Load(Param("planes"), GP64())
	CMPQ(end, planes)
	CMOVQHI(planes, end)
	ahead := copyOf(plane)
	IMULQ(stride, ahead)
	ADDQ(Load(Param("ahead"), GP64()), ahead)
	Label("prefetch")
	CMPQ(plane, end)
	JAE(LabelRef("prefetched"))
	for line := 0; line < tilePlaneSize; line += 64 {
		PREFETCHT1(Mem{Base: ahead, Disp: line})
	}
	ADDQ(stride, ahead)
	INCQ(plane)
	JMP(LabelRef("prefetch"))
	Label("prefetched")
}

// total adds twice the count of a tally's planes to its totals, in some adjacent vectors
// from the offset at. It returns the codes that its bound selects in any of them.
//
// The low planes of the totals stay in registers, and take the groups. What they
// carry out is counted apart, and added to the high planes in the end.
func (u unit) total(tally Mem, at Register, vectors int, addends Mem) VecVirtual {
	from := copyOf(at)
	ADDQ(tally.Offset(tallyFrom), from)
	bitOf := func(vector, place int) Mem { return Mem{Base: from, Disp: place*tilePlaneSize + vector*u.bytes} }
	low := make([][]VecVirtual, vectors)
	for i := range low {
		for place := 1; place <= screenGroupDepth; place++ {
			low[i] = append(low[i], u.load(bitOf(i, place)))
		}
	}
	carried := u.addGroups(low, tally, at)

	to := copyOf(at)
	ADDQ(tally.Offset(tallyTo), to)
	limit := GP64()
	MOVQ(tally.Offset(tallyLimit), limit)
	carries, exceeding := make([]VecVirtual, vectors), make([]VecVirtual, vectors)
	for i := range exceeding {
		exceeding[i] = u.zero()
	}
	// level stores each vector of one plane of the totals, compares it with the limit, and goes on to the next.
	level := func(bit func(i int) VecVirtual) {
		index := copyOf(limit)
		addend := u.vector()
		ANDQ(U8(1), index)
		SHRQ(U8(1), limit)
		VPBROADCASTQ(addends.Idx(index, 8), addend)
		for i := range vectors {
			sum := bit(i)
			u.move(sum, Mem{Base: to, Disp: i * u.bytes})
			u.majority(sum, addend, exceeding[i])
		}
		ADDQ(U32(tilePlaneSize), from)
		ADDQ(U32(tilePlaneSize), to)
	}
	level(func(i int) VecVirtual { return u.load(bitOf(i, 0)) })
	for place := range screenGroupDepth {
		level(func(i int) VecVirtual { return low[i][place] })
	}
	for place := range carried[0] {
		level(func(i int) VecVirtual {
			bit, more := u.load(bitOf(i, 0)), u.load(carried[i][place])
			if place == 0 {
				carries[i] = u.halfAdd(bit, more)
			} else {
				carries[i] = u.fullAdd(bit, carries[i], more)
			}
			return bit
		})
	}
	left := Load(Param("depth"), GP64())
	SUBQ(U8(minDepth), left)
	JZ(LabelRef("totalled"))
	Label("carry")
	level(func(i int) VecVirtual {
		bit := u.load(bitOf(i, 0))
		u.move(u.halfAdd(bit, carries[i]), carries[i])
		return bit
	})
	DECQ(left)
	JNZ(LabelRef("carry"))
	Label("totalled")

	flip := u.vector()
	selected := u.zero()
	VPBROADCASTQ(tally.Offset(tallyFlip), flip)
	for _, codes := range exceeding {
		u.xor(flip, codes, codes)
		u.or(codes, selected, selected)
	}
	return selected
}

// addGroups adds a tally's planes to the low planes, and returns the count of their carries.
func (u unit) addGroups(low [][]VecVirtual, tally Mem, at Register) (carried [][]Op) {
	carried = make([][]Op, len(low))
	for i := range carried {
		carried[i] = u.spareVectors(minDepth - 1 - screenGroupDepth)
	}
	tile := Load(Param("tile"), GP64())
	offsets := GP64()
	groups := GP64()
	ADDQ(at, tile)
	MOVQ(tally.Offset(tallyOffsets), offsets)
	MOVQ(tally.Offset(tallyGroups), groups)
	Label("group")
	for i, carry := range u.adderTree(low, listedPlanes(tile, offsets)) {
		for place, stored := range carried[i] {
			bit := u.load(stored)
			if place < len(carried[i])-1 {
				carry = u.halfAdd(bit, carry)
			} else {
				u.or(carry, bit, bit)
			}
			u.move(bit, stored)
		}
	}
	ADDQ(U8(2<<screenGroupDepth), offsets)
	DECQ(groups)
	JNZ(LabelRef("group"))
	return carried
}

// spareVectors returns some zeroed vectors. AVX2 is short of registers, and so has them
// on the stack, where none straddles two cache lines.
func (u unit) spareVectors(count int) (vectors []Op) {
	if u.ternary() {
		for range count {
			vectors = append(vectors, u.zero())
		}
		return vectors
	}
	base := GP64()
	LEAQ(AllocLocal(u.bytes*(count+1)).Offset(u.bytes), base)
	ANDQ(I8(-u.bytes), base)
	zero := u.zero()
	for i := range count {
		vectors = append(vectors, Mem{Base: base, Disp: i * u.bytes})
		u.move(zero, vectors[i])
	}
	return vectors
}

// listedPlanes returns a function that emits the address of each next plane of a group.
// It loads four offsets at once, since the planes themselves need all the load ports.
func listedPlanes(tile, offsets Register) func() Mem {
	four := GP64()
	next := 0
	return func() Mem {
		if next%4 == 0 {
			MOVQ(Mem{Base: offsets, Disp: 2 * next}, four)
		} else {
			SHRQ(U8(16), four)
		}
		next++
		offset := GP64()
		MOVWLZX(four.As16(), offset.As32())
		return Mem{Base: tile, Index: offset, Scale: 1}
	}
}

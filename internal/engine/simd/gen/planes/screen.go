package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	tilePlaneSize    = 128 // in bytes
	screenGroupDepth = 5   // a group is 1<<screenGroupDepth planes
	countDepth       = 9   // bits in the count of a whole tile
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
	TEXT("screen"+u.name, NOSPLIT,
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
	counts := u.count(Mem{Base: tally}, at, vectors)
	u.test(u.total(counts, Mem{Base: tally}, at, addends))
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

// count sums a tally's planes, in some adjacent vectors from the offset at.
func (u unit) count(tally Mem, at Register, vectors int) [][]VecVirtual {
	counts, lower := make([][]VecVirtual, vectors), make([][]VecVirtual, vectors)
	for i := range counts {
		for range countDepth {
			counts[i] = append(counts[i], u.zero())
		}
		lower[i] = counts[i][:screenGroupDepth]
	}
	tile := Load(Param("tile"), GP64())
	offsets := GP64()
	groups := GP64()
	ADDQ(at, tile)
	MOVQ(tally.Offset(tallyOffsets), offsets)
	MOVQ(tally.Offset(tallyGroups), groups)

	Label("group")
	carries := u.adderTree(lower, listedPlanes(tile, offsets))
	for i, carry := range carries {
		for _, bit := range counts[i][screenGroupDepth : countDepth-1] {
			carry = u.halfAdd(bit, carry)
		}
		u.or(carry, counts[i][countDepth-1], counts[i][countDepth-1])
	}
	ADDQ(U8(2<<screenGroupDepth), offsets)
	DECQ(groups)
	JNZ(LabelRef("group"))
	return counts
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

// total adds twice the counts to a tally's totals, and returns the codes that
// its bound selects in any of the vectors.
func (u unit) total(counts [][]VecVirtual, tally Mem, at Register, addends Mem) VecVirtual {
	from := copyOf(at)
	to := copyOf(at)
	limit := GP64()
	ADDQ(tally.Offset(tallyFrom), from)
	ADDQ(tally.Offset(tallyTo), to)
	MOVQ(tally.Offset(tallyLimit), limit)
	carries, exceeding := make([]VecVirtual, len(counts)), make([]VecVirtual, len(counts))
	for i := range counts {
		exceeding[i] = u.zero()
	}
	// level has add work on each vector of one plane of the totals, and goes on to the next.
	level := func(add func(i int, bit VecVirtual)) {
		index := copyOf(limit)
		addend := u.vector()
		ANDQ(U8(1), index)
		SHRQ(U8(1), limit)
		VPBROADCASTQ(addends.Idx(index, 8), addend)
		for i := range counts {
			bit := u.load(Mem{Base: from, Disp: i * u.bytes})
			add(i, bit)
			u.move(bit, Mem{Base: to, Disp: i * u.bytes})
			u.majority(bit, addend, exceeding[i])
		}
		ADDQ(U32(tilePlaneSize), from)
		ADDQ(U32(tilePlaneSize), to)
	}
	level(func(int, VecVirtual) {})
	level(func(i int, bit VecVirtual) { carries[i] = u.halfAdd(bit, counts[i][0]) })
	for place := 1; place < countDepth; place++ {
		level(func(i int, bit VecVirtual) { carries[i] = u.fullAdd(bit, carries[i], counts[i][place]) })
	}
	left := Load(Param("depth"), GP64())
	SUBQ(U8(1+countDepth), left)
	JZ(LabelRef("totalled"))
	Label("carry")
	level(func(i int, bit VecVirtual) { u.move(u.halfAdd(bit, carries[i]), carries[i]) })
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

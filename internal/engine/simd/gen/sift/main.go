// Command sift writes the kernel that tests the entries of an index's buckets.
// It waits for memory and not for arithmetic, so AVX-512 would gain nothing.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../sift_amd64.s -stubs ../../sift_stubs_amd64.go -pkg simd

// The fields of a Run.
const (
	startAt, endAt, patternAt, errorsAt = 0, 4, 8, 12
	runBytes                            = 16
)

const (
	step      = 16
	runsAhead = 12
)

func main() {
	ConstraintExpr("!purego")
	nibbles := GLOBL("siftNibbleWeights", RODATA|NOPTR)
	DATA(0, U64(0x0302020102010100))
	DATA(8, U64(0x0403030203020201))

	TEXT("siftAVX2", NOSPLIT, "func(dst, entries, runs *uint32, count int, tested uint32) int")
	Pragma("noescape")
	Doc("siftAVX2 is siftGo for one or more runs.")
	dst, entries := Load(Param("dst"), GP64()), Load(Param("entries"), GP64())
	run := Mem{Base: Load(Param("runs"), GP64())}
	last := Load(Param("count"), GP64())
	SHLQ(U8(4), last)
	LEAQ(Mem{Base: run.Base, Index: last, Scale: 1, Disp: -runBytes}, last)
	tested := broadcast(Load(Param("tested"), GP32()))
	weigh := weigher(nibbles)
	n := GP64()
	XORQ(n, n)

	Label("run")
	prefetch(entries, run, last)
	first := GP64()
	left := GP64()
	pattern := YMM()
	errors := YMM()
	MOVL(run.Offset(startAt), first.As32())
	MOVL(run.Offset(endAt), left.As32())
	SUBQ(first, left)
	VPBROADCASTD(run.Offset(patternAt), pattern)
	VPBROADCASTD(run.Offset(errorsAt), errors)

	Label("step")
	var failed [2]GPVirtual
	for half := range failed {
		v := YMM()
		VPXOR(Mem{Base: entries, Index: first, Scale: 4, Disp: 32 * half}, pattern, v)
		VPAND(tested, v, v)
		weigh(v)
		VPCMPGTD(errors, v, v)
		failed[half] = GP32()
		VMOVMSKPS(v, failed[half])
	}
	passed := failed[0]
	lanes := GP64()
	SHLL(U8(8), failed[1])
	ORL(failed[1], passed)
	NOTL(passed)
	MOVQ(U32(step), lanes)
	CMPQ(left, lanes)
	CMOVQLT(left, lanes)
	BZHIL(lanes.As32(), passed, passed)
	// The step is always written, and kept only if it counts, with no branch.
	MOVL(first.As32(), Mem{Base: dst, Index: n, Scale: 8})
	MOVL(passed, Mem{Base: dst, Index: n, Scale: 8, Disp: 4})
	CMPL(passed, U8(1))
	SBBQ(I8(-1), n)
	ADDQ(U8(step), first)
	SUBQ(U8(step), left)
	JG(LabelRef("step"))

	ADDQ(U8(runBytes), run.Base)
	CMPQ(run.Base, last)
	JLS(LabelRef("run"))
	Store(n, ReturnIndex(0))
	VZEROUPPER()
	RET()
	Generate()
}

// prefetch asks for a later run. Most are three cache lines or fewer, and take no loop.
func prefetch(entries Register, run Mem, last Register) {
	later, at := GP64(), GP64()
	LEAQ(run.Offset(runsAhead*runBytes), later)
	CMPQ(later, last)
	CMOVQHI(last, later)
	entry := Mem{Base: entries, Index: at, Scale: 4}
	MOVL(Mem{Base: later, Disp: startAt}, at.As32())
	PREFETCHT0(entry)
	PREFETCHT0(entry.Offset(64))
	end := GP64()
	MOVL(Mem{Base: later, Disp: endAt}, end.As32())
	PREFETCHT0(Mem{Base: entries, Index: end, Scale: 4})
	ADDQ(U8(3*step), at)
	JMP(LabelRef("more"))
	Label("line")
	PREFETCHT0(entry.Offset(-64))
	ADDQ(U8(step), at)
	Label("more")
	CMPQ(at, end)
	JB(LabelRef("line"))
}

// weigher returns what replaces each lane of a vector by its count of set bits.
func weigher(nibbles Mem) func(VecVirtual) {
	weights := YMM()
	VBROADCASTI128(nibbles, weights)
	low, byteOnes, wordOnes := constant(0x0f0f0f0f), constant(0x01010101), constant(0x00010001)
	return func(v VecVirtual) {
		high := YMM()
		VPSRLW(U8(4), v, high)
		for _, half := range []VecVirtual{v, high} {
			VPAND(low, half, half)
			VPSHUFB(half, weights, half)
		}
		VPADDB(high, v, v)
		VPMADDUBSW(byteOnes, v, v)
		VPMADDWD(wordOnes, v, v)
	}
}

func constant(lane U32) VecVirtual {
	r := GP32()
	MOVL(lane, r)
	return broadcast(r)
}

func broadcast(r Register) VecVirtual {
	v := YMM()
	VMOVD(r, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

// Command trellis writes the kernel behind Trellis.Advance.
package main

//go:generate go run . -out ../../trellis_amd64.s -stubs ../../trellis_stubs_amd64.go -pkg simd

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	maxMove     = 3
	block       = 8
	greaterThan = 0x1e // the predicate of VCMPPS
)

func load(name string) Register { return Load(Param(name), GP64()) }

func main() {
	ConstraintExpr("!purego")
	TEXT("advanceAVX2", NOSPLIT,
		"func(scores *float32, tags *int32, fits *float32, cells int, costs, weights *float32, wait float32)")
	Pragma("noescape")
	Doc("advanceAVX2 is advanceGo. It goes from the last cells to the first, so that it can work in place.")
	scores, tags, fits, j := load("scores"), load("tags"), load("fits"), load("cells")
	back := func(base Register, k int) Mem { return Mem{Base: base, Index: j, Scale: 4, Disp: -4 * k} }

	wait := YMM()
	VBROADCASTSS(Load(Param("wait"), XMM()), wait)
	costsAt, weightsAt := Mem{Base: load("costs")}, Mem{Base: load("weights")}
	var costs, weights [maxMove + 1]VecVirtual
	for k := range costs {
		costs[k], weights[k] = YMM(), YMM()
		VBROADCASTSS(costsAt.Offset(4*k), costs[k])
		VBROADCASTSS(weightsAt.Offset(4*k), weights[k])
	}

	Label("loop")
	SUBQ(U8(block), j)
	best, tag, sum := YMM(), YMM(), YMM()
	VMOVUPS(back(fits, 0), sum)
	VMULPS(weights[0], sum, best)
	VSUBPS(costs[0], best, best)
	VMAXPS(wait, best, best)
	VADDPS(back(scores, 0), best, best)
	VMOVUPS(back(tags, 0), tag)
	for k := 1; k <= maxMove; k++ {
		if k > 1 {
			VADDPS(back(fits, k-1), sum, sum)
		}
		score, better := YMM(), YMM()
		VMULPS(weights[k], sum, score)
		VSUBPS(costs[k], score, score)
		VADDPS(back(scores, k), score, score)
		VCMPPS(U8(greaterThan), best, score, better)
		VMAXPS(score, best, best)
		VBLENDVPS(better, back(tags, k), tag, tag)
	}
	VMOVUPS(best, back(scores, 0))
	VMOVUPS(tag, back(tags, 0))
	CMPQ(j, U8(maxMove))
	JA(LabelRef("loop"))
	VZEROUPPER()
	RET()
	Generate()
}

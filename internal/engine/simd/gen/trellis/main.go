// Command trellis writes the kernels behind Trellis.Advance.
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

func main() {
	ConstraintExpr("!purego")
	advanceAVX2()
	advanceAVX512()
	Generate()
}

func advanceAVX2() {
	k := begin("advanceAVX2", YMM)
	Label("loop")
	k.advance(block)
	CMPQ(k.cell, U8(maxMove))
	JA(LabelRef("loop"))
	VZEROUPPER()
	RET()
}

func advanceAVX512() {
	k := begin("advanceAVX512", ZMM)
	k.masks = true
	JMP(LabelRef("test"))
	Label("loop")
	k.advance(2 * block)
	Label("test")
	CMPQ(k.cell, U8(maxMove+block))
	JA(LabelRef("loop"))
	JB(LabelRef("done"))
	k.advance(block)
	Label("done")
	VZEROUPPER()
	RET()
}

// kernel holds the registers that last through a call.
type kernel struct {
	scores, tags, fits Register
	cell               Register // The cells from this one on are done.
	wait               VecVirtual
	costs, weights     [maxMove + 1]VecVirtual
	masks              bool // whether it may use AVX-512's
}

func load(name string) Register { return Load(Param(name), GP64()) }

// begin starts a function, and broadcasts the prices of the moves into vectors.
func begin(name string, vector func() VecVirtual) kernel {
	TEXT(name, NOSPLIT,
		"func(scores *float32, tags *int32, fits *float32, cells int, costs, weights *float32, wait float32)")
	Pragma("noescape")
	Doc(name + " is advanceGo. It goes from the last cells to the first, so that it can work in place.")
	k := kernel{scores: load("scores"), tags: load("tags"), fits: load("fits"), cell: load("cells"), wait: vector()}
	VBROADCASTSS(Load(Param("wait"), XMM()), k.wait)
	costs := Mem{Base: load("costs")}
	weights := Mem{Base: load("weights")}
	for move := range k.costs {
		k.costs[move] = vector()
		k.weights[move] = vector()
		VBROADCASTSS(costs.Offset(4*move), k.costs[move])
		VBROADCASTSS(weights.Offset(4*move), k.weights[move])
	}
	return k
}

// advance emits the work for the next cells, which are one block or two.
func (k kernel) advance(cells int) {
	sized := VecVirtual.AsY
	if cells > block {
		sized = VecVirtual.AsZ
	}
	vector := func() Register { return sized(YMM()) }
	back := func(base Register, move int) Mem { return Mem{Base: base, Index: k.cell, Scale: 4, Disp: -4 * move} }

	SUBQ(U8(cells), k.cell)
	best, tag, sum := vector(), vector(), vector()
	VMOVUPS(back(k.fits, 0), sum)
	VMULPS(sized(k.weights[0]), sum, best)
	VSUBPS(sized(k.costs[0]), best, best)
	VMAXPS(sized(k.wait), best, best)
	VADDPS(back(k.scores, 0), best, best)
	VMOVUPS(back(k.tags, 0), tag)
	for move := 1; move <= maxMove; move++ {
		if move > 1 {
			VADDPS(back(k.fits, move-1), sum, sum)
		}
		score := vector()
		VMULPS(sized(k.weights[move]), sum, score)
		VSUBPS(sized(k.costs[move]), score, score)
		VADDPS(back(k.scores, move), score, score)
		if k.masks {
			better := K()
			VCMPPS(U8(greaterThan), best, score, better)
			VMOVUPS(back(k.tags, move), better, tag)
		} else {
			better := vector()
			VCMPPS(U8(greaterThan), best, score, better)
			VBLENDVPS(better, back(k.tags, move), tag, tag)
		}
		VMAXPS(score, best, best)
	}
	VMOVUPS(best, back(k.scores, 0))
	VMOVUPS(tag, back(k.tags, 0))
}

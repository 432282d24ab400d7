// Command panel writes the kernel that scores quantised codes.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../panel_amd64.s -stubs ../../panel_stubs_amd64.go -pkg simd

const (
	panelCodes = 64
	panelTerms = 4
	rowBytes   = 4 * panelCodes // a quad of levels, or a term, of every code
	lookAhead  = 2048           // bytes; a prefetch crosses pages, the hardware's does not
	atLeast    = U8(0x1d)       // VCMPPS's GE_OQ
)

func main() {
	ConstraintExpr("!purego")
	unit{"AVX2", 8, YMM, false}.scorePanels()
	unit{"AVX512", 16, ZMM, true}.scorePanels()
	Generate()
}

type unit struct {
	name   string
	lanes  int
	vector func() VecVirtual
	evex   bool
}

func (u unit) scorePanels() {
	TEXT("scorePanels"+u.name, NOSPLIT,
		"func(scores *float32, reached []uint64, levels *uint8, terms *float32, weights []int8, start int32, factors *[4]float32, floor float32)")
	Pragma("noescape")
	Doc("scorePanels" + u.name + " is scorePanelsGo for one or more panels.")
	scores, reached := pointer(Load(Param("scores"), GP64())), pointer(Load(Param("reached").Base(), GP64()))
	levels, terms := pointer(Load(Param("levels"), GP64())), pointer(Load(Param("terms"), GP64()))
	factors, panels := pointer(Load(Param("factors"), GP64())), Load(Param("reached").Len(), GP64())
	floor := u.broadcast(Load(Param("floor"), XMM()))

	Label("panel")
	for i, dot := range u.dots(levels) {
		at := 4 * u.lanes * i
		VCVTDQ2PS(dot, dot)
		VMULPS(terms.Offset(at), dot, dot)
		VMULPS(u.broadcast(factors), dot, dot)
		for j := 1; j < panelTerms; j++ {
			VFMADD231PS(terms.Offset(j*rowBytes+at), u.broadcast(factors.Offset(4*j)), dot)
		}
		VMOVUPS(dot, scores.Offset(at))
		u.compare(dot, floor, reached.Offset(u.lanes/8*i))
	}
	ADDQ(U32(rowBytes), scores.Base)
	ADDQ(U32(panelTerms*rowBytes), terms.Base)
	ADDQ(U8(8), reached.Base)
	DECQ(panels)
	JNZ(LabelRef("panel"))
	VZEROUPPER()
	RET()
}

// dots sums one panel's weighted levels, and moves levels on to the next.
func (u unit) dots(levels Mem) []VecVirtual {
	start := XMM()
	VMOVD(Load(Param("start"), GP32()), start)
	dots := make([]VecVirtual, panelCodes/u.lanes)
	for i := range dots {
		dots[i] = u.broadcast(start)
	}
	weights, left := pointer(Load(Param("weights").Base(), GP64())), Load(Param("weights").Len(), GP64())
	multiplyAdd := u.multiplier()

	Label("quad")
	quad := u.broadcast(weights)
	for line := 0; line < rowBytes; line += 64 {
		PREFETCHT0(levels.Offset(lookAhead + line))
	}
	for i, dot := range dots {
		v := u.vector()
		VMOVUPS(levels.Offset(4*u.lanes*i), v)
		multiplyAdd(quad, v, dot)
	}
	ADDQ(U32(rowBytes), levels.Base)
	ADDQ(U8(4), weights.Base)
	SUBQ(U8(4), left)
	JNZ(LabelRef("quad"))
	return dots
}

// multiplier returns what adds four products of bytes to each lane of dot.
func (u unit) multiplier() func(signed, unsigned, dot VecVirtual) {
	if u.evex {
		return func(signed, unsigned, dot VecVirtual) { VPDPBUSD(signed, unsigned, dot) }
	}
	ones := u.vector()
	VPCMPEQW(ones, ones, ones)
	VPSRLW(U8(15), ones, ones)
	return func(signed, unsigned, dot VecVirtual) {
		VPMADDUBSW(signed, unsigned, unsigned)
		VPMADDWD(ones, unsigned, unsigned)
		VPADDD(unsigned, dot, dot)
	}
}

// compare stores a bit for each lane of score: whether it reaches floor.
func (u unit) compare(score, floor VecVirtual, dst Mem) {
	if u.evex {
		lanes := K()
		VCMPPS(atLeast, floor, score, lanes)
		KMOVW(lanes, dst)
		return
	}
	lanes := GP32()
	VCMPPS(atLeast, floor, score, score)
	VMOVMSKPS(score, lanes)
	MOVB(lanes.As8(), dst)
}

func (u unit) broadcast(src Op) VecVirtual {
	v := u.vector()
	VBROADCASTSS(src, v)
	return v
}

func pointer(r Register) Mem { return Mem{Base: r} }

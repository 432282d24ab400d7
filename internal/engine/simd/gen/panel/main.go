// Command panel writes the kernel that scores quantised codes.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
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
	avx2, avx512 := unit{"AVX2", 8, YMM, false}, unit{"AVX512", 16, ZMM, true}
	avx2.scorePanels("scorePanels", 1)
	avx512.scorePanels("scorePanels", 1)
	avx512.scorePanels("scorePanelsTwice", 2) // AVX2 has too few registers
	Generate()
}

type unit struct {
	name   string
	lanes  int
	vector func() VecVirtual
	evex   bool
}

// The fields that the kernels take for each probe.
const probeType = "struct{scores *float32; reached *uint64; weights *int8; factors *[4]float32; start int32; floor float32}"

func field(probe int, name string) gotypes.Component { return Param("probes").Index(probe).Field(name) }

func (u unit) scorePanels(name string, probes int) {
	TEXT(name+u.name, NOSPLIT, fmt.Sprintf("func(levels *uint8, terms *float32, panels, quads int, probes [%d]%s)", probes, probeType))
	Pragma("noescape")
	Doc(name + u.name + " is scorePanelsGo for each probe, over one or more panels.")
	levels, terms := pointer(Load(Param("levels"), GP64())), pointer(Load(Param("terms"), GP64()))
	panel := GP64()
	XORQ(panel, panel)

	Label("panel")
	for probe, dots := range u.dots(levels, probes) {
		u.store(dots, terms, probe, panel)
	}
	ADDQ(U32(panelTerms*rowBytes), terms.Base)
	INCQ(panel)
	CMPQ(panel, Load(Param("panels"), GP64()))
	JB(LabelRef("panel"))
	VZEROUPPER()
	RET()
}

// dots sums one panel's levels with each probe's weights, and moves levels on to the next.
func (u unit) dots(levels Mem, probes int) [][]VecVirtual {
	dots, weights := make([][]VecVirtual, probes), make([]Mem, probes)
	for probe := range dots {
		start := XMM()
		VMOVD(Load(field(probe, "start"), GP32()), start)
		for range panelCodes / u.lanes {
			dots[probe] = append(dots[probe], u.broadcast(start))
		}
		weights[probe] = pointer(Load(field(probe, "weights"), GP64()))
	}
	left, multiplyAdd := Load(Param("quads"), GP64()), u.multiplier()

	Label("quad")
	quads := make([]VecVirtual, probes)
	for probe := range quads {
		quads[probe] = u.broadcast(weights[probe])
		ADDQ(U8(4), weights[probe].Base)
	}
	for line := 0; line < rowBytes; line += 64 {
		PREFETCHT0(levels.Offset(lookAhead + line))
	}
	for i := range dots[0] {
		v := u.vector()
		VMOVUPS(levels.Offset(4*u.lanes*i), v)
		for probe, quad := range quads {
			multiplyAdd(quad, v, dots[probe][i])
		}
	}
	ADDQ(U32(rowBytes), levels.Base)
	DECQ(left)
	JNZ(LabelRef("quad"))
	return dots
}

// store turns a probe's dots for one panel into its scores.
func (u unit) store(dots []VecVirtual, terms Mem, probe int, panel Register) {
	factors, row, floorBits := pointer(Load(field(probe, "factors"), GP64())), GP64(), address(field(probe, "floor"))
	IMUL3Q(U32(rowBytes), panel, row)
	scores := Mem{Base: Load(field(probe, "scores"), GP64()), Index: row, Scale: 1}
	reached := Mem{Base: Load(field(probe, "reached"), GP64()), Index: panel, Scale: 8}
	floor := u.broadcast(floorBits)
	for i, dot := range dots {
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
}

// address returns where an argument lies. Load would fetch a float with an SSE
// instruction, which some processors are slow to mix with AVX.
func address(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// multiplier returns what adds four products of bytes to each lane of dot. In
// AVX2 that overwrites the unsigned bytes.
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

// Command panel writes the kernels that score a panel of quantised codes for a tile of probes.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/engram/engram/internal/engine/simd/gen/multiply"
)

//go:generate go run . -out ../../panel_amd64.s -stubs ../../panel_stubs_amd64.go -pkg simd

const (
	panelCodes = 64
	panelTerms = 4
	rowBytes   = 4 * panelCodes // a quad of levels, or a term, of every code
	lineBytes  = 64
	atLeast    = U8(0x1d) // VCMPPS's GE_OQ

	// The layout of simd.Scoring.
	scoringBytes  = 64
	floorOffset   = 8
	scoresOffset  = 16
	reachedOffset = 40

	// The layout of simd.PanelProbe.
	startOffset   = 24
	factorsOffset = 28
)

func main() {
	ConstraintExpr("!purego")
	write(multiply.AVX2, 8, 4, 2, 2)
	write(multiply.AVXVNNI, 8, 4, 2, 2, 2, 2)
	write(multiply.AVX512, 4, 4, 4, 4, 4, 4)
	multiply.GenerateVEX()
}

// write emits a kernel for one probe, for two and so on, each with so many columns.
func write(u multiply.Unit, columns ...int) {
	for i, c := range columns {
		kernel{u, i + 1, c}.scorePanel()
	}
}

// kernel goes through a panel in strips, as wide as leaves every sum in a register.
type kernel struct {
	multiply.Unit
	probes  int
	columns int // vectors in a strip
}

func (k kernel) stripBytes() int { return k.columns * k.Bytes }

func load(name string) Register { return Load(Param(name), GP64()) }

// follow returns what the pointer at m points to.
func follow(m Mem) Mem {
	r := GP64()
	MOVQ(m, r)
	return Mem{Base: r}
}

func (k kernel) scorePanel() {
	name := fmt.Sprintf("scorePanel%sx%d", k.Name, k.probes)
	TEXT(name, NOSPLIT, "func(levels *uint8, terms *float32, quads, panel int, tile *byte, ahead, pace int)")
	Pragma("noescape")
	Doc(fmt.Sprintf("%s is a panelKernel for a tile of %d.", name, k.probes))
	tile := Mem{Base: load("tile")}
	strip := GP64()
	ahead := load("ahead")
	ADDQ(load("levels"), ahead)
	XORQ(strip, strip)

	Label("strip")
	for probe, dots := range k.dots(tile, strip, ahead) {
		k.finish(dots, tile.Offset(probe*scoringBytes), strip, probe)
	}
	ADDQ(U32(k.stripBytes()), strip)
	CMPQ(strip, U32(rowBytes))
	JB(LabelRef("strip"))
	VZEROUPPER()
	RET()
}

// dots sums a strip's levels with each probe's weights.
func (k kernel) dots(tile Mem, strip, ahead Register) [][]VecVirtual {
	dots := make([][]VecVirtual, k.probes)
	weights := make([]Mem, k.probes)
	quad := GP64()
	for i := range dots {
		probe := follow(tile.Offset(i * scoringBytes))
		for range k.columns {
			dots[i] = append(dots[i], k.broadcast(probe.Offset(startOffset)))
		}
		weights[i] = follow(probe).Idx(quad, 4)
	}
	terms := Mem{Base: load("terms")}.Idx(strip, 1)
	for term := range panelTerms {
		k.prefetch(terms.Offset((panelTerms + term) * rowBytes))
	}
	levels, quads, pace := load("levels"), load("quads"), load("pace")
	ADDQ(strip, levels)
	if k.stripBytes() < rowBytes { // the pace is for a whole row
		IMUL3Q(U32(k.stripBytes()), pace, pace)
		SHRQ(U8(8), pace)
	}
	XORQ(quad, quad)
	multiplyAdd := k.Adder()

	Label("quad")
	k.prefetch(Mem{Base: ahead})
	k.multiply(dots, Mem{Base: levels}, weights, multiplyAdd)
	ADDQ(U32(rowBytes), levels)
	ADDQ(pace, ahead)
	INCQ(quad)
	CMPQ(quad, quads)
	JB(LabelRef("quad"))
	return dots
}

// multiply adds a quad's products. It loads each operand once, and as late as
// it can, and goes along the tile's longer side so as to hold the fewest.
func (k kernel) multiply(dots [][]VecVirtual, levels Mem, weights []Mem, multiplyAdd func(_, _, _ VecVirtual)) {
	signed, unsigned := make([]VecVirtual, k.probes), make([]VecVirtual, k.columns)
	for i := range k.probes * k.columns {
		probe := i / k.columns
		column := i % k.columns
		if k.probes < k.columns {
			probe = i % k.probes
			column = i / k.probes
		}
		if signed[probe] == nil {
			signed[probe] = k.broadcast(weights[probe])
		}
		if unsigned[column] == nil {
			unsigned[column] = k.Vector()
			VMOVUPS(levels.Offset(column*k.Bytes), unsigned[column])
		}
		multiplyAdd(signed[probe], unsigned[column], dots[probe][column])
	}
}

// prefetch asks for a strip's width of memory. It crosses pages, which the hardware's does not.
func (k kernel) prefetch(m Mem) {
	for line := 0; line < k.stripBytes(); line += lineBytes {
		PREFETCHT0(m.Offset(line))
	}
}

// finish turns a probe's dots for a strip into its scores, and stores the vectors in which one reaches the floor.
func (k kernel) finish(dots []VecVirtual, scoring Mem, strip Register, probe int) {
	terms := Mem{Base: load("terms")}.Idx(strip, 1)
	factors := follow(scoring).Offset(factorsOffset)
	for term := range panelTerms {
		factor := k.broadcast(factors.Offset(4 * term))
		for column, dot := range dots {
			at := terms.Offset(term*rowBytes + column*k.Bytes)
			if term > 0 {
				VFMADD231PS(at, factor, dot)
				continue
			}
			VCVTDQ2PS(dot, dot)
			VMULPS(at, dot, dot)
			VMULPS(factor, dot, dot)
		}
	}

	scoreByte, reachedByte := GP64(), GP64()
	IMUL3Q(U32(rowBytes), load("panel"), scoreByte)
	ADDQ(strip, scoreByte)
	MOVQ(scoreByte, reachedByte)
	SHRQ(U8(5), reachedByte)
	scores := follow(scoring.Offset(scoresOffset)).Idx(scoreByte, 1)
	reached := follow(scoring.Offset(reachedOffset)).Idx(reachedByte, 1)
	floor := k.broadcast(scoring.Offset(floorOffset))
	for column, score := range dots {
		skip := fmt.Sprintf("skip%d_%d", probe, column)
		k.compare(score, floor, reached.Offset(column*k.Bytes/32))
		JZ(LabelRef(skip))
		VMOVUPS(score, scores.Offset(column*k.Bytes))
		Label(skip)
	}
}

// compare stores a bit for each lane of score, whether it reaches floor, and tests them for zero.
func (k kernel) compare(score, floor VecVirtual, dst Mem) {
	if k.Bytes == 64 {
		lanes := K()
		VCMPPS(atLeast, floor, score, lanes)
		KMOVW(lanes, dst)
		KORTESTW(lanes, lanes)
		return
	}
	reaches := YMM()
	lanes := GP32()
	VCMPPS(atLeast, floor, score, reaches)
	VMOVMSKPS(reaches, lanes)
	MOVB(lanes.As8(), dst)
	TESTL(lanes, lanes)
}

func (k kernel) broadcast(src Mem) VecVirtual {
	v := k.Vector()
	VBROADCASTSS(src, v)
	return v
}

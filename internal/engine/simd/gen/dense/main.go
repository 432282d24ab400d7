// Command dense writes the kernels behind Dense, Quantise and MulAdd.
package main

//go:generate go run . -out ../../dense_amd64.s -stubs ../../dense_stubs_amd64.go -pkg simd

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/engram/engram/internal/engine/simd/gen/multiply"
)

const (
	tileInputs  = 4
	tileOutputs = 64
	rowBytes    = 4 * tileOutputs // of a quad's weights, and of each row of terms

	// The layout of simd.Quantised.
	quantisedBytes = 32
	lowOffset      = 24
	stepOffset     = 28
)

// family is a way to multiply, and the vectors of outputs whose sums for every input fit in its registers.
type family struct {
	multiply.Unit
	columns int
}

func main() {
	ConstraintExpr("!purego")
	family{multiply.AVX2, 2}.dense()
	family{multiply.AVXVNNI, 2}.dense()
	family{multiply.AVX512, 4}.dense()
	extremes()
	toLevels()
	mulAdd()
	multiply.GenerateVEX()
}

func load(name string) Register { return Load(Param(name), GP64()) }

func (f family) dense() {
	TEXT("dense"+f.Name, NOSPLIT, "func(dst *float32, stride int, src *byte, panel *int8, quads int, terms *float32)")
	Pragma("noescape")
	Doc("dense" + f.Name + " is denseTileGo.")
	src := Mem{Base: load("src")}
	var levels [tileInputs]Register
	for r := range levels {
		levels[r] = GP64()
		MOVQ(src.Offset(r*quantisedBytes), levels[r])
	}
	for first := 0; first < rowBytes; first += f.columns * f.Bytes {
		f.finish(f.accumulate(levels, first), src, first)
	}
	VZEROUPPER()
	RET()
}

// accumulate emits the integer products for the outputs whose weights start at a byte of each row.
func (f family) accumulate(levels [tileInputs]Register, first int) (sums [tileInputs][]VecVirtual) {
	for r := range sums {
		for range f.columns {
			sum := f.Vector()
			VXORPS(sum, sum, sum)
			sums[r] = append(sums[r], sum)
		}
	}
	multiplyAdd := f.Adder()

	panel := load("panel")
	quads := load("quads")
	quad := GP64()
	XORQ(quad, quad)
	loop := fmt.Sprint("quad", first)
	Label(loop)
	weights := make([]VecVirtual, f.columns)
	for c := range weights {
		weights[c] = f.Vector()
		VMOVUPS(Mem{Base: panel, Disp: first + c*f.Bytes}, weights[c])
	}
	for r := range sums {
		inputs := f.Vector()
		VPBROADCASTD(Mem{Base: levels[r], Index: quad, Scale: 4}, inputs)
		for c, sum := range sums[r] {
			multiplyAdd(weights[c], inputs, sum)
		}
	}
	ADDQ(U32(rowBytes), panel)
	INCQ(quad)
	CMPQ(quad, quads)
	JB(LabelRef(loop))
	return sums
}

// finish emits the scaling of the sums, and their addition to dst.
func (f family) finish(sums [tileInputs][]VecVirtual, src Mem, first int) {
	dst := load("dst")
	stride := load("stride")
	terms := Mem{Base: load("terms")}
	for r := range sums {
		low, step := f.Vector(), f.Vector()
		VBROADCASTSS(src.Offset(r*quantisedBytes+lowOffset), low)
		VBROADCASTSS(src.Offset(r*quantisedBytes+stepOffset), step)
		for c, sum := range sums[r] {
			at := first + c*f.Bytes
			total := f.Vector()
			VMOVUPS(Mem{Base: dst, Disp: at}, total)
			VADDPS(terms.Offset(2*rowBytes+at), total, total)
			VFMADD231PS(terms.Offset(rowBytes+at), low, total)
			VCVTDQ2PS(sum, sum)
			VMULPS(step, sum, sum)
			VFMADD231PS(terms.Offset(at), sum, total)
			VMOVUPS(total, Mem{Base: dst, Disp: at})
		}
		LEAQ(Mem{Base: dst, Index: stride, Scale: 4}, dst)
	}
}

// eachSixteen emits a loop over n floats, sixteen at a time.
func eachSixteen(body func(i Register)) {
	n := load("n")
	i := GP64()
	XORQ(i, i)
	Label("loop")
	body(i)
	ADDQ(U8(16), i)
	CMPQ(i, n)
	JB(LabelRef("loop"))
}

func floats(base, i Register, half int) Mem {
	return Mem{Base: base, Index: i, Scale: 4, Disp: 32 * half}
}

func broadcast(name string) VecVirtual {
	v := YMM()
	VBROADCASTSS(Load(Param(name), XMM()), v)
	return v
}

func extremes() {
	TEXT("extremesAVX2", NOSPLIT, "func(src *float32, n int) (low, high float32)")
	Pragma("noescape")
	Doc("extremesAVX2 is extremesGo.")
	src := load("src")
	low := YMM()
	high := YMM()
	VMOVUPS(Mem{Base: src}, low)
	VMOVUPS(low, high)
	eachSixteen(func(i Register) {
		x, lesser := YMM(), YMM()
		VMOVUPS(floats(src, i, 0), x)
		VMINPS(floats(src, i, 1), x, lesser)
		VMAXPS(floats(src, i, 1), x, x)
		VMINPS(lesser, low, low)
		VMAXPS(x, high, high)
	})
	reduce := func(v VecVirtual, pick func(...Op), result string) {
		other := XMM()
		VEXTRACTF128(U8(1), v, other)
		pick(other, v.AsX(), v.AsX())
		VMOVHLPS(v.AsX(), v.AsX(), other)
		pick(other, v.AsX(), v.AsX())
		VMOVSHDUP(v.AsX(), other)
		pick(other, v.AsX(), v.AsX())
		Store(v.AsX(), Return(result))
	}
	reduce(low, VMINPS, "low")
	reduce(high, VMAXPS, "high")
	VZEROUPPER()
	RET()
}

func toLevels() {
	TEXT("toLevelsAVX2", NOSPLIT, "func(dst *uint8, src *float32, n int, low, scale, half float32)")
	Pragma("noescape")
	Doc("toLevelsAVX2 is toLevelsGo. Its packing saturates, which raises what is below low.")
	dst, src := load("dst"), load("src")
	low, scale, half := broadcast("low"), broadcast("scale"), broadcast("half")
	eachSixteen(func(i Register) {
		x := [2]VecVirtual{YMM(), YMM()}
		for h, v := range x {
			VMOVUPS(floats(src, i, h), v)
			VSUBPS(low, v, v)
			VMULPS(scale, v, v)
			VADDPS(half, v, v)
			VCVTTPS2DQ(v, v)
		}
		VPACKSSDW(x[1], x[0], x[0])
		VPERMQ(U8(0b11_01_10_00), x[0], x[0])
		VEXTRACTI128(U8(1), x[0], x[1].AsX())
		VPACKUSWB(x[1].AsX(), x[0].AsX(), x[0].AsX())
		VMOVDQU(x[0].AsX(), Mem{Base: dst, Index: i, Scale: 1})
	})
	VZEROUPPER()
	RET()
}

func mulAdd() {
	TEXT("mulAddAVX2", NOSPLIT, "func(dst, a, b *float32, n int)")
	Pragma("noescape")
	Doc("mulAddAVX2 is mulAddGo.")
	dst, a, b := load("dst"), load("a"), load("b")
	eachSixteen(func(i Register) {
		for h := range 2 {
			sum, x := YMM(), YMM()
			VMOVUPS(floats(dst, i, h), sum)
			VMOVUPS(floats(a, i, h), x)
			VFMADD231PS(floats(b, i, h), x, sum)
			VMOVUPS(sum, floats(dst, i, h))
		}
	})
	VZEROUPPER()
	RET()
}

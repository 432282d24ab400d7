// Command dot writes the float32 dot product.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../dot_amd64.s -stubs ../../dot_stubs_amd64.go -pkg simd

// block is the floats of one turn of the loop: enough independent sums to hide
// the latency of a fused multiply-add.
const block = 64

func main() {
	ConstraintExpr("!purego")
	dot("dotAVX2", 8, YMM)
	dot("dotAVX512", 16, ZMM)
	Generate()
}

func dot(name string, lanes int, vector func() VecVirtual) {
	TEXT(name, NOSPLIT, "func(a, b *float32, blocks int) float32")
	Pragma("noescape")
	Doc(name + " is dotGo over one or more blocks of 64 floats.")
	a, b := Mem{Base: Load(Param("a"), GP64())}, Mem{Base: Load(Param("b"), GP64())}
	blocks := Load(Param("blocks"), GP64())

	sums := make([]VecVirtual, block/lanes)
	for i := range sums {
		sums[i] = vector()
		VXORPS(sums[i], sums[i], sums[i])
	}
	Label("loop")
	for i, sum := range sums {
		x := vector()
		VMOVUPS(a.Offset(4*lanes*i), x)
		VFMADD231PS(b.Offset(4*lanes*i), x, sum)
	}
	ADDQ(U32(4*block), a.Base)
	ADDQ(U32(4*block), b.Base)
	DECQ(blocks)
	JNZ(LabelRef("loop"))

	for half := len(sums) / 2; half > 0; half /= 2 {
		for i := range half {
			VADDPS(sums[i+half], sums[i], sums[i])
		}
	}
	sum := sums[0]
	upper := vector()
	if lanes == 16 {
		VEXTRACTF64X4(U8(1), sum, upper.AsY())
		VADDPS(upper.AsY(), sum.AsY(), sum.AsY())
	}
	VEXTRACTF128(U8(1), sum.AsY(), upper.AsX())
	VADDPS(upper.AsX(), sum.AsX(), sum.AsX())
	VMOVHLPS(sum.AsX(), sum.AsX(), upper.AsX())
	VADDPS(upper.AsX(), sum.AsX(), sum.AsX())
	VMOVSHDUP(sum.AsX(), upper.AsX())
	VADDSS(upper.AsX(), sum.AsX(), sum.AsX())
	Store(sum.AsX(), ReturnIndex(0))
	VZEROUPPER()
	RET()
}

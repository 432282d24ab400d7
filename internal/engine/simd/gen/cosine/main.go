// Command cosine writes the kernel that sums what a cosine needs of a row of float32, in float64.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../cosine_amd64.s -stubs ../../cosine_stubs_amd64.go -pkg simd

// block is the values of one turn of the loop.
const block = 32

func main() {
	ConstraintExpr("!purego")
	cosineSums("cosineSumsAVX2", 4, YMM)
	cosineSums("cosineSumsAVX512", 8, ZMM)
	Generate()
}

func cosineSums(name string, lanes int, vector func() VecVirtual) {
	TEXT(name, NOSPLIT, "func(row *float32, probe *float64, ahead *float32, blocks int) (dot, squares float64)")
	Pragma("noescape")
	Doc(name + " is cosineSumsGo over one or more blocks. It prefetches as many from ahead.")
	row, probe := Mem{Base: Load(Param("row"), GP64())}, Mem{Base: Load(Param("probe"), GP64())}
	ahead := Mem{Base: Load(Param("ahead"), GP64())}
	blocks := Load(Param("blocks"), GP64())

	// Four sums of each kind hide the latency of a fused multiply-add.
	var dots, squares [4]VecVirtual
	for i := range dots {
		dots[i], squares[i] = vector(), vector()
		VXORPD(dots[i], dots[i], dots[i])
		VXORPD(squares[i], squares[i], squares[i])
	}
	Label("loop")
	PREFETCHT0(ahead)
	PREFETCHT0(ahead.Offset(64))
	for i := range block / lanes {
		value := vector()
		VCVTPS2PD(row.Offset(4*lanes*i), value)
		VFMADD231PD(probe.Offset(8*lanes*i), value, dots[i%len(dots)])
		VFMADD231PD(value, value, squares[i%len(squares)])
	}
	ADDQ(U32(4*block), row.Base)
	ADDQ(U32(4*block), ahead.Base)
	ADDQ(U32(8*block), probe.Base)
	DECQ(blocks)
	JNZ(LabelRef("loop"))

	Store(total(dots, lanes), Return("dot"))
	Store(total(squares, lanes), Return("squares"))
	VZEROUPPER()
	RET()
}

// total adds up the lanes of four vectors.
func total(sums [4]VecVirtual, lanes int) Register {
	VADDPD(sums[1], sums[0], sums[0])
	VADDPD(sums[3], sums[2], sums[2])
	VADDPD(sums[2], sums[0], sums[0])
	sum, upper := sums[0], sums[1]
	if lanes == 8 {
		VEXTRACTF64X4(U8(1), sum, upper.AsY())
		VADDPD(upper.AsY(), sum.AsY(), sum.AsY())
	}
	VEXTRACTF128(U8(1), sum.AsY(), upper.AsX())
	VADDPD(upper.AsX(), sum.AsX(), sum.AsX())
	VHADDPD(sum.AsX(), sum.AsX(), sum.AsX())
	return sum.AsX()
}

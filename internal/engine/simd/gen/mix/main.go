// Command mix writes the kernels behind Mix.
package main

//go:generate go run . -out ../../mix_amd64.s -stubs ../../mix_stubs_amd64.go -pkg simd

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes     = 16 // floats in a group
	maxGroups = 6  // twelve of AVX2's sixteen registers
	tapBytes  = 12
)

// family is a width of vector register.
type family struct {
	name   string
	bytes  int
	vector func() reg.VecVirtual
}

func main() {
	build.ConstraintExpr("!purego")
	for _, f := range []family{{"AVX2", 32, build.YMM}, {"AVX512", 64, build.ZMM}} {
		f.mix()
	}
	build.Generate()
}

func load(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func (f family) mix() {
	build.TEXT("mix"+f.name, build.NOSPLIT,
		"func(dst *float32, dstStride int, src *float32, srcStride, limit int, "+
			"taps *int32, ends *int32, rows, groups int) bool")
	build.Pragma("noescape")
	dst, dstStride, src, srcStride := load("dst"), load("dstStride"), load("src"), load("srcStride")
	limit, taps, ends, rows, groups := load("limit"), load("taps"), load("ends"), load("rows"), load("groups")
	tap, end, offset, shift := build.GP64(), build.GP64(), build.GP64(), build.GP64()
	build.MOVQ(taps, tap)
	for g := 2; g <= maxGroups; g++ {
		build.CMPQ(groups, operand.Imm(uint64(g)))
		build.JEQ(operand.LabelRef(fmt.Sprint("row", g)))
	}
	for g := 1; g <= maxGroups; g++ {
		row, next, store := fmt.Sprint("row", g), fmt.Sprint("tap", g), fmt.Sprint("store", g)
		sums := make([]reg.VecVirtual, g*lanes*4/f.bytes)
		build.Label(row)
		for i := range sums {
			sums[i] = f.vector()
			build.VXORPS(sums[i], sums[i], sums[i])
		}
		build.MOVLQSX(operand.Mem{Base: ends}, end)
		build.IMUL3Q(operand.Imm(tapBytes), end, end)
		build.ADDQ(taps, end)
		build.CMPQ(tap, end)
		build.JAE(operand.LabelRef(store))

		build.Label(next)
		build.MOVLQSX(operand.Mem{Base: tap}, offset)
		build.MOVLQSX(operand.Mem{Base: tap, Disp: 4}, shift)
		build.IMULQ(srcStride, offset)
		build.ADDQ(shift, offset)
		build.CMPQ(offset, limit)
		build.JA(operand.LabelRef("outside"))
		build.LEAQ(operand.Mem{Base: src, Index: offset, Scale: 4}, offset)
		weight := f.vector()
		build.VBROADCASTSS(operand.Mem{Base: tap, Disp: 8}, weight)
		for i, sum := range sums {
			build.VFMADD231PS(operand.Mem{Base: offset, Disp: i * f.bytes}, weight, sum)
		}
		build.ADDQ(operand.Imm(tapBytes), tap)
		build.CMPQ(tap, end)
		build.JB(operand.LabelRef(next))

		build.Label(store)
		for i, sum := range sums {
			build.VMOVUPS(sum, operand.Mem{Base: dst, Disp: i * f.bytes})
		}
		build.LEAQ(operand.Mem{Base: dst, Index: dstStride, Scale: 4}, dst)
		build.ADDQ(operand.Imm(4), ends)
		build.DECQ(rows)
		build.JNZ(operand.LabelRef(row))
		finish(1)
	}
	build.Label("outside")
	finish(0)
}

func finish(result uint8) {
	r := build.GP8()
	build.MOVB(operand.U8(result), r)
	build.Store(r, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

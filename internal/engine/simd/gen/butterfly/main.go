// Command butterfly writes the kernel behind Butterflies.
package main

//go:generate go run . -out ../../butterfly_amd64.s -stubs ../../butterfly_stubs_amd64.go -pkg simd

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const partBytes = 256 * 4 // of the real or the imaginary parts of a Spectrum

func main() {
	build.ConstraintExpr("!purego")
	build.TEXT("butterfliesAVX2", build.NOSPLIT, "func(dst, src, twiddles *float32)")
	build.Pragma("noescape")
	load := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	dst := load("dst")
	src := load("src")
	twiddles := load("twiddles")
	i := build.GP64()
	at := func(base reg.Register, scale uint8, bytes int) operand.Mem {
		return operand.Mem{Base: base, Index: i, Scale: scale, Disp: bytes}
	}
	build.XORQ(i, i)
	build.Label("loop")
	var sums, differences [2]reg.VecVirtual
	for part := range sums {
		a := build.YMM()
		b := at(src, 1, part*partBytes+partBytes/2)
		sums[part], differences[part] = build.YMM(), build.YMM()
		build.VMOVUPS(at(src, 1, part*partBytes), a)
		build.VADDPS(b, a, sums[part])
		build.VSUBPS(b, a, differences[part])
	}
	cos := at(twiddles, 1, 0)
	sin := at(twiddles, 1, partBytes)
	turned := [2]reg.VecVirtual{build.YMM(), build.YMM()}
	build.VMULPS(cos, differences[0], turned[0])
	build.VFNMADD231PS(sin, differences[1], turned[0])
	build.VMULPS(cos, differences[1], turned[1])
	build.VFMADD231PS(sin, differences[0], turned[1])
	for part := range sums {
		low, high, out := build.YMM(), build.YMM(), build.YMM()
		build.VUNPCKLPS(turned[part], sums[part], low)
		build.VUNPCKHPS(turned[part], sums[part], high)
		for half, lanes := range []uint64{0x20, 0x31} {
			build.VPERM2F128(operand.Imm(lanes), high, low, out)
			build.VMOVUPS(out, at(dst, 2, part*partBytes+32*half))
		}
	}
	build.ADDQ(operand.Imm(32), i)
	build.CMPQ(i, operand.U32(partBytes/2))
	build.JB(operand.LabelRef("loop"))
	build.VZEROUPPER()
	build.RET()
	build.Generate()
}

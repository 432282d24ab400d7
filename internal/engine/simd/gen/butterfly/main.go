// Command butterfly writes the kernels behind Fold, Butterflies and Power.
package main

//go:generate go run . -out ../../butterfly_amd64.s -stubs ../../butterfly_stubs_amd64.go -pkg simd

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const partBytes = 256 * 4 // of the real or the imaginary parts of a Spectrum

func main() {
	ConstraintExpr("!purego")
	fold()
	butterflies()
	power()
	Generate()
}

func load(name string) Register { return Load(Param(name), GP64()) }

// eachVector emits a loop whose counter goes through so many bytes, and the function's end.
func eachVector(bytes int, body func(i Register)) {
	i := GP64()
	XORQ(i, i)
	Label("loop")
	body(i)
	ADDQ(Imm(32), i)
	CMPQ(i, U32(bytes))
	JB(LabelRef("loop"))
	VZEROUPPER()
	RET()
}

func at(base, i Register, bytes int) Mem { return Mem{Base: base, Index: i, Scale: 1, Disp: bytes} }

func fetch(source Mem) VecVirtual {
	v := YMM()
	VMOVUPS(source, v)
	return v
}

func product(a Op, b VecVirtual) VecVirtual {
	v := YMM()
	VMULPS(a, b, v)
	return v
}

func fold() {
	TEXT("foldAVX2", NOSPLIT, "func(dst, samples, window, twiddles *float32)")
	Pragma("noescape")
	Doc("foldAVX2 is foldGo. It fuses no product with a sum, so that the two round alike.")
	dst, samples, window, twiddles := load("dst"), load("samples"), load("window"), load("twiddles")
	eachVector(partBytes, func(i Register) {
		x := product(at(window, i, 0), fetch(at(samples, i, 0)))
		y := product(at(window, i, partBytes), fetch(at(samples, i, partBytes)))
		cos := fetch(at(twiddles, i, 0))
		sin := fetch(at(twiddles, i, partBytes))
		re, im := YMM(), YMM()
		VADDPS(product(y, sin), product(x, cos), re)
		VSUBPS(product(y, cos), product(x, sin), im)
		VMOVUPS(re, at(dst, i, 0))
		VMOVUPS(im, at(dst, i, partBytes))
	})
}

func butterflies() {
	TEXT("butterfliesAVX2", NOSPLIT, "func(dst, src, twiddles *float32)")
	Pragma("noescape")
	Doc("butterfliesAVX2 is butterfliesGo.")
	dst, src, twiddles := load("dst"), load("src"), load("twiddles")
	eachVector(partBytes/2, func(i Register) {
		var sums, differences [2]VecVirtual
		for part := range sums {
			a := fetch(at(src, i, part*partBytes))
			b := at(src, i, part*partBytes+partBytes/2)
			sums[part], differences[part] = YMM(), YMM()
			VADDPS(b, a, sums[part])
			VSUBPS(b, a, differences[part])
		}
		cos := at(twiddles, i, 0)
		sin := at(twiddles, i, partBytes)
		var turned [2]VecVirtual
		turned[0] = product(cos, differences[0])
		VFNMADD231PS(sin, differences[1], turned[0])
		turned[1] = product(cos, differences[1])
		VFMADD231PS(sin, differences[0], turned[1])
		for part := range sums {
			low, high, out := YMM(), YMM(), YMM()
			VUNPCKLPS(turned[part], sums[part], low)
			VUNPCKHPS(turned[part], sums[part], high)
			for half, lanes := range []uint64{0x20, 0x31} {
				VPERM2F128(Imm(lanes), high, low, out)
				VMOVUPS(out, Mem{Base: dst, Index: i, Scale: 2, Disp: part*partBytes + 32*half})
			}
		}
	})
}

func power() {
	TEXT("powerAVX2", NOSPLIT, "func(dst, src *float32)")
	Pragma("noescape")
	Doc("powerAVX2 is powerGo. It fuses no product with a sum, so that the two round alike.")
	dst, src := load("dst"), load("src")
	eachVector(partBytes, func(i Register) {
		re := fetch(at(src, i, 0))
		im := fetch(at(src, i, partBytes))
		sum := YMM()
		VADDPS(product(im, im), product(re, re), sum)
		VMOVUPS(sum, at(dst, i, 0))
	})
}

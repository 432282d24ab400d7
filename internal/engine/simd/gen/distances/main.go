// Command distances writes the kernel that counts where codes differ from one.
// Without AVX-512 there is no vector count of bits, and plain Go is as quick.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../distances_amd64.s -stubs ../../distances_stubs_amd64.go -pkg simd

const (
	lanes   = 8
	vectors = 4
	// xorAnd is the truth table of (a ^ b) & c.
	xorAnd = 0x28
)

func main() {
	ConstraintExpr("!purego")
	TEXT("distancesAVX512", NOSPLIT, "func(dst *int32, strips, code, mask *uint64, codes, words int)")
	Pragma("noescape")
	Doc("distancesAVX512 is distancesGo for one or more words and blocks of codes.")
	dst, strips := Load(Param("dst"), GP64()), Load(Param("strips"), GP64())
	code, mask := Load(Param("code"), GP64()), Load(Param("mask"), GP64())
	left, words := Load(Param("codes"), GP64()), Load(Param("words"), GP64())
	stride := GP64()
	LEAQ(Mem{Base: left, Index: left, Scale: 1}, stride)
	SHLQ(U8(2), stride)

	Label("block")
	var sums [vectors]VecVirtual
	for i := range sums {
		sums[i] = ZMM()
		VPXORQ(sums[i], sums[i], sums[i])
	}
	strip, w := GP64(), GP64()
	MOVQ(strips, strip)
	XORQ(w, w)

	Label("word")
	word, counted := ZMM(), ZMM()
	VPBROADCASTQ(Mem{Base: code, Index: w, Scale: 8}, word)
	VPBROADCASTQ(Mem{Base: mask, Index: w, Scale: 8}, counted)
	for i, sum := range sums {
		v := ZMM()
		VMOVDQU64(Mem{Base: strip, Disp: 8 * lanes * i}, v)
		VPTERNLOGQ(U8(xorAnd), counted, word, v)
		VPOPCNTQ(v, v)
		VPADDQ(v, sum, sum)
	}
	ADDQ(stride, strip)
	INCQ(w)
	CMPQ(w, words)
	JL(LabelRef("word"))

	for i, sum := range sums {
		VPMOVQD(sum, Mem{Base: dst, Disp: 4 * lanes * i})
	}
	ADDQ(U32(4*lanes*vectors), dst)
	ADDQ(U32(8*lanes*vectors), strips)
	SUBQ(U8(lanes*vectors), left)
	JG(LabelRef("block"))
	VZEROUPPER()
	RET()
	Generate()
}

// Command superpose writes the kernels that add up weighted binary codes.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

//go:generate go run . -out ../../superpose_amd64.s -stubs ../../superpose_stubs_amd64.go -pkg simd

func main() {
	ConstraintExpr("!purego")
	superpose("superposeAVX2", 4, YMM)
	superpose("superposeAVX512", 8, ZMM)
	voteAVX2()
	voteAVX512()
	Generate()
}

// sums is the number of independent sums that hide the latency of an addition.
const sums = 8

func superpose(name string, lanes int, vector func() VecVirtual) {
	TEXT(name, NOSPLIT, "func(dst *[64]float64, words *uint64, weights *float64, count int, signs *[256][8]float64)")
	Pragma("noescape")
	Doc(name + " is superposeGo over one or more words.")
	dst := Mem{Base: Load(Param("dst"), GP64())}
	signs := Load(Param("signs"), GP64())
	for first := 0; first < 64; first += sums * lanes {
		sum := zeroed(sums, vector)
		eachWord("from"+string(rune('A'+first/32)), 8, func(word, weight Mem) {
			w := vector()
			VBROADCASTSD(weight, w)
			for t := 0; t < sums*lanes; t += 8 {
				row := GP64()
				MOVBQZX(word.Offset(7-(first+t)/8), row)
				SHLQ(U8(6), row)
				for lane := 0; lane < 8; lane += lanes {
					VFMADD231PD(Mem{Base: signs, Index: row, Scale: 1, Disp: 8 * lane}, w, sum[(t+lane)/lanes])
				}
			}
		})
		for i := range sum {
			VMOVUPD(sum[i], dst.Offset(8*(first+i*lanes)))
		}
	}
	VZEROUPPER()
	RET()
}

func voteAVX512() {
	declareVote("voteAVX512")
	sum := zeroed(2, ZMM)
	eachWord("next", 2, func(word, weight Mem) {
		w := ZMM()
		VPBROADCASTW(weight, w)
		for i := range sum {
			voters := K()
			KMOVD(word.Offset(4*i), voters)
			VPADDW(w, sum[i], voters, sum[i])
		}
	})
	countVotes(ZMM, func(level VecVirtual, place func(bits GPVirtual, at int)) {
		for i := range sum {
			over := K()
			bits := GP64()
			VPCMPGTW(level, sum[i], over)
			KMOVD(over, bits.As32())
			place(bits, 32*i)
		}
	})
}

// voteAVX2 has no masks. Half a word is broadcast, so even lanes see its low 16
// bits and odd lanes its high ones. VPSIGNW passes the weight where a lane's own
// bit is set, but negates it for bit 15; the end undoes that.
func voteAVX2() {
	laneBits := GLOBL("voteLaneBits", RODATA|NOPTR)
	for bit := range 16 {
		DATA(4*bit, U32(0x10001<<bit))
	}
	declareVote("voteAVX2")
	sum := zeroed(4, YMM)
	own := []VecVirtual{YMM(), YMM()}
	for i := range own {
		VMOVDQU(laneBits.Offset(32*i), own[i])
	}
	eachWord("next", 2, func(word, weight Mem) {
		w, half := YMM(), YMM()
		VPBROADCASTW(weight, w)
		for i := range sum {
			if i%2 == 0 {
				VPBROADCASTD(word.Offset(2*i), half)
			}
			share := YMM()
			VPAND(own[i%2], half, share)
			VPSIGNW(share, w, share)
			VPADDW(share, sum[i], sum[i])
		}
	})
	VPSIGNW(own[1], sum[1], sum[1])
	VPSIGNW(own[1], sum[3], sum[3])
	countVotes(YMM, func(level VecVirtual, place func(bits GPVirtual, at int)) {
		for i := range sum {
			over := YMM()
			bytes := GP32()
			VPCMPGTW(level, sum[i], over)
			VPMOVMSKB(over, bytes)
			for odd := range 2 {
				bits := GP64()
				MOVL(U32(0x11111111<<(2*odd)), bits.As32())
				PEXTL(bits.As32(), bytes, bits.As32())
				place(bits, 32*(i/2)+16*odd+8*(i%2))
			}
		}
	})
}

func declareVote(name string) {
	TEXT(name, NOSPLIT, "func(words *uint64, weights *int16, count int, low, high int16) (overLow, overHigh uint64)")
	Pragma("noescape")
	Doc(name + " is voteGo over one or more words.")
}

// countVotes returns, for each level, the bits that compare puts in place.
func countVotes(vector func() VecVirtual, compare func(level VecVirtual, place func(bits GPVirtual, at int))) {
	for result, name := range []string{"low", "high"} {
		level := vector()
		all := GP64()
		VMOVD(Load(Param(name), GP32()), level.AsX())
		VPBROADCASTW(level.AsX(), level)
		XORQ(all, all)
		compare(level, func(bits GPVirtual, at int) {
			SHLQ(U8(at), bits)
			ORQ(bits, all)
		})
		Store(all, ReturnIndex(result))
	}
	VZEROUPPER()
	RET()
}

// eachWord loops over the parameters words and weights.
func eachWord(label string, weightBytes int, body func(word, weight Mem)) {
	word, weight := Mem{Base: Load(Param("words"), GP64())}, Mem{Base: Load(Param("weights"), GP64())}
	count := Load(Param("count"), GP64())
	Label(label)
	body(word, weight)
	ADDQ(U8(8), word.Base)
	ADDQ(U8(weightBytes), weight.Base)
	DECQ(count)
	JNZ(LabelRef(label))
}

func zeroed(count int, vector func() VecVirtual) []VecVirtual {
	vectors := make([]VecVirtual, count)
	for i := range vectors {
		vectors[i] = vector()
		VXORPS(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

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
	dst, signs := Mem{Base: Load(Param("dst"), GP64())}, Load(Param("signs"), GP64())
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
	sum := zeroed(4, ZMM)
	eachWord("next", 4, func(word, weight Mem) {
		w := ZMM()
		VPBROADCASTD(weight, w)
		for i := range sum {
			voters := K()
			KMOVW(word.Offset(2*i), voters)
			VPADDD(w, sum[i], voters, sum[i])
		}
	})
	countVotes(sum, ZMM, func(sum, level VecVirtual, mask Register) {
		over := K()
		VPCMPGTD(level, sum, over)
		KMOVW(over, mask)
	})
}

// voteAVX2 has no masks. VPSIGND passes the weight where a lane's own bit is
// set, but negates it for bit 31; the end undoes that.
func voteAVX2() {
	laneBits := GLOBL("voteLaneBits", RODATA|NOPTR)
	for bit := range 32 {
		DATA(4*bit, U32(1<<bit))
	}
	declareVote("voteAVX2")
	sum, own := zeroed(8, YMM), make([]VecVirtual, 4)
	for i := range own {
		own[i] = YMM()
		VMOVDQU(laneBits.Offset(32*i), own[i])
	}
	eachWord("next", 4, func(word, weight Mem) {
		w, half := YMM(), YMM()
		VPBROADCASTD(weight, w)
		for i := range sum {
			if i%4 == 0 {
				VPBROADCASTD(word.Offset(i), half)
			}
			share := YMM()
			VPAND(own[i%4], half, share)
			VPSIGND(share, w, share)
			VPADDD(share, sum[i], sum[i])
		}
	})
	VPSIGND(own[3], sum[3], sum[3])
	VPSIGND(own[3], sum[7], sum[7])
	countVotes(sum, YMM, func(sum, level VecVirtual, mask Register) {
		over := YMM()
		VPCMPGTD(level, sum, over)
		VMOVMSKPS(over, mask)
	})
}

func declareVote(name string) {
	TEXT(name, NOSPLIT, "func(words *uint64, weights *int32, count int, low, high int32) (overLow, overHigh uint64)")
	Pragma("noescape")
	Doc(name + " is voteGo over one or more words.")
}

// countVotes returns, for each level, the lanes whose sums exceed it.
func countVotes(sum []VecVirtual, vector func() VecVirtual, exceeds func(sum, level VecVirtual, mask Register)) {
	for result, name := range []string{"low", "high"} {
		level, all := vector(), GP64()
		VMOVD(Load(Param(name), GP32()), level.AsX())
		VPBROADCASTD(level.AsX(), level)
		XORQ(all, all)
		for i := range sum {
			mask := GP64()
			exceeds(sum[i], level, mask.As32())
			SHLQ(U8(i*64/len(sum)), mask)
			ORQ(mask, all)
		}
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

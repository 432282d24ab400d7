// Command neurons writes the kernel that steps integrate-and-fire cells.
package main

//go:generate go run . -out ../../neurons_amd64.s -pkg simd

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of simd.Neurons, in bytes.
const (
	cells = 40
	lanes = 8

	potentialAt  = 0
	currentAt    = 4 * cells
	decayAt      = 8 * cells
	restingAt    = 12 * cells
	leakAt       = 16 * cells
	refractoryAt = leakAt + 4
)

// Predicates of VCMPPS.
const (
	greaterOrEqual = U8(0x1d)
	greater        = U8(0x1e)
)

func main() {
	ConstraintExpr("!purego")
	ones := ConstData("firingPotential", U32(math.Float32bits(1)))

	TEXT("stepNeuronsAVX2", NOSPLIT, "func(n *byte, common float32, noise *byte) (fired uint64)")
	group := Mem{Base: Load(Param("n"), GP64())}
	noise := Mem{Base: Load(Param("noise"), GP64())}
	commonArg, err := Param("common").Resolve()
	if err != nil {
		panic(err)
	}
	common, one := broadcast(commonArg.Addr), broadcast(ones)
	leak, refractory := broadcast(group.Offset(leakAt)), broadcast(group.Offset(refractoryAt))
	zero := YMM()
	fired := GP64()
	VXORPS(zero, zero, zero)
	XORQ(fired, fired)

	for first := 0; first < cells; first += lanes {
		at := group.Offset(4 * first)
		current, v := load(at.Offset(currentAt)), load(at.Offset(potentialAt))
		VSUBPS(at.Offset(decayAt), current, current)
		VMAXPS(zero, current, current)
		VMOVUPS(current, at.Offset(currentAt))

		change := YMM()
		VADDPS(common, current, change)
		VSUBPS(v, change, change)
		VMULPS(leak, change, change)
		VADDPS(noise.Offset(4*first), change, change)
		VADDPS(change, v, v)

		resting := load(at.Offset(restingAt))
		held := YMM()
		firing := YMM()
		VCMPPS(greater, zero, resting, held)
		VANDNPS(v, held, v)
		VCMPPS(greaterOrEqual, one, v, firing)
		VANDNPS(v, firing, v)
		VMOVUPS(v, at.Offset(potentialAt))
		VSUBPS(one, resting, resting)
		VMAXPS(zero, resting, resting)
		VBLENDVPS(firing, refractory, resting, resting)
		VMOVUPS(resting, at.Offset(restingAt))

		bits := GP64()
		VMOVMSKPS(firing, bits.As32())
		SHLQ(U8(first), bits)
		ORQ(bits, fired)
	}
	Store(fired, Return("fired"))
	VZEROUPPER()
	RET()
	Generate()
}

func broadcast(m Mem) reg.VecVirtual {
	y := YMM()
	VBROADCASTSS(m, y)
	return y
}

func load(m Mem) reg.VecVirtual {
	y := YMM()
	VMOVUPS(m, y)
	return y
}

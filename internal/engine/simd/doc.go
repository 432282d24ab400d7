// Package simd holds every assembly kernel beside its plain Go twin.
//
// An exported function checks its slices' lengths and picks, in Go, the best
// kernel that the processor runs. The twin is the specification: it serves
// other processors and builds with -tags purego, and the tests hold each
// kernel against it. Output goes into dst. Go cannot preempt assembly, so a
// caller keeps each call short.
//
// The .s files are written by the programs in gen, a module of its own: run
// go generate ./... there after changing one. Those for arm64 come from
// gen/neon, and make test-arm64 runs them under QEMU.
package simd

// level is a family of kernels. On x86, each implies the ones before it.
type level int

const (
	plainGo level = iota
	avx2          // with FMA, BMI2 and POPCNT
	avx512        // F, BW, DQ, VL, VNNI and VPOPCNTDQ
	neon          // ARMv8.0
)

// multiplier is a way to sum products of bytes. Processors have these apart from their level.
type multiplier int

const (
	scalar   multiplier = iota
	pairs256            // AVX2, which sums two products in 16 bits
	vnni256             // AVX-VNNI
	vnni512             // AVX-512 F, BW, DQ, VL and VNNI
	widening            // NEON, which needs three instructions for what SDOT does
	dotProd             // SDOT, which came with ARMv8.2
)

// kernelSet is a choice of kernels that a processor can run.
type kernelSet struct {
	name       string
	level      level
	multiplier multiplier
}

// supported lists this processor's choices, with the best last.
var supported = append([]kernelSet{{"go", plainGo, scalar}}, detect()...)

// Kernels dispatch on active and activeMultiplier. Only tests change them.
var (
	active           = supported[len(supported)-1].level
	activeMultiplier = supported[len(supported)-1].multiplier
)

// Level names the kernels in use.
func Level() string { return supported[len(supported)-1].name }

// Package simd holds every assembly kernel beside its plain Go twin.
//
// An exported function checks its slices' lengths and picks, in Go, the best
// kernel that the processor runs. The twin is the specification: it serves
// other processors and builds with -tags purego, and the tests hold each
// kernel against it. Output goes into dst. Go cannot preempt assembly, so a
// caller keeps each call short.
//
// The .s files are written by the programs in gen, a module of its own: run
// go generate ./... there after changing one.
package simd

// level is a family of kernels. Each implies the ones before it.
type level int

const (
	plainGo level = iota
	avx2          // with FMA, BMI2 and POPCNT
	avx512        // F, BW, DQ, VL, VNNI and VPOPCNTDQ
)

// active is the level that kernels dispatch on. Only tests change it.
var active = detect()

// Level names the kernels in use.
func Level() string {
	return [...]string{"go", "avx2", "avx512"}[active]
}

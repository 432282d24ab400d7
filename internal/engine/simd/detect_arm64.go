//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// Go itself needs NEON, so every arm64 processor has it.
func detect() []kernelSet {
	sets := []kernelSet{{"neon", neon, widening}}
	if cpu.ARM64.HasASIMDDP {
		sets = append(sets, kernelSet{"neon+dotprod", neon, dotProd})
	}
	return sets
}

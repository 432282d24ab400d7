//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func detect() []kernelSet {
	x := &cpu.X86
	if !x.HasAVX2 || !x.HasFMA || !x.HasBMI2 || !x.HasPOPCNT {
		return nil
	}
	sets := []kernelSet{{"avx2", avx2, pairs256}}
	if x.HasAVXVNNI {
		sets = append(sets, kernelSet{"avx2+avxvnni", avx2, vnni256})
	}
	if x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512VNNI {
		sets = append(sets, kernelSet{"avx2+avx512vnni", avx2, vnni512})
		if x.HasAVX512VPOPCNTDQ {
			sets = append(sets, kernelSet{"avx512", avx512, vnni512})
		}
	}
	return sets
}

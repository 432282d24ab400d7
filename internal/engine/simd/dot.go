package simd

// DotBlock is the unit that Dot's kernels work in. What is left over after a
// multiple of it is summed in plain Go.
const DotBlock = 64

// Dot returns the sum of a[i]*b[i]. The order of the additions depends on the
// level and the length alone.
func Dot(a, b []float32) float32 {
	if len(a) != len(b) {
		panic("simd: Dot of unequal lengths")
	}
	sum, done := dotKernel(a, b)
	if done == len(a) {
		return sum
	}
	return sum + dotGo(a[done:], b[done:])
}

func dotGo(a, b []float32) float32 {
	var s0, s1, s2, s3 float32 // independent sums overlap in the pipeline
	b = b[:len(a)]
	i := 0
	for ; i < len(a)-3; i += 4 {
		s0 += a[i] * b[i]
		s1 += a[i+1] * b[i+1]
		s2 += a[i+2] * b[i+2]
		s3 += a[i+3] * b[i+3]
	}
	for ; i < len(a); i++ {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + s2 + s3
}

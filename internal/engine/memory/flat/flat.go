// Package flat has the arithmetic of flat slices that hold rows or buckets end to end.
package flat

// Row returns the i-th run of width elements.
func Row[T any](all []T, width, i int) []T {
	return all[i*width : (i+1)*width : (i+1)*width]
}

// Resize returns a slice of n arbitrary elements, reusing s if it can.
func Resize[S ~[]E, E any](s S, n int) S {
	if cap(s) < n {
		return make(S, n)
	}
	return s[:n]
}

// CeilDiv returns how many runs of b elements hold a elements.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// StartsFromCounts turns the sizes of buckets into where each begins.
func StartsFromCounts(buckets []uint32, start uint32) {
	for i, count := range buckets {
		buckets[i] = start
		start += count
	}
}

// Bit returns 1 for true, without a branch.
func Bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

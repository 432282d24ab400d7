package codebook

import "math/rand/v2"

// hadamard writes row i of a Hadamard matrix into dst, as ±1.
type hadamard func(dst []int8, i int)

// constructible reports whether newHadamard can make a matrix of this order.
func constructible(order int) bool { return largestFactor(order) > 0 }

// largestFactor returns the order of the largest Paley or Sylvester matrix that has
// this order itself or in a Kronecker product with another, or 0 if there is none.
func largestFactor(order int) int {
	if order <= 2 {
		return order
	}
	for rest := 1; rest*4 <= order; rest++ {
		factor := order / rest
		if order%(4*rest) == 0 && (hasPaleyI(factor) || hasPaleyII(factor)) && constructible(rest) {
			return factor
		}
	}
	return 0
}

func hasPaleyI(order int) bool { return order%4 == 0 && primeOf(order-1) > 0 }

func hasPaleyII(order int) bool { return order%8 == 4 && primeOf(order/2-1) > 0 }

func newHadamard(order int) hadamard {
	factor := largestFactor(order)
	switch {
	case order <= 2:
		return sylvester
	case factor < order:
		return kronecker(order/factor, factor)
	case hasPaleyI(order):
		return paleyI(order - 1)
	}
	return paleyII(order/2 - 1)
}

// sylvester is the matrix of order 1 or 2.
func sylvester(dst []int8, i int) { copy(dst, []int8{1, int8(2*i - 1)}) }

// paleyI is C + I, for a field of q ≡ 3 (mod 4) elements.
func paleyI(q int) hadamard {
	conference := newConference(q)
	return func(dst []int8, i int) {
		conference.row(dst, i)
		dst[i] = 1
	}
}

// paleyII is [C+I, C−I; C−I, −C−I], for a field of q ≡ 1 (mod 4) elements.
// Rows i and q+1+i are nearly the same but for the sign of one half, so the
// first q+1 rows take turns between the two forms.
func paleyII(q int) hadamard {
	conference := newConference(q)
	return func(dst []int8, i int) {
		left := dst[:q+1]
		right := dst[q+1:]
		row := i % (q + 1)
		sign := int8(1 - (row+i/(q+1))%2*2)
		conference.row(left, row)
		for t := range right {
			right[t] = sign * left[t]
		}
		left[row] = sign
		right[row] = -1
	}
}

// kronecker is the product of a small outer matrix and a large inner one. Each
// block of columns takes the inner rows in an order of its own, which keeps the
// rows orthogonal but stops a code from being one piece repeated.
func kronecker(outerOrder, innerOrder int) hadamard {
	outer := newHadamard(outerOrder)
	inner := newHadamard(innerOrder)
	rng := rand.New(rand.NewPCG(1, 1))
	orders := make([][]int, outerOrder)
	for block := range orders {
		orders[block] = rng.Perm(innerOrder)
	}
	return func(dst []int8, i int) {
		signs := make([]int8, outerOrder)
		outer(signs, (i+i/innerOrder)%outerOrder)
		for block, sign := range signs {
			piece := dst[block*innerOrder:][:innerOrder]
			inner(piece, orders[block][i%innerOrder])
			for t := range piece {
				piece[t] *= sign
			}
		}
	}
}

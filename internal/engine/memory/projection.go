package memory

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/bank"
)

const (
	// dependent is the share of a code that may lie outside the span of the
	// others, and be put down to rounding.
	dependent          = 1e-9
	projectionRoundoff = 1e-10
)

// orthonormalBasis returns rows Q that span the codes S. Kohonen's optimum
// matrix is S⁺S = QᵀQ, so his net is Figure 2 with Q in both banks.
//
// This is Gram-Schmidt with pivoting. Like an SVD it finds the rank of
// dependent codes, and unlike gonum's it can be stopped half way.
func orthonormalBasis(ctx context.Context, codes *bank.Snapshot) (*realFilters, error) {
	length := codes.Shape().Length
	all := make([]float64, 0, codes.Len()*length)
	for code := range codes.All() {
		values := valuesOf(code.Probe(), length)
		floats.Scale(1/floats.Norm(values, 2), values)
		all = append(all, values...)
	}
	rows := func(from, to int) blas64.General {
		return blas64.General{Rows: to - from, Cols: length, Stride: length, Data: all[from*length : to*length]}
	}

	// The rows before rank are the basis, and the others what it leaves of the codes.
	rank := 0
	shares := make([]float64, codes.Len())
	pivot, left := 0, 1.0
	for left > dependent*dependent && rank < length {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		next := rowOf(rows(rank, codes.Len()), 0)
		blas64.Swap(vector(next), vector(rowOf(rows(rank, codes.Len()), pivot)))
		if basis := rows(0, rank); rank > 0 { // takes out what rounding left in
			blas64.Gemv(blas.NoTrans, 1, basis, vector(next), 0, vector(shares[:rank]))
			blas64.Gemv(blas.Trans, -1, basis, vector(shares[:rank]), 1, vector(next))
		}
		floats.Scale(1/floats.Norm(next, 2), next)
		rank++
		pivot, left = deflate(rows(rank, codes.Len()), next)
	}
	return newRealFilters(rows(0, rank)), nil
}

// deflate takes a unit direction out of every row. It returns the row with the
// most left, and its squared norm.
func deflate(rows blas64.General, direction []float64) (longest int, left float64) {
	for i := range rows.Rows {
		row := rowOf(rows, i)
		floats.AddScaled(row, -floats.Dot(row, direction), direction)
		if power := floats.Dot(row, row); power > left {
			longest = i
			left = power
		}
	}
	return longest, left
}

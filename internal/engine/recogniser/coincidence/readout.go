package coincidence

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/engram/engram/internal/engine/recogniser/chain"
)

const (
	// sharpness is how quickly the kernel falls off as the similarity falls below 1.
	sharpness = 1.5
	// ridge is what the regression adds to the diagonal of its Gram matrix, at the least.
	ridge = 0.1
)

func kernel(similarity float64) float64 { return math.Exp(sharpness * (similarity - 1)) }

// compareShortlist returns the similarity of each pair on the shortlist. A pair is
// aligned when it is first needed, and always the same way round, so that the
// result does not depend on what was asked before.
func (c *comparison) compareShortlist(ctx context.Context) (*mat.SymDense, error) {
	a := chain.Borrow()
	defer a.Return()
	matrix := mat.NewSymDense(len(c.shortlist), nil)
	for i, x := range c.shortlist {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var heard currents // These are x's, and are derived only if it has to be aligned.
		matrix.SetSym(i, i, 1)
		x.mutex.Lock()
		for j, y := range c.shortlist {
			if y.id <= x.id {
				continue
			}
			similarity, known := x.similarities[y.serial]
			if !known {
				if heard.Pattern == nil {
					heard = newCurrents(x.Pattern)
				}
				similarity = y.column().coincide(a, heard, stretchBetween(y.Pattern, x.Pattern))
				x.remember(y.serial, similarity)
			}
			matrix.SetSym(i, j, similarity)
		}
		x.mutex.Unlock()
	}
	return matrix, nil
}

// mostRemembered bounds the similarities that an example keeps, some of which are to deleted examples.
const mostRemembered = 256

// remember notes a similarity. The caller holds the mutex.
func (e *Example) remember(other uint64, similarity float64) {
	if e.similarities == nil || len(e.similarities) >= mostRemembered {
		e.similarities = map[uint64]float64{}
	}
	e.similarities[other] = similarity
}

// shares reconstructs the utterance from the shortlist by kernel ridge
// regression, and returns each word's part in that. What examples of different
// words have in common counts for none of them, so the words compete.
func (c *comparison) shares() map[string]float64 {
	n := len(c.shortlist)
	gram := mat.NewSymDense(n, nil)
	heard := mat.NewVecDense(n, nil)
	for i, x := range c.shortlist {
		heard.SetVec(i, kernel(x.coincidence))
		for j := range i {
			gram.SetSym(j, i, kernel(c.similarities.At(j, i)))
		}
	}
	// Alignment does not promise a positive definite matrix, but enough ridge does.
	var factors mat.Cholesky
	for r := ridge; ; r *= 4 {
		for i := range n {
			gram.SetSym(i, i, 1+r)
		}
		definite := factors.Factorize(gram)
		if definite {
			break
		}
	}
	_ = factors.SolveVecTo(heard, heard) // its only error warns of a poor condition
	shares := map[string]float64{}
	for i, x := range c.shortlist {
		shares[x.word] += heard.AtVec(i)
	}
	return shares
}

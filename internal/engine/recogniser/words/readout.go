package words

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
)

const (
	sharpness = 1.5 // of the kernel
	ridge     = 0.1
)

func kernel(similarity float64) float64 { return math.Exp(sharpness * (similarity - 1)) }

// compareShortlist returns the similarity of each pair on the shortlist. A pair is
// aligned when it is first needed, and always the same way round, so that the
// result does not depend on what was asked before.
func (h *hearing) compareShortlist(ctx context.Context) (*mat.SymDense, error) {
	a := aligners.Get().(*aligner)
	defer aligners.Put(a)
	matrix := mat.NewSymDense(len(h.shortlist), nil)
	for i, x := range h.shortlist {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var heard forms // of x, derived only if it has to be aligned
		matrix.SetSym(i, i, 1)
		x.mutex.Lock()
		for j, y := range h.shortlist {
			if y.ID <= x.ID {
				continue
			}
			likeness, known := x.likeness[y.serial]
			if !known {
				if heard[0] == nil {
					heard = lazily(x.plainly, x.Utterance, h.settings)
				}
				layout := max(x.Utterance.layout, y.Utterance.layout)
				likeness = a.compare(y.forms[layout](), heard[layout]())
				x.remember(y.serial, likeness)
			}
			matrix.SetSym(i, j, likeness)
		}
		x.mutex.Unlock()
	}
	return matrix, nil
}

// compare returns the similarity of two examples as they are, in one voice.
func (a *aligner) compare(taught, heard *form) float64 {
	if len(heard.voices) == 0 {
		return a.coincide(taught, heard)
	}
	a.tune(taught.filter)
	return a.correlate(heard.voices[0])
}

// shares reconstructs the utterance from the shortlist by kernel ridge
// regression, and returns each word's part in that. What examples of different
// words have in common counts for none of them, so the words compete.
func (h *hearing) shares() map[string]float64 {
	n := len(h.shortlist)
	gram, heard := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for i, x := range h.shortlist {
		heard.SetVec(i, kernel(x.similarity))
		for j := range i {
			gram.SetSym(j, i, kernel(h.likenesses.At(j, i)))
		}
	}
	// Alignment does not promise a positive definite matrix, but enough ridge does.
	var factors mat.Cholesky
	for r, definite := ridge, false; !definite; r *= 4 {
		for i := range n {
			gram.SetSym(i, i, 1+r)
		}
		definite = factors.Factorize(gram)
	}
	_ = factors.SolveVecTo(heard, heard) // its only error warns of a poor condition
	shares := map[string]float64{}
	for i, x := range h.shortlist {
		shares[x.Word] += heard.AtVec(i)
	}
	return shares
}

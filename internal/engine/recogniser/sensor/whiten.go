package sensor

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// widestWhitened bounds the blocks that are whitened, as the cost grows with the square of their width.
const widestWhitened = 128

// whiten plays down whatever differs between examples of the same word, such as a tremor that
// fires two channels alike. This is within-class covariance normalisation.
func (c *calibration) whiten(f *FrontEnd) {
	if f.width > widestWhitened {
		return
	}
	examples := c.examples(f)
	differences := make([][]float64, len(f.blocks)) // for each block, a row for each pair of frames
	c.fellows(func(i, j int) {
		a, b := c.tables[i], c.tables[j]
		examples[i].Pairs(examples[j], func(own, others int) {
			for k, x := range a.rows[a.first+own] {
				block := &differences[k/f.width]
				*block = append(*block, (x-b.rows[b.first+others][k])*f.scales[k])
			}
		})
	})
	if len(differences[0]) == 0 {
		return
	}
	for _, block := range differences {
		f.whitening = append(f.whitening, whitening(mat.NewDense(len(block)/f.width, f.width, block)))
	}
}

// whitening returns the rows of the lower triangular matrix that gives some differences
// about the same variance in every direction. It is nil if there is none.
func whitening(differences *mat.Dense) [][]float32 {
	pairs, width := differences.Dims()
	var covariance mat.SymDense
	covariance.SymOuterK(1, differences.T())
	// The fewer the pairs, the less they are believed.
	usual := covariance.Trace()/float64(width) + 1e-9
	shrinkage := usual * (0.3 + 3*float64(width)/float64(pairs))
	for i := range width {
		covariance.SetSym(i, i, covariance.At(i, i)+shrinkage)
	}
	var cholesky mat.Cholesky
	var lower mat.TriDense
	if !cholesky.Factorize(&covariance) {
		return nil
	}
	cholesky.LTo(&lower)
	if lower.InverseTri(&lower) != nil {
		return nil
	}
	rows := make([][]float32, width)
	for i := range rows {
		for j := range i + 1 {
			rows[i] = append(rows[i], float32(lower.At(i, j)*math.Sqrt(usual)))
		}
	}
	return rows
}

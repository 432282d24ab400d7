package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/testenv/strangers"
)

const (
	photoSide = 28
	hashSide  = 16
)

// hashPhotographs fills the codes with 256-bit hashes of crops of photographs of
// clothes. They are made as PDQ's are: a bit says whether one of the lowest
// frequencies of the cosine transform is above their median.
func (d *dataset) hashPhotographs(rng *rand.Rand) error {
	const leastCrop = 20
	photographs, err := strangers.ReadFashion(strangers.FashionTrainingPath)
	if err != nil {
		return err
	}
	var bases [photoSide + 1]*mat.Dense
	for side := leastCrop; side <= photoSide; side++ {
		bases[side] = cosines(side)
	}
	var spectrum mat.Dense
	for i := range d.count {
		rows, columns := leastCrop+rng.IntN(photoSide-leastCrop+1), leastCrop+rng.IntN(photoSide-leastCrop+1)
		top, left := rng.IntN(photoSide-rows+1), rng.IntN(photoSide-columns+1)
		crop := mat.NewDense(photoSide, photoSide, photographs[i%len(photographs)]).Slice(top, top+rows, left, left+columns)
		var half mat.Dense
		half.Mul(bases[rows], crop)
		spectrum.Mul(&half, bases[columns].T())

		frequencies := spectrum.RawMatrix().Data
		middle := slices.Sorted(slices.Values(frequencies))[len(frequencies)/2]
		code := row(d.codeBits, d.length/8, i)
		for t, frequency := range frequencies {
			if frequency >= middle {
				flip(code, t)
			}
		}
	}
	return nil
}

// cropPhotographs fills the codes with the pixels of crops of those photographs, 16 wide, less their mean.
func (d *dataset) cropPhotographs(rng *rand.Rand) error {
	const columns = 16
	photographs, err := strangers.ReadFashion(strangers.FashionTrainingPath)
	if err != nil {
		return err
	}
	pixels := make([]float64, d.length)
	for i := range d.count {
		top, left := rng.IntN(photoSide-d.length/columns+1), rng.IntN(photoSide-columns+1)
		for t := range pixels {
			// The dither keeps a blank crop from having no norm.
			pixels[t] = photographs[i%len(photographs)][(top+t/columns)*photoSide+left+t%columns] + rng.Float64()
		}
		mean, deviation := stat.PopMeanStdDev(pixels, nil)
		for t, pixel := range pixels {
			d.codeValues[i*d.length+t] = float32((pixel - mean) / deviation)
		}
	}
	return nil
}

// cosines returns the transform's rows for so many pixels, without the constant one.
func cosines(pixels int) *mat.Dense {
	basis := mat.NewDense(hashSide, pixels, nil)
	basis.Apply(func(frequency, pixel int, _ float64) float64 {
		return math.Cos(math.Pi * float64(frequency+1) * (float64(pixel) + 0.5) / float64(pixels))
	}, basis)
	return basis
}

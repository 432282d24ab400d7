package main

import (
	"math/rand/v2"
	"slices"
)

type distribution int

const (
	uniform     distribution = iota // bits
	skewed                          // bits, a quarter of them set
	photographs                     // bits, of the hashes of real pictures
	gaussian                        // values
	positive                        // values that crowd round their mean, as spectra do
)

// dataset holds patterns end to end, as FAISS takes them: packed bits, or values.
type dataset struct {
	workload
	codeBits, probeBits     []byte
	codeValues, probeValues []float32
}

func (w workload) analogue() bool  { return w.codes >= gaussian }
func (w workload) hasValues() bool { return w.analogue() || w.softProbes }

func row[T any](all []T, width, i int) []T { return all[i*width:][:width] }

func generate(w workload) (*dataset, error) {
	random := rand.NewChaCha8([32]byte{})
	d, rng := &dataset{workload: w}, rand.New(random)
	if w.analogue() {
		d.codeValues = make([]float32, w.count*w.length)
		for i := range d.codeValues {
			d.codeValues[i] = float32(rng.NormFloat64())
			if w.codes == positive {
				d.codeValues[i] += 10
			}
		}
	} else if err := d.drawBits(random, rng); err != nil {
		return nil, err
	}
	for range *rounds * roundProbes {
		d.addProbe(rng, rng.IntN(w.count))
	}
	return d, nil
}

func (d *dataset) drawBits(random *rand.ChaCha8, rng *rand.Rand) error {
	d.codeBits = make([]byte, d.count*d.length/8)
	if d.codes == photographs {
		return d.hashPhotographs(rng)
	}
	_, _ = random.Read(d.codeBits) // it never fails
	if d.codes == skewed {
		for i := range d.codeBits {
			d.codeBits[i] &= byte(rng.Uint32())
		}
	}
	return nil
}

func flip(code []byte, t int) { code[t/8] ^= 0x80 >> (t % 8) }

// addProbe adds a damaged copy of a code.
func (d *dataset) addProbe(rng *rand.Rand, code int) {
	if !d.hasValues() {
		probe := slices.Clone(row(d.codeBits, d.length/8, code))
		for _, t := range rng.Perm(d.length)[:int(d.noise*float64(d.length))] {
			flip(probe, t)
		}
		d.probeBits = append(d.probeBits, probe...)
		return
	}
	for t := code * d.length; t < (code+1)*d.length; t++ {
		value := float32(d.noise * rng.NormFloat64())
		if d.analogue() {
			value += d.codeValues[t]
		} else {
			value += float32(d.codeBits[t/8]>>(7-t%8)&1)*2 - 1
		}
		d.probeValues = append(d.probeValues, value)
	}
}

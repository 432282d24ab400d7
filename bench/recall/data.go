package main

import (
	"math/rand/v2"
	"slices"
)

type distribution int

const (
	uniform   distribution = iota // bits
	skewed                        // bits, a quarter of them set
	clustered                     // bits, a few flips from one of a hundredth as many centres
	gaussian                      // values
	positive                      // values that crowd round their mean, as spectra do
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

func generate(w workload) *dataset {
	random := rand.NewChaCha8([32]byte{})
	d, rng := &dataset{workload: w}, rand.New(random)
	if w.analogue() {
		d.codeValues = make([]float32, w.count*w.length)
		for i := range d.codeValues {
			if d.codeValues[i] = float32(rng.NormFloat64()); w.codes == positive {
				d.codeValues[i] += 10
			}
		}
	} else {
		d.drawBits(random, rng)
	}
	for range *rounds * (singleProbes + batchProbes) {
		d.addProbe(rng, rng.IntN(w.count))
	}
	return d
}

func (d *dataset) drawBits(random *rand.ChaCha8, rng *rand.Rand) {
	const maxClusterFlips = 16
	width := d.length / 8
	d.codeBits = make([]byte, d.count*width)
	_, _ = random.Read(d.codeBits) // it never fails
	switch d.codes {
	case skewed:
		for i := range d.codeBits {
			d.codeBits[i] &= byte(rng.Uint32())
		}
	case clustered:
		centres := max(1, d.count/100)
		for i := centres; i < d.count; i++ {
			code := row(d.codeBits, width, i)
			copy(code, row(d.codeBits, width, rng.IntN(centres)))
			for range rng.IntN(maxClusterFlips + 1) {
				flip(code, rng.IntN(d.length))
			}
		}
	default:
	}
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

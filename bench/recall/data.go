package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/bench/internal/harness"
)

type distribution int

const (
	uniform      distribution = iota // bits
	skewed                           // bits, a quarter of them set
	photographs                      // bits, of the hashes of real pictures
	fingerprints                     // bits, of pairs of real molecules
	gaussian                         // values
	positive                         // values that crowd round their mean, as spectra do
	clustered                        // values round 2,000 random centres, with a cosine of 0.5 within a cluster
	heaped                           // values, of which a quarter are near copies of one code
	pictures                         // values, of the pixels of real photographs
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

func generate(ctx context.Context, w workload) (*dataset, error) {
	random := rand.NewChaCha8([32]byte{})
	d, rng := &dataset{workload: w}, rand.New(random)
	var err error
	if w.analogue() {
		err = d.drawValues(rng)
	} else {
		err = d.drawBits(ctx, random, rng)
	}
	if err != nil {
		return nil, err
	}
	for range *rounds * roundProbes {
		d.addProbe(rng, rng.IntN(w.count))
	}
	return d, nil
}

// drawValues gives the codes a mean square of 1, unless they are positive.
func (d *dataset) drawValues(rng *rand.Rand) error {
	const centres = 2000
	d.codeValues = make([]float32, d.count*d.length)
	if d.codes == pictures {
		return d.cropPhotographs(rng)
	}
	shared := make([]float64, centres*d.length)
	for i := range shared {
		shared[i] = rng.NormFloat64()
	}
	for code := range slices.Chunk(d.codeValues, d.length) {
		centre := row(shared, d.length, rng.IntN(centres))
		inHeap := d.codes == heaped && rng.IntN(4) == 0
		for t := range code {
			value := rng.NormFloat64()
			switch {
			case d.codes == positive:
				value += 10
			case d.codes == clustered:
				value = (value + centre[t]) / math.Sqrt2
			case inHeap:
				value = shared[t] + 0.03*value
			}
			code[t] = float32(value)
		}
	}
	return nil
}

func (d *dataset) drawBits(ctx context.Context, random *rand.ChaCha8, rng *rand.Rand) error {
	d.codeBits = make([]byte, d.count*d.length/8)
	if d.codes == photographs {
		return d.hashPhotographs(rng)
	}
	if d.codes == fingerprints {
		return d.pairMolecules(ctx, rng)
	}
	_, _ = random.Read(d.codeBits) // it never fails
	if d.codes == skewed {
		for i := range d.codeBits {
			d.codeBits[i] &= byte(rng.Uint32())
		}
	}
	return nil
}

// pairMolecules makes each code the Morgan fingerprint of two of RDKit's 5,000 molecules together.
func (d *dataset) pairMolecules(ctx context.Context, rng *rand.Rand) error {
	molecules, err := harness.Python(ctx, 0, "recall/molecules.py").Output()
	if err != nil {
		return err
	}
	width := d.length / 8
	for code := range slices.Chunk(d.codeBits, width) {
		for range 2 {
			for i, bits := range row(molecules, width, rng.IntN(len(molecules)/width)) {
				code[i] |= bits
			}
		}
	}
	return nil
}

func isSet(code []byte, t int) bool { return code[t/8]&(0x80>>(t%8)) != 0 }

func flip(code []byte, t int) { code[t/8] ^= 0x80 >> (t % 8) }

// damage flips a share of a code's bits, or moves that share of a fingerprint's set bits.
func (d *dataset) damage(rng *rand.Rand, code []byte) {
	for i, t := range rng.Perm(d.length) {
		switch {
		case d.codes != fingerprints && i < int(d.noise*float64(d.length)):
			flip(code, t)
		case d.codes == fingerprints && isSet(code, t) && rng.Float64() < d.noise:
			flip(code, t)
			flip(code, rng.IntN(d.length))
		}
	}
}

// addProbe adds a damaged copy of a code.
func (d *dataset) addProbe(rng *rand.Rand, code int) {
	if !d.hasValues() {
		probe := slices.Clone(row(d.codeBits, d.length/8, code))
		d.damage(rng, probe)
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

package simd

import (
	"encoding/binary"
	"math"
)

// PanelCodes is how many quantised codes a panel interleaves.
const PanelCodes = 64

// PanelTerms is how many numbers a panel keeps for each code.
const PanelTerms = 4

// PanelProbes is the most probes that a kernel serves from one reading of a panel.
const PanelProbes = 6

// PanelWeightLimit bounds the magnitude of a PanelProbe's weights on this processor.
func PanelWeightLimit() int {
	if activeMultiplier == pairs256 {
		return MaxDenseWeight
	}
	return math.MaxInt8
}

// Panels holds codes of one byte a position, laid out so that a vector
// instruction takes four positions of each of several codes.
type Panels struct {
	levels []uint8   // [panel][quad][code][4], each XOR levelFlip
	terms  []float32 // [panel][term][code]
	quads  int
}

// NewPanels returns room for so many codes, in whole panels.
func NewPanels(codes, length int) Panels {
	codes = (codes + PanelCodes - 1) / PanelCodes * PanelCodes
	quads := (length + 3) / 4
	return Panels{levels: make([]uint8, codes*quads*4), terms: make([]float32, codes*PanelTerms), quads: quads}
}

// Len returns the number of codes there is room for.
func (p *Panels) Len() int { return len(p.terms) / PanelTerms }

// Set stores code i. Its levels are padded to a multiple of four.
func (p *Panels) Set(i int, levels []uint8, terms [PanelTerms]float32) {
	panel, lane := i/PanelCodes, i%PanelCodes
	for quad := range p.quads {
		stored := binary.LittleEndian.Uint32(levels[4*quad:]) ^ levelFlip*0x01010101
		binary.LittleEndian.PutUint32(p.levels[((panel*p.quads+quad)*PanelCodes+lane)*4:], stored)
	}
	for j, term := range terms {
		p.terms[(panel*PanelTerms+j)*PanelCodes+lane] = term
	}
}

// Term returns term j of code i.
func (p *Panels) Term(i, j int) float32 {
	return p.terms[(i/PanelCodes*PanelTerms+j)*PanelCodes+i%PanelCodes]
}

// PanelProbe is a function of a code's levels and terms:
//
//	(Start + Σ Weights[t]·levels[t]) · terms[0]·Factors[0] + Σ_{j>0} terms[j]·Factors[j]
type PanelProbe struct {
	Weights []int8 // within ±PanelWeightLimit, and padded to a multiple of four
	Start   int32
	Factors [PanelTerms]float32
}

// Scoring asks for a bit for each code that says whether a probe's value is at
// least Floor, and for that value where it is, to the rounding of float32.
// The other Scores may be left as they were.
type Scoring struct {
	Probe   *PanelProbe
	Floor   float32
	Scores  []float32
	Reached []uint64
}

// ScorePanels fills in each scoring. Many in one call cost far less than each alone.
func ScorePanels(p *Panels, scorings ...Scoring) {
	for _, s := range scorings {
		if len(s.Scores) != p.Len() || len(s.Reached)*PanelCodes != p.Len() || len(s.Probe.Weights) != 4*p.quads ||
			len(p.levels) == 0 {
			panic("simd: ScorePanels of unfit sizes")
		}
	}
	if len(scorings) > 0 {
		scorePanels(p, scorings)
	}
}

func scorePanelsGo(p *Panels, scorings []Scoring) {
	for panel := range p.Len() / PanelCodes {
		for i := range scorings {
			scorePanelGo(p, panel, &scorings[i])
		}
	}
}

func scorePanelGo(p *Panels, panel int, s *Scoring) {
	f := s.Probe.Factors
	dots := panelDotsGo(p.levels[panel*p.quads*4*PanelCodes:], s.Probe.Weights)
	terms := (*[PanelTerms * PanelCodes]float32)(p.terms[panel*PanelTerms*PanelCodes:])
	s.Reached[panel] = 0
	for i, dot := range &dots {
		score := float32(s.Probe.Start+dot)*terms[i]*f[0] +
			terms[PanelCodes+i]*f[1] + terms[2*PanelCodes+i]*f[2] + terms[3*PanelCodes+i]*f[3]
		if score >= s.Floor {
			s.Scores[panel*PanelCodes+i] = score
			s.Reached[panel] |= 1 << i
		}
	}
}

// panelDotsGo sums two codes at once, in the halves of a word.
func panelDotsGo(levels []uint8, weights []int8) (dots [PanelCodes]int32) {
	const lowBytes = 0x0000_00ff_0000_00ff
	var pairs [PanelCodes / 2]int64
	for ; len(weights) >= 4; levels, weights = levels[4*PanelCodes:], weights[4:] {
		quad := (*[4 * PanelCodes]uint8)(levels)
		a, b, c, d := int64(weights[0]), int64(weights[1]), int64(weights[2]), int64(weights[3])
		for i := range pairs {
			word := int64(binary.LittleEndian.Uint64(quad[8*i:8*i+8]) ^ levelFlip*0x01010101_01010101)
			pairs[i] += (word&lowBytes)*a + (word>>8&lowBytes)*b + (word>>16&lowBytes)*c + (word>>24&lowBytes)*d
		}
	}
	for i, pair := range &pairs {
		dots[2*i] = int32(pair)
		dots[2*i+1] = int32((pair - int64(dots[2*i])) >> 32) // a negative low half has borrowed from the high one
	}
	return dots
}

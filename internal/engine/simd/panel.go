package simd

import "encoding/binary"

// PanelCodes is how many quantised codes a panel interleaves.
const PanelCodes = 64

// PanelTerms is how many numbers a panel keeps for each code.
const PanelTerms = 4

// MaxPanelWeight bounds the magnitude of a weight, so that the sum of two
// products fits the 16 bits that AVX2 gives it.
const MaxPanelWeight = 63

// Panels holds codes of one byte a position, laid out so that a vector
// instruction takes four positions of each of several codes.
type Panels struct {
	levels []uint8   // [panel][quad][code][4]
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
		*(*[4]uint8)(p.levels[((panel*p.quads+quad)*PanelCodes+lane)*4:]) = [4]uint8(levels[4*quad:])
	}
	for j, term := range terms {
		p.terms[(panel*PanelTerms+j)*PanelCodes+lane] = term
	}
}

// PanelProbe is a function of a code's levels and terms:
//
//	(Start + Σ Weights[t]·levels[t]) · terms[0]·Factors[0] + Σ_{j>0} terms[j]·Factors[j]
type PanelProbe struct {
	Weights []int8 // padded to a multiple of four
	Start   int32
	Factors [PanelTerms]float32
}

// Scoring asks for a probe's value for each code, to the rounding of float32,
// and for a bit that says whether it is at least Floor.
type Scoring struct {
	Probe   *PanelProbe
	Floor   float32
	Scores  []float32
	Reached []uint64
}

// ScorePanels fills in each scoring. Two together may cost little more than one.
func ScorePanels(p *Panels, scorings ...Scoring) {
	for _, s := range scorings {
		if len(s.Scores) != p.Len() || len(s.Reached)*PanelCodes != p.Len() || len(s.Probe.Weights) != 4*p.quads || len(p.levels) == 0 {
			panic("simd: ScorePanels of unfit sizes")
		}
	}
	for len(scorings) > 0 {
		scorings = scorings[scorePanels(p, scorings):]
	}
}

func scorePanelsGo(p *Panels, s *Scoring) {
	f := s.Probe.Factors
	for panel := range s.Reached {
		dots := panelDotsGo(p.levels[panel*p.quads*4*PanelCodes:], s.Probe.Weights)
		terms := (*[PanelTerms * PanelCodes]float32)(p.terms[panel*PanelTerms*PanelCodes:])
		s.Reached[panel] = 0
		for i, dot := range &dots {
			score := float32(s.Probe.Start+dot)*terms[i]*f[0] +
				terms[PanelCodes+i]*f[1] + terms[2*PanelCodes+i]*f[2] + terms[3*PanelCodes+i]*f[3]
			s.Scores[panel*PanelCodes+i] = score
			if score >= s.Floor {
				s.Reached[panel] |= 1 << i
			}
		}
	}
}

// panelDotsGo does in a word what AVX2 does in a vector. Two codes' levels lie
// in 16-bit lanes, and one multiplication by two weights leaves each code's
// sum of two products in an odd lane. A bias keeps the lanes from borrowing.
func panelDotsGo(levels []uint8, weights []int8) (dots [PanelCodes]int32) {
	const (
		lowBytes = 0x00ff_00ff_00ff_00ff
		lowLanes = 0x0000_ffff_0000_ffff
		bias     = 0x8000_8000_8000_8000
	)
	var pairs [PanelCodes / 2]uint64
	biases := uint32(len(weights)/2) * 0x8000
	for ; len(weights) >= 4; levels, weights = levels[4*PanelCodes:], weights[4:] {
		quad := (*[4 * PanelCodes]uint8)(levels)
		even, odd := uint64(int64(weights[0])<<16+int64(weights[2])), uint64(int64(weights[1])<<16+int64(weights[3]))
		for i := range pairs {
			word := binary.LittleEndian.Uint64(quad[8*i : 8*i+8])
			pairs[i] += ((word&lowBytes)*even+bias)>>16&lowLanes + ((word>>8&lowBytes)*odd+bias)>>16&lowLanes
		}
	}
	for i, pair := range &pairs {
		dots[2*i], dots[2*i+1] = int32(uint32(pair)-biases), int32(uint32(pair>>32)-biases)
	}
	return dots
}

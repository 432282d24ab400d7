package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/verdict"
	"github.com/engram/engram/internal/testenv/strangers"
)

// trial is a set reduced to what does not depend on the constants.
type trial struct {
	kind              *verdict.Kind
	things            float64
	copies, strangers []fit
}

// fit is a probe's best code.
type fit struct {
	comparison verdict.Comparison
	ofSigns    float64
	exact      bool
}

// newTrial takes the set's codes to be in random order, as a sketch's are.
func newTrial(set strangers.Set) (trial, error) {
	shape := pattern.Shape{Length: len(set.Stored[0]), Kind: set.Kind}
	var codes []pattern.Probe
	var units [][]float64
	var groups []string
	seen := map[string]bool{} // Only binary codes repeat.
	for i, values := range set.Stored {
		bits, numbers, err := pattern.Spelling{Values: values}.Code(shape)
		if err != nil {
			return trial{}, err
		}
		unit := floats.ScaleTo(make([]float64, len(values)), 1/floats.Norm(values, 2), values)
		if text := fmt.Sprint(bits); numbers != nil || !seen[text] {
			seen[text] = true
			codes = append(codes, pattern.Probe{Signs: bits, Values: numbers})
			units = append(units, unit)
			groups = append(groups, "")
			if set.Groups != nil {
				groups[len(groups)-1] = strconv.Itoa(set.Groups[i])
			}
		}
	}
	model := verdict.Fit(shape, len(codes), func(i int) verdict.Code { return verdict.Code{Pattern: codes[i], Group: groups[i]} })
	t := trial{kind: &model.Kind, things: model.Things(float64(len(codes)))}
	scores := make([]float64, len(units))
	for i, values := range slices.Concat(set.Copies, set.Strangers) {
		probe, err := pattern.Spelling{Values: values}.Probe(shape)
		if err != nil {
			return trial{}, err
		}
		for j, unit := range units {
			scores[j] = floats.Dot(values, unit)
		}
		best := floats.MaxIdx(scores)
		f := fit{
			comparison: model.Compare(probe, codes[best]),
			ofSigns:    t.things * verdict.ChanceOfSigns(shape, probe, codes[best], 1e-6/t.things),
			exact:      scores[best] > floats.Norm(values, 2)*(1-1e-9),
		}
		if i < len(set.Copies) {
			t.copies = append(t.copies, f)
		} else if !f.exact { // or it is no stranger
			t.strangers = append(t.strangers, f)
		}
	}
	return t, nil
}

// claims are the false-match probabilities at which strangers are counted. The second is the default.
var claims = [...]float64{0.1, 0.01, 0.001}

// shares are those of the copies that match by default, and of the strangers at each claim.
type shares struct {
	copies    float64
	strangers [len(claims)]float64
}

// matched counts a probe near a claim in part, so that the shares change smoothly with the constants.
func matched(trials []trial, constants verdict.Constants) (s shares) {
	passes := func(chance, claim float64) float64 {
		ratio := chance / claim
		return 1 / (1 + ratio*ratio*ratio*ratio)
	}
	var copies, others float64
	for _, t := range trials {
		tail := constants.Tail(t.kind)
		for _, f := range t.copies {
			if f.exact {
				s.copies++
			} else {
				s.copies += passes(max(f.ofSigns, tail.Chance(f.comparison, t.things)), claims[1])
			}
		}
		for _, f := range t.strangers {
			if f.ofSigns > 3*claims[0] {
				continue
			}
			chance := max(f.ofSigns, tail.Chance(f.comparison, t.things))
			for i, claim := range claims {
				s.strangers[i] += passes(chance, claim)
			}
		}
		copies += float64(len(t.copies))
		others += float64(len(t.strangers))
	}
	s.copies /= copies
	floats.Scale(1/max(1, others), s.strangers[:])
	return s
}

// cost charges for missed copies, and far more for a claim that does not hold.
func (s shares) cost(f family) float64 {
	over := func(i int, allowed float64) float64 { return math.Max(0, s.strangers[i]-f.leeway*allowed) }
	return f.weight*(1-s.copies) + 0.2*over(0, 0.15) + 10*over(1, 0.016) + 25*over(1, 0.028) + 3*over(2, 0.003)
}

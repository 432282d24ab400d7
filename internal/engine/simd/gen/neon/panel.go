package main

import (
	"fmt"
	"slices"
)

const (
	panelTerms  = 4
	panelProbes = 4 // More would leave too few registers to multiply in.
)

func scorePanels() {
	for _, m := range multipliers {
		for probes := 1; probes <= panelProbes; probes++ {
			scorePanel(m, probes)
		}
	}
}

func scoring(tile scalar, probe int, field string) string {
	return tile.at(fmt.Sprintf("%d*Scoring__size+Scoring_%s", probe, field))
}

func scorePanel(m multiplier, probes int) {
	function(fmt.Sprintf("scorePanel%sx%d", m, probes),
		"(levels *uint8, terms *float32, quads, panel int, tile *byte, ahead, pace int)",
		fmt.Sprintf("is a panelKernel for a tile of %d.", probes))
	tile, pace := load("tile"), load("pace")
	ahead := loadPlus("levels", load("ahead"))
	groups := quadBytes / groupBytes // A lone probe reads the panel straight through.
	if probes > 1 {
		groups = 1
		emit("LSR $2, %v", pace) // each of the four strips prefetches its share
	}
	starts := signedStarts(tile, probes)
	eachStrip(groups, func(offset scalar) {
		p := products{multiplier: m, strip: loadPlus("levels", offset)}
		for _, start := range starts {
			sums := newVectors(groups * group)
			for _, sum := range sums {
				emit("VDUP %v, %v.S4", start, sum)
			}
			p.sums = append(p.sums, sums)
		}
		p.eachQuad = func() {
			for line := range groups {
				emit("PRFM %d(%v), PLDL2KEEP", line*groupBytes, ahead)
			}
			emit("ADD %v, %v", pace, ahead)
		}
		scoped(func() {
			p.rows = weightsOf(tile, probes)
			p.add()
		})
		places := bitPlaces()
		for probe, sums := range p.sums {
			scoped(func() { finishScores(sums, tile, probe, offset, places) })
		}
	})
	emit("RET")
}

func weightsOf(tile scalar, probes int) (weights []scalar) {
	for probe := range probes {
		r := fetch("MOVD", scoring(tile, probe, "Probe"))
		emit("MOVD %s, %v", r.at("PanelProbe_Weights"), r)
		weights = append(weights, r)
	}
	return weights
}

// signedStarts returns each probe's Start plus 128 times the sum of its
// weights, which makes up for the levels being stored less 128.
func signedStarts(tile scalar, probes int) (starts []scalar) {
	for probe := range probes {
		r := fetch("MOVD", scoring(tile, probe, "Probe"))
		emit("MOVW %s, %v", r.at("PanelProbe_Start"), r)
		starts = append(starts, r)
	}
	scoped(func() {
		sums := zeros(probes)
		eachLoad(weightsOf(tile, probes), func(loaded []vector, _ int) {
			for probe, weights := range loaded {
				saddlpBytes(weights, weights)
				sadalpHalves(sums[probe], weights)
			}
		})
		for probe, sum := range sums {
			emit("VADDV %v.S4, %[1]v", sum)
			emit("ADDW %v<<7, %v", fetch("VMOV", sum.String()+".S[0]"), starts[probe])
		}
	})
	return starts
}

// finishScores turns a probe's dots for a strip into its scores, and stores the groups in which one reaches the floor.
func finishScores(dots []vector, tile scalar, probe int, offset scalar, places vector) {
	factors := newVector()
	floor := broadcast(scoring(tile, probe, "Floor"))
	emit("FMOVQ %s, %s", fetch("MOVD", scoring(tile, probe, "Probe")).at("PanelProbe_Factors"), factors.f())
	terms := loadPlus("terms", offset)
	scoreByte := load("panel")
	scores, reached := fetch("MOVD", scoring(tile, probe, "Scores")), fetch("MOVD", scoring(tile, probe, "Reached"))
	emit("ADD %v<<8, %v, %[1]v", scoreByte, offset)
	emit("ADD %v, %v", scoreByte, scores)
	emit("ADD %v>>5, %v", scoreByte, reached)
	for dots := range slices.Chunk(dots, group) {
		for row := range panelTerms {
			scoped(func() { applyTerm(dots, term(terms, row), factors, row) })
		}
		scoped(func() {
			reaches := newVectors(group)
			skip := newLabel("skip")
			for i, score := range dots {
				fcmge(reaches[i], score, floor)
			}
			bits := bitmask(lowBytes(reaches), places)
			emit("MOVH.P %v, 2(%v)", bits, reached)
			emit("CBZ %v, %s", bits, skip)
			emit("VST1 %s, (%v)", list(dots, "B16"), scores)
			place(skip)
		})
		emit("ADD $%d, %v", groupBytes, terms)
		emit("ADD $%d, %v", groupBytes, scores)
	}
}

func applyTerm(dots, terms []vector, factors vector, row int) {
	for i, dot := range dots {
		if row > 0 {
			fmlaLane(dot, terms[i], factors, row)
			continue
		}
		scvtf(dot, dot)
		fmul(dot, dot, terms[i])
		fmulLane(dot, dot, factors, 0)
	}
}

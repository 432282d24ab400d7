package main

import "fmt"

const maxMove = 3

// advance goes from the last cells to the first, so that it reads each before writing it.
func advance() {
	function("advanceNEON", "(scores *float32, tags *int32, fits *float32, cells int, moves *float32)",
		"is advanceGo. Its cells do not count the first MaxMove.")
	scores, tags, fits, cells, moves := load("scores"), load("tags"), load("fits"), load("cells"), load("moves")
	weights := newVector()
	wait := broadcast(moves.at("Moves_Wait"))
	emit("FMOVQ %s, %s", moves.at("Moves_Weights"), weights.f())
	var costs [maxMove + 1]vector
	for k := range costs {
		costs[k] = broadcast(moves.at(fmt.Sprint("Moves_Costs+", 4*k)))
	}
	arrays := []scalar{scores, tags, fits}
	for _, r := range arrays {
		emit("ADD %v<<2, %v", cells, r)
	}
	countDown(cells, 4, func() {
		for _, r := range arrays {
			emit("SUB $%d, %v", vectorBytes, r)
		}
		back := func(r scalar, cells int) vector { return vectorAt(r, 4*(maxMove-cells)) }
		sum := back(fits, 0)
		tag := back(tags, 0)
		best := newVector()
		score := newVector()
		better := newVector()
		fmulLane(best, sum, weights, 0)
		fsub(best, best, costs[0])
		fmax(best, best, wait)
		fadd(best, best, back(scores, 0))
		for k := 1; k <= maxMove; k++ {
			if k > 1 {
				fadd(sum, sum, back(fits, k-1))
			}
			fmulLane(score, sum, weights, k)
			fsub(score, score, costs[k])
			fadd(score, score, back(scores, k))
			fcmgt(better, score, best)
			bit(best, score, better)
			bit(tag, back(tags, k), better)
		}
		emit("FMOVQ %s, %d(%v)", best.f(), 4*maxMove, scores)
		emit("FMOVQ %s, %d(%v)", tag.f(), 4*maxMove, tags)
	})
	emit("RET")
}

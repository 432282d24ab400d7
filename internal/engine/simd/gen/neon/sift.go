package main

import "fmt"

const (
	siftStep  = 16
	runsAhead = 12
)

func sift() {
	function("siftNEON", "(dst, entries, runs *uint32, count int, tested uint32) (n int)",
		"is siftGo for one or more runs.")
	dst := load("dst")
	entries := load("entries")
	run := load("runs")
	count := load("count")
	n := fetch("MOVD", "$0")
	tested := broadcast(argument("tested"))
	places := bitPlaces()
	ones, step := fetch("MOVD", "$-1"), fetch("MOVD", fmt.Sprint("$", siftStep))
	countDown(count, 1, func() {
		scoped(func() { prefetchRun(entries, run, count) })
		first := fetch("MOVWU", run.at("Run_Start"))
		left := fetch("MOVWU", run.at("Run_End"))
		at := newScalar()
		emit("SUB %v, %v", first, left)
		emit("ADD %v<<2, %v, %v", first, entries, at)
		pattern := broadcast(run.at("Run_Pattern"))
		errors := newVector()
		allowed := fetch("MOVWU", run.at("Run_Errors"))
		emit("CMP $32, %v", allowed)
		emit("CSEL LO, %v, %v, %[1]v", allowed, ones) // so that it fits a byte
		emit("VDUP %v, %v.B16", allowed, errors)
		countDown(left, siftStep, func() {
			xs := next(at)
			eachWith(eor, xs, pattern)
			eachWith(and, xs, tested)
			for _, x := range xs {
				cnt(x, x)
			}
			counts := fold(addpBytes, xs)
			cmhs(counts, errors, counts)
			passed := bitmask(counts, places)
			beyond := newScalar()
			emit("CMP %v, %v", step, left)
			emit("CSEL LT, %v, %v, %v", left, step, beyond)
			emit("LSL %v, %v, %[1]v", beyond, ones)
			// The step is always written, and kept only if it counts, with no branch.
			slot := newScalar()
			emit("ADD %v<<3, %v, %v", n, dst, slot)
			emit("BICS %v, %v", beyond, passed)
			emit("STPW (%v, %v), (%v)", first, passed, slot)
			emit("CINC NE, %v, %[1]v", n)
			emit("ADD %v, %v", step, first)
		})
		emit("ADD $Run__size, %v", run)
	})
	emit("MOVD %v, %s", n, argument("n"))
	emit("RET")
}

// prefetchRun asks for the first two cache lines of a later run, if there is one.
func prefetchRun(entries, run, count scalar) {
	none := newLabel("none")
	emit("CMP $%d, %v", runsAhead, count)
	emit("BLE %s", none)
	at := fetch("MOVWU", run.at(fmt.Sprintf("%d*Run__size+Run_Start", runsAhead)))
	emit("ADD %v<<2, %v, %[1]v", at, entries)
	emit("PRFM (%v), PLDL1KEEP", at)
	emit("PRFM 64(%v), PLDL1KEEP", at)
	place(none)
}

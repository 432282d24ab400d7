package main

import "fmt"

const tileInputs = 4

// The rows of simd.denseTerms.
const scaleRow, sumRow, biasRow = 0, 1, 2

func denseTiles() {
	for _, m := range multipliers {
		function("dense"+string(m), "(dst *float32, stride int, src *byte, panel *int8, quads int, terms *float32)",
			"is denseTileGo.")
		src := load("src")
		eachStrip(1, func(offset scalar) {
			p := products{multiplier: m, strip: loadPlus("panel", offset), toSigned: true}
			for r := range tileInputs {
				p.sums = append(p.sums, zeros(group))
				p.rows = append(p.rows, fetch("MOVD", quantised(src, r, "Levels")))
			}
			p.add()
			finishDense(p.sums, src, offset)
		})
		emit("RET")
	}
}

func quantised(src scalar, r int, field string) string {
	return src.at(fmt.Sprintf("%d*Quantised__size+Quantised_%s", r, field))
}

// finishDense scales the sums and adds them to dst. The levels were taken less
// 128, so the value of level 128 stands in for Low.
func finishDense(sums [][]vector, src, offset scalar) {
	dst := loadPlus("dst", offset)
	stride := load("stride")
	terms := loadPlus("terms", offset)
	scales, weightSums := term(terms, scaleRow), term(terms, sumRow)
	middle, step, levels := newVector(), newVector(), newVector()
	emit("FMOVS $(128.0), %s", levels.f())
	for r, row := range sums {
		emit("FMOVS %s, %s", quantised(src, r, "Low"), middle.f())
		emit("FMOVS %s, %s", quantised(src, r, "Step"), step.f())
		fmlaLane(middle, step, levels, 0)
		for _, sum := range row {
			scvtf(sum, sum)
			fmulLane(sum, sum, step, 0)
		}
		scoped(func() {
			totals := term(terms, biasRow)
			for i, total := range totals {
				fmla(total, row[i], scales[i])
				fmlaLane(total, weightSums[i], middle, 0)
			}
			emit("VLD1 (%v), %s", dst, list(row, "B16"))
			each(fadd, row, totals)
		})
		emit("VST1 %s, (%v)", list(row, "B16"), dst)
		emit("ADD %v<<2, %v", stride, dst)
	}
}

func extremes() {
	function("extremesNEON", "(src *float32, n int) (low, high float32)", "is extremesGo.")
	src := load("src")
	lows, highs := peek(src), peek(src)
	countDown(load("n"), groupFloats, func() {
		xs := next(src)
		each(fmin, lows, xs)
		each(fmax, highs, xs)
	})
	low, high := fold(fmin, lows), fold(fmax, highs)
	fminv(low, low)
	fmaxv(high, high)
	emit("FMOVS %s, %s", low.f(), argument("low"))
	emit("FMOVS %s, %s", high.f(), argument("high"))
	emit("RET")
}

func toLevels() {
	function("toLevelsNEON", "(dst *uint8, src *float32, n int, low, scale float32)",
		"is toLevelsGo. Its conversion saturates, which raises what is below low.")
	dst, src := load("dst"), load("src")
	low, scale, half := broadcast(argument("low")), broadcast(argument("scale")), broadcast("$(0.5)")
	countDown(load("n"), groupFloats, func() {
		xs := next(src)
		eachWith(fsub, xs, low)
		eachWith(fmul, xs, scale)
		eachWith(fadd, xs, half)
		for _, x := range xs {
			fcvtzu(x, x)
		}
		write([]vector{lowBytes(xs)}, dst)
	})
	emit("RET")
}

func mulAdd() {
	function("mulAddNEON", "(dst, a, b *float32, n int)", "is mulAddGo.")
	dst, a, b := load("dst"), load("a"), load("b")
	countDown(load("n"), groupFloats, func() {
		sums := peek(dst)
		as := next(a)
		bs := next(b)
		for i, sum := range sums {
			fmla(sum, as[i], bs[i])
		}
		write(sums, dst)
	})
	emit("RET")
}

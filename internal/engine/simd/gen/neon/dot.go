package main

const dotBlock = 64

func dot() {
	function("dotNEON", "(a, b *float32, blocks int) (sum float32)", "is dotGo for one or more blocks.")
	a := load("a")
	b := load("b")
	sums := zeros(2 * group)
	as, bs := newVectors(group), newVectors(group)
	countDown(load("blocks"), 1, func() {
		for first := 0; first < dotBlock/4; first += group {
			read(as, a)
			read(bs, b)
			for i := range group {
				fmla(sums[(first+i)%len(sums)], as[i], bs[i])
			}
		}
	})
	sum := fold(fadd, sums)
	faddp(sum, sum, sum)
	faddp(sum, sum, sum)
	emit("FMOVS %s, %s", sum.f(), argument("sum"))
	emit("RET")
}

package main

import "fmt"

const spectrumSize = 256

func butterflies() {
	const half, imaginary = spectrumSize / 2 * 4, spectrumSize * 4 // offsets in a Spectrum
	function("butterfliesNEON", "(dst, src, twiddles *float32)", "is butterfliesGo.")
	dstRe := load("dst")
	dstIm := newScalar()
	src := load("src")
	twiddles := load("twiddles")
	emit("ADD $%d, %v, %v", imaginary, dstRe, dstIm)
	countDown(fetch("MOVD", fmt.Sprint("$", half)), vectorBytes, func() {
		re, im := newVectors(2), newVectors(2) // the even outputs and the odd
		aRe, bRe := vectorAt(src, 0), vectorAt(src, half)
		aIm, bIm := vectorAt(src, imaginary), vectorAt(src, imaginary+half)
		twiddleRe, twiddleIm := vectorAt(twiddles, 0), vectorAt(twiddles, imaginary)
		fadd(re[0], aRe, bRe)
		fadd(im[0], aIm, bIm)
		fsub(aRe, aRe, bRe)
		fsub(aIm, aIm, bIm)
		fmul(re[1], aRe, twiddleRe)
		fmul(im[1], aIm, twiddleRe)
		fmls(re[1], aIm, twiddleIm)
		fmla(im[1], aRe, twiddleIm)
		emit("VST2.P %s, %d(%v)", list(re, "S4"), 2*vectorBytes, dstRe)
		emit("VST2.P %s, %d(%v)", list(im, "S4"), 2*vectorBytes, dstIm)
		emit("ADD $%d, %v", vectorBytes, src)
		emit("ADD $%d, %v", vectorBytes, twiddles)
	})
	emit("RET")
}

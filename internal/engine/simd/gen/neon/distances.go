package main

import "slices"

const distanceCodes = 32

func distances() {
	function("distancesNEON", "(dst *int32, strips, code, mask *uint64, codes, words int)",
		"is distancesGo. It counts each quarter of a word in 16 bits.")
	dst, strips, stride := load("dst"), load("strips"), load("codes")
	countDown(load("codes"), distanceCodes, func() {
		counts := zeros(distanceCodes / 2)
		code := load("code")
		mask := load("mask")
		strip := fetch("MOVD", strips.String())
		countDown(load("words"), 1, func() {
			word := newVector()
			counted := newVector()
			others := newVectors(group)
			at := fetch("MOVD", strip.String())
			emit("VLD1R.P 8(%v), [%v.D2]", code, word)
			emit("VLD1R.P 8(%v), [%v.D2]", mask, counted)
			for counts := range slices.Chunk(counts, group) {
				read(others, at)
				eachWith(eor, others, word)
				eachWith(and, others, counted)
				for i, other := range others {
					cnt(other, other)
					uadalpBytes(counts[i], other)
				}
			}
			emit("ADD %v<<3, %v", stride, strip)
		})
		for pair := range slices.Chunk(counts, 2) {
			uaddlpHalves(pair[0], pair[0])
			uaddlpHalves(pair[1], pair[1])
			write([]vector{fold(addpWords, pair)}, dst)
		}
		emit("ADD $%d, %v", 8*distanceCodes, strips)
	})
	emit("RET")
}

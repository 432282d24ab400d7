package browser

import (
	"github.com/engram/engram/acceptance/internal/rig"
)

func comparingByTanimoto(p tab) {
	server := rig.Start(p.t, "")
	p.visit(server.URL)
	p.click("#networks-create")
	p.set("#new-measure", "Tanimoto similarity")
	p.press("#networks-form [name=name]", "molecules"+tabKey+"64"+enter)
	p.wait("#networks-summary", "0 codes of 64 bits, by Tanimoto")
	// The probe differs from small in the fewest bits, but has half of those of big.
	p.choose("#upload", writeFile(p.t, "molecules.csv",
		"id,hex\nbig,000000000000ffff\nbigger,00000000000fffff\nsmall,0000000000000001\nfar,ff00000000000000\n"))
	p.wait("#networks-summary", "4 codes")

	p.press("#lookup", "00000000000000ff"+enter)
	p.wait("#lookup-answer th", "Similarity")
	p.wait("#lookup-answer tbody tr:first-child", "big0.500")
	p.click("#lookup-form summary")
	p.press(option("#lookup-form", "min_similarity"), "0.6"+enter)
	p.wait("#lookup-answer", "No code lies at a similarity of 0.6 or more")
	p.retype(option("#lookup-form", "min_similarity"), "0.45"+enter)
	p.wait("#lookup-answer tbody tr:only-child", "big0.500")

	p.click("#network-duplicates summary")
	p.set(option("#duplicates-form", "clusters"), "every near pair")
	p.press(option("#duplicates-form", "min_similarity"), "0.7"+enter)
	p.wait("#duplicates tbody tr:only-child", "bigbigger0.800")
	p.inspect("tanimoto")
}

package browser

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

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

func groupingCodes(p tab) {
	const length, people = 256, 60
	random := rand.New(rand.NewPCG(1, 2))
	near := func(face []float64) []float64 {
		picture := make([]float64, length)
		for i := range picture {
			picture[i] = face[i] + 0.9*random.NormFloat64()
		}
		return picture
	}
	spell := func(values []float64) string {
		text, err := json.Marshal(values)
		rig.Must(p.t, err)
		return string(text)
	}
	var codes strings.Builder
	var face []float64
	for person := range people {
		face = near(make([]float64, length))
		for picture := range 2 {
			fmt.Fprintf(&codes, `{"id":"p%d-%d","values":%s,"metadata":{"person":"Person %[1]d"}}`+"\n", person, picture, spell(near(face)))
		}
	}
	server := rig.Start(p.t, "")
	server.Do(p.t, "PUT", "/v1/networks/faces", fmt.Sprintf(`{"length":%d,"kind":"analogue"}`, length))
	server.Send(p.t, "POST", "/v1/networks/faces/codes", "application/x-ndjson", codes.String())
	p.visit(server.URL)

	p.set("#lookup", spell(near(make([]float64, length))))
	p.press("#lookup", enter)
	p.wait("#lookup-answer .verdict", "no match")
	p.wait("#lookup-answer dt", "Chance that something unrelated fits as well")

	p.set("#lookup", spell(near(face)))
	p.click("#lookup-form summary")
	p.press(`#lookup-form [data-name="group_by"] input`, "person"+enter)
	p.wait("#lookup-answer .verdict", "Person 59match")
	p.wait("#lookup-answer dl", "Nearest code of the groupp59-")
	p.inspect("groups")

	p.retype(`#lookup-form [data-name="group_by"] input`, "")
	p.click("#network-settings summary")
	p.press(option("#defaults", "group_by"), "person"+enter)
	p.wait("#network-rule", "Codes with the same “person” count as one thing.")
	p.press("#lookup", enter)
	p.wait("#lookup-answer .verdict", "Person 59match")
	p.click(`#lookup-form [data-name="group_by"] .lift`)
	p.press("#lookup", enter)
	p.wait("#lookup-answer tbody tr", "p59-")
	if p.shows("#lookup-answer .verdict", "Person 59") {
		p.t.Error("the network's grouping was not set aside")
	}
}

func repeatedProbesHaveOneVote(p tab) {
	p.openHashes()
	p.set("#lookup", strings.Repeat(hash(55)+"\n", 5)+hash(31)+"\n"+hash(32))
	p.set("#lookup-mode", "let them vote")
	p.press("#lookup-group", "video"+enter)
	p.wait("#lookup-answer tbody tr:first-child", "v3222")
	p.wait("#lookup-answer tbody tr:last-child", "v5151")
}

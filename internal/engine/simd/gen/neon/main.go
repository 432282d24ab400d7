// Command neon writes the kernels for arm64. They need only ARMv8.0, except
// those named DotProd.
//
// An instruction is a call whose first operand is the destination, as in Arm's
// manual. What Go's assembler spells well, such as loads and branches, is
// written in its own syntax with emit.
package main

//go:generate go run .

func main() {
	writeFile("butterfly", butterflies)
	writeFile("dense", denseTiles, extremes, toLevels, mulAdd)
	writeFile("distances", distances)
	writeFile("dot", dot)
	writeFile("mix", mix)
	writeFile("panel", scorePanels)
	writeFile("planes", addPlanes, exceeding, loadTile, screen)
	writeFile("sift", sift)
	writeFile("trellis", advance)
	writeStubs()
}

package mp3

// Block types, which choose the inverse MDCT's window.
const (
	normalBlock = iota
	startBlock
	shortBlock
	stopBlock
)

type sideInfo struct {
	mainDataBegin int           // bytes by which the frame's main data start before its own
	granules      [2][2]granule // by granule and channel
}

// granule says how one granule of one channel is coded.
type granule struct {
	bits int // of scale factors and Huffman codes

	layout    *layout
	blockType int

	gain               int
	windowGain         [windows]int
	compression        int     // the code for the scale factors' sizes
	reuse              [4]bool // the standard's scfsi: which groups of scale factors are the first granule's
	preEmphasis        bool
	coarse             bool // a scale factor's step is 6 dB, not 3
	intensityPositions bool // the scale factors place the first channel between left and right

	regionEnds [3]int // lines; those before the last end are coded in pairs
	tables     [3]int
	fixedQuads bool // the lines after the regions take four bits for every four
}

func readSideInfo(r *bitReader, h Header) sideInfo {
	var side sideInfo
	if h.lowRate {
		side.mainDataBegin = r.read(8)
		r.position += h.Channels // private bits
	} else {
		side.mainDataBegin = r.read(9)
		r.position += 7 - 2*h.Channels
		for c := range h.Channels {
			for group := range 4 {
				side.granules[1][c].reuse[group] = r.flag()
			}
		}
	}
	for index := range h.granules() {
		for c := range h.Channels {
			g := &side.granules[index][c]
			g.intensityPositions = h.intensity && c == 1
			g.read(r, h)
		}
	}
	return side
}

func (g *granule) read(r *bitReader, h Header) {
	g.bits = r.read(12)
	pairedLines := min(2*r.read(9), lines)
	g.gain = r.read(8)
	if h.lowRate {
		g.compression = r.read(9)
	} else {
		g.compression = r.read(4)
	}
	b := bandsByRate[h.Rate]
	windowSwitching := r.flag()
	if windowSwitching {
		g.readSwitched(r, b)
	} else {
		g.readPlain(r, b)
	}
	g.regionEnds = [...]int{min(g.regionEnds[0], pairedLines), min(g.regionEnds[1], pairedLines), pairedLines}
	if !h.lowRate {
		g.preEmphasis = r.flag()
	}
	g.coarse = r.flag()
	g.fixedQuads = r.flag()
}

// readPlain reads the fields of a granule with the normal window.
func (g *granule) readPlain(r *bitReader, b *bands) {
	for region := range g.tables {
		g.tables[region] = r.read(5)
	}
	first := r.read(4) + 1
	second := min(first+r.read(3)+1, len(b.long)-1)
	g.layout = &b.layouts[longBlock]
	g.regionEnds = [3]int{b.long[first], b.long[second]}
}

// readSwitched reads the fields of a granule with another window.
func (g *granule) readSwitched(r *bitReader, b *bands) {
	g.blockType = r.read(2)
	mixed := r.flag()
	g.tables = [3]int{r.read(5), r.read(5)}
	for window := range g.windowGain {
		g.windowGain[window] = r.read(3)
	}
	g.layout = &b.layouts[longBlock]
	g.regionEnds = [3]int{b.long[8], lines}
	if g.blockType == shortBlock {
		g.layout = &b.layouts[shortBlocks]
		g.regionEnds[0] = windows * b.short[3]
		if mixed {
			g.layout = &b.layouts[mixedBlocks]
		}
	}
}

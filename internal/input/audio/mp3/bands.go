package mp3

// windows is how many short blocks a granule has.
const windows = 3

// bandEdges are the scale factor bands of a sample rate, for a long block and
// for one short block.
type bandEdges struct {
	long  [23]int
	short [14]int
}

var edges16k = bandEdges{
	[...]int{0, 6, 12, 18, 24, 30, 36, 44, 54, 66, 80, 96, 116, 140, 168, 200, 238, 284, 336, 396, 464, 522, 576},
	[...]int{0, 4, 8, 12, 18, 26, 36, 48, 62, 80, 104, 134, 174, 192},
}

var bandsByRate = map[int]*bands{
	48000: newBands(bandEdges{
		[...]int{0, 4, 8, 12, 16, 20, 24, 30, 36, 42, 50, 60, 72, 88, 106, 128, 156, 190, 230, 276, 330, 384, 576},
		[...]int{0, 4, 8, 12, 16, 22, 28, 38, 50, 64, 80, 100, 126, 192},
	}),
	44100: newBands(bandEdges{
		[...]int{0, 4, 8, 12, 16, 20, 24, 30, 36, 44, 52, 62, 74, 90, 110, 134, 162, 196, 238, 288, 342, 418, 576},
		[...]int{0, 4, 8, 12, 16, 22, 30, 40, 52, 66, 84, 106, 136, 192},
	}),
	32000: newBands(bandEdges{
		[...]int{0, 4, 8, 12, 16, 20, 24, 30, 36, 44, 54, 66, 82, 102, 126, 156, 194, 240, 296, 364, 448, 550, 576},
		[...]int{0, 4, 8, 12, 16, 22, 30, 42, 58, 78, 104, 138, 180, 192},
	}),
	24000: newBands(bandEdges{
		[...]int{0, 6, 12, 18, 24, 30, 36, 44, 54, 66, 80, 96, 114, 136, 162, 194, 232, 278, 332, 394, 464, 540, 576},
		[...]int{0, 4, 8, 12, 18, 26, 36, 48, 62, 80, 104, 136, 180, 192},
	}),
	22050: newBands(bandEdges{edges16k.long, [...]int{0, 4, 8, 12, 18, 24, 32, 42, 56, 74, 100, 132, 174, 192}}),
	16000: newBands(edges16k),
	12000: newBands(edges16k),
	11025: newBands(edges16k),
	8000: newBands(bandEdges{
		[...]int{
			0, 12, 24, 36, 48, 60, 72, 88, 108, 132, 160, 192, 232, 280, 336, 400, 476, 566, 568, 570, 572, 574, 576,
		},
		[...]int{0, 8, 16, 24, 36, 52, 72, 96, 124, 160, 162, 164, 166, 192},
	}),
}

// shape is how a granule is divided into blocks.
type shape int

const (
	longBlock   shape = iota
	shortBlocks       // three of them
	mixedBlocks       // long for the lowest lines, short above
)

// band is a run of lines that share a scale factor.
type band struct {
	start, end int
	window     int // which short block, for a band that is not long
}

// layout lists a granule's bands in the order in which they are sent.
type layout struct {
	shape     shape
	bands     []band
	longBands int // the long ones come first
	longLines int
}

// bands holds a sample rate's band edges, and the layout that they give each shape.
type bands struct {
	bandEdges
	layouts [3]layout // by shape
}

func newBands(edges bandEdges) *bands {
	b := &bands{bandEdges: edges}
	longLinesByShape := [...]int{longBlock: lines, shortBlocks: 0, mixedBlocks: windows * edges.short[3]}
	for s, longLines := range longLinesByShape {
		l := layout{shape: shape(s), longLines: longLines}
		for ; edges.long[l.longBands] < longLines; l.longBands++ {
			l.bands = append(l.bands, band{start: edges.long[l.longBands], end: edges.long[l.longBands+1]})
		}
		for i, edge := range edges.short[:len(edges.short)-1] {
			if windows*edge < longLines {
				continue
			}
			width := edges.short[i+1] - edge
			for window := range windows {
				start := windows*edge + window*width
				l.bands = append(l.bands, band{start: start, end: start + width, window: window})
			}
		}
		b.layouts[s] = l
	}
	return b
}

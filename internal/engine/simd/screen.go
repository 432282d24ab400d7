package simd

import (
	"math"
	"slices"
	"unsafe"
)

// A tile is so many planes of so many columns, which fit the first-level cache.
const (
	tilePlanes    = 256
	ScreenColumns = 2
	tileWords     = ScreenColumns * ColumnWords
	tilePlaneSize = 8 * tileWords // in bytes
)

const (
	// screenGroup is how many planes the kernel sums in one step.
	screenGroup = 32
	// minScreenDepth leaves room for twice the count of a whole tile.
	minScreenDepth = 10
)

// Screen tests a matrix of planes for many probes at once. For each probe it
// totals a code's starting number and 2 for each listed plane that has the
// code's bit set, and holds that against the probe's bound.
//
// AddPlanes waits for the second-level cache. A Screen copies a tile at a time
// into the first level, and applies every probe's list to it there.
type Screen struct {
	tile    Planes // and then an empty plane, which pads a list to whole groups
	start   Planes
	totals  Planes // of each probe, or of one at a time if there is only one tile
	depth   int
	passes  [][]tally // for each tile down the matrix, a tally for each probe
	offsets []uint16
}

// tally is one probe's work on a tile. The kernels read it by its layout.
type tally struct {
	offsets     *uint16 // in bytes, of the planes in the tile
	groups      int     // of offsets
	from, to    *uint64 // totals of the screen's depth, with a tile's width and stride
	limit, flip uint64  // as for exceedingGo
}

// Reset prepares for a matrix of so many planes, totals of so many bits, and a
// probe for each list. A list is in ascending order, and may be padded with
// numbers past the last plane. Until its SetBound, a probe selects nothing.
func (s *Screen) Reset(planes, depth int, lists [][]uint32) {
	tiles := (planes + tilePlanes - 1) / tilePlanes
	if tiles == 0 || len(lists) == 0 || depth > maxNumberDepth {
		panic("simd: a Screen of unfit sizes")
	}
	s.depth = max(depth, minScreenDepth)
	s.tile.Reshape(tilePlanes+1, ScreenColumns)
	clear(s.tile.plane(tilePlanes))
	s.start.Reshape(s.depth, ScreenColumns)
	s.totals.Reshape(s.depth*len(lists), ScreenColumns)

	room := 0
	for _, list := range lists {
		room += len(list) + tiles*screenGroup
	}
	s.offsets = resized(s.offsets, room)
	s.passes = resized(s.passes, tiles)
	rest := slices.Clone(lists)
	free := s.offsets
	for pass := range s.passes {
		s.passes[pass] = resized(s.passes[pass], len(lists))
		first := pass * tilePlanes
		for probe, list := range rest {
			taken, groups := fillOffsets(free, list, first, min(planes, first+tilePlanes))
			totals := s.totalsOf(probe)
			t := tally{
				offsets: &free[0],
				groups:  groups,
				from:    &totals.words[0],
				to:      &totals.words[0],
				limit:   math.MaxUint64,
			}
			if pass == 0 {
				t.from = &s.start.words[0]
			}
			s.passes[pass][probe] = t
			rest[probe] = list[taken:]
			free = free[groups*screenGroup:]
		}
	}
}

// fillOffsets writes the offsets of the planes in [first, end) with which a list
// starts, as one or more whole groups.
func fillOffsets(dst []uint16, list []uint32, first, end int) (taken, groups int) {
	for ; taken < len(list) && int(list[taken]) < end; taken++ {
		plane := int(list[taken]) - first
		if plane < 0 || taken == tilePlanes {
			panic("simd: a Screen's list is not ascending")
		}
		dst[taken] = uint16(plane * tilePlaneSize)
	}
	groups = max(1, (taken+screenGroup-1)/screenGroup)
	for i := taken; i < groups*screenGroup; i++ {
		dst[i] = tilePlanes * tilePlaneSize
	}
	return taken, groups
}

func (s *Screen) totalsOf(probe int) Planes {
	if len(s.passes) == 1 {
		probe = 0
	}
	return s.totals.Slice(probe*s.depth, (probe+1)*s.depth)
}

// SetBound says which totals a probe selects from now on.
func (s *Screen) SetBound(probe int, b Bound) {
	t := &s.passes[len(s.passes)-1][probe]
	t.limit = b.Limit
	t.flip = spread(b.Negate)
}

// Run screens the codes of src, whose starting numbers are in start. It goes
// ScreenColumns at a time, and calls found where a probe's bound selects any code
// of them, with their first column and the probe's totals. It may also call
// found needlessly for an odd last column. The totals last until found returns.
func (s *Screen) Run(src, start Planes, found func(probe, column int, totals Planes)) {
	if src.width != start.width || start.count > s.depth || (src.count+tilePlanes-1)/tilePlanes != len(s.passes) {
		panic("simd: a Screen run on unfit sizes")
	}
	s.start.Fill(0)
	var next, numbers Planes
	next.setToTile(&src, 0, 0)
	for column := 0; column < src.Columns(); column += ScreenColumns {
		numbers.setToTile(&start, 0, column)
		copyTile(&s.start, &numbers)
		columns := numbers.Columns()
		for pass, tallies := range s.passes {
			copyTile(&s.tile, &next)
			// The kernel prefetches the next tile while it works on this one.
			switch {
			case pass+1 < len(s.passes):
				next.setToTile(&src, pass+1, column)
			case column+ScreenColumns < src.Columns():
				next.setToTile(&src, 0, column+ScreenColumns)
			}
			for probe := 0; ; probe++ {
				probe = screen(s, tallies, probe, &next)
				if probe == len(tallies) {
					break
				}
				found(probe, column, s.totalsOf(probe).Crop(0, columns))
			}
		}
	}
}

// setToTile makes p a view of src's tile in some pass, from a column on.
func (p *Planes) setToTile(src *Planes, pass, column int) {
	p.words = src.words[pass*tilePlanes*src.stride+column*ColumnWords:]
	p.count = min(tilePlanes, src.count-pass*tilePlanes)
	p.width = min(tileWords, src.width-column*ColumnWords)
	p.stride = src.stride
}

func copyTile(dst, src *Planes) {
	if src.width == tileWords {
		loadTile(dst, src)
		return
	}
	loadTileGo(dst, src)
}

func loadTileGo(dst, src *Planes) {
	for i := range src.count {
		copy(dst.plane(i), src.plane(i))
	}
}

// screenGo works through the tallies from first on, and returns the number of
// the first that selects a code, or else len(tallies).
func screenGo(s *Screen, tallies []tally, first int) int {
	var (
		list        [tilePlanes]uint32
		all, chosen [tileWords]uint64
	)
	for i := range all {
		all[i] = math.MaxUint64
	}
	for probe := first; probe < len(tallies); probe++ {
		t := &tallies[probe]
		offsets := unsafe.Slice(t.offsets, t.groups*screenGroup)
		for i, offset := range offsets {
			list[i] = uint32(offset / tilePlaneSize)
		}
		totals := s.totalsOf(probe)
		copy(totals.words, unsafe.Slice(t.from, s.depth*tileWords))
		twos := totals.Slice(1, s.depth)
		addPlanesGo(&twos, &s.tile, list[:len(offsets)], 0)
		if exceedingGo(chosen[:], all[:], &totals, t.limit, t.flip) {
			return probe
		}
	}
	return len(tallies)
}

// resized returns a slice of n arbitrary elements, reusing s if it can.
func resized[E any](s []E, n int) []E { return slices.Grow(s[:0], n)[:n] }

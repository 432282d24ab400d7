package phones

import (
	_ "embed"
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

//go:embed babble.bin
var babble []byte

// Babble is kept as a byte for each band of each frame.
const (
	leastDecibels = -75
	unitDecibels  = 0.5
)

// Babble returns a minute and a half of meaningless speech in many synthetic
// voices. It shows how well a word fits speech that is not that word.
func Babble() []features.Frame {
	frames := make([]features.Frame, len(babble)/features.Bands)
	for i, units := range babble {
		frames[i/features.Bands][i%features.Bands] = float32(math.Pow(10, (leastDecibels+unitDecibels*float64(units))/10))
	}
	return frames
}

// AppendBabble appends frames in the form of babble.bin.
func AppendBabble(dst []byte, frames []features.Frame) []byte {
	for t := range frames {
		for _, power := range &frames[t] {
			dst = append(dst, byte(min(max((decibels(power, 1)-leastDecibels)/unitDecibels+0.5, 0), math.MaxUint8)))
		}
	}
	return dst
}

package strangers

import (
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/engine/memory/pattern"
)

// Hashes are the columns of the corpora's tables of pictures.
var Hashes = []string{"pdq", "phash", "dhash", "ahash"}

// Hashed reads a table of pictures. It stores one subject by one hash, and its
// strangers are the pictures of all other subjects but letters and signs.
func Hashed(path, subject, hash string) (Set, error) {
	file, err := os.Open(path)
	if err != nil {
		return Set{}, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return Set{}, err
	}
	subjects := slices.Index(rows[0], "subject")
	originals := slices.Index(rows[0], hash)
	edits := slices.Index(rows[0], hash+"_copy")
	set := Set{Kind: pattern.Binary}
	for _, row := range rows[1:] {
		original, err := fromHex(row[originals])
		if err != nil {
			return Set{}, err
		}
		edited, err := fromHex(row[edits])
		if err != nil {
			return Set{}, err
		}
		switch row[subjects] {
		case subject:
			set.Stored = append(set.Stored, original)
			set.Copies = append(set.Copies, edited)
		case "symbols":
		default:
			set.Strangers = append(set.Strangers, original)
		}
	}
	return set, nil
}

func fromHex(text string) ([]float64, error) {
	length := 4 * len(text)
	signs := pattern.NewBits(length)
	err := pattern.ParseHex(signs, length, text)
	return pattern.Probe{Signs: signs}.Numbers(length), err
}

// Debian's dataset-fashion-mnist keeps its test and its training pictures here
// (Xiao, Rasul and Vollgraf, Zalando Research).
const (
	FashionPath         = "/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz"
	FashionTrainingPath = "/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz"
)

// Fashion is grey pictures of clothes, of 28 × 28 levels from 0 to 255.
type Fashion [][]float64

// ReadFashion reads the pictures in one of those files.
func ReadFashion(path string) (Fashion, error) {
	const (
		headerBytes = 16
		pixels      = 28 * 28
	)
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	expanded, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(expanded)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var pictures Fashion
	for levels := range slices.Chunk(data[headerBytes:], pixels) {
		picture := make([]float64, pixels)
		for t, level := range levels {
			picture[t] = float64(level)
		}
		pictures = append(pictures, picture)
	}
	return pictures, nil
}

// Vectors stores the first pictures as they are. Its copies are brighter and grainy.
func (f Fashion) Vectors(rng *rand.Rand, codes int) Set {
	edit := func(rng *rand.Rand, level float64) float64 { return min(max(1.1*level+10*rng.NormFloat64(), 0), 255) }
	return Set{
		Kind:      pattern.Analogue,
		Stored:    f[:codes],
		Copies:    Edited(rng, f[:codes], copies, edit),
		Strangers: f[len(f)-strangers:],
	}
}

// Silhouettes stores the first pictures in black and white, with a share of each copy flipped.
func (f Fashion) Silhouettes(rng *rand.Rand, codes int, flipped float64) Set {
	threshold := func(_ *rand.Rand, level float64) float64 {
		if level > 60 {
			return 1
		}
		return -1
	}
	stored := Edited(rng, f, codes, threshold)
	others := Edited(rng, f[len(f)-strangers:], strangers, threshold)
	return Set{
		Kind:      pattern.Binary,
		Stored:    stored,
		Copies:    Edited(rng, stored, copies, Flip(flipped)),
		Strangers: others,
	}
}

// AgainstNoise returns the set with uniform noise for its strangers.
func (s Set) AgainstNoise(rng *rand.Rand) Set {
	uniform := func(rng *rand.Rand, _ float64) float64 { return rng.Float64() }
	s.Strangers = drawn(rng, strangers, len(s.Stored[0]), uniform)
	return s
}

// Centred returns the set with each pattern's mean taken out.
func (s Set) Centred() Set {
	centred := func(patterns [][]float64) (result [][]float64) {
		for _, values := range patterns {
			values = slices.Clone(values)
			floats.AddConst(-stat.Mean(values, nil), values)
			result = append(result, values)
		}
		return result
	}
	return Set{Kind: s.Kind, Stored: centred(s.Stored), Copies: centred(s.Copies), Strangers: centred(s.Strangers)}
}

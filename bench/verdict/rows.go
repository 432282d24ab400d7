package main

import (
	"errors"
	"math/rand/v2"

	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/strangers"
)

// byEachHash stores some subjects of a table of pictures in turn, by each hash.
func byEachHash(table string, subjects ...string) ([]strangers.Set, error) {
	var sets []strangers.Set
	for _, subject := range subjects {
		for _, hash := range strangers.Hashes {
			set, err := strangers.Hashed(testenv.DataPath("codes/pictures-"+table+".csv"), subject, hash)
			if err != nil {
				return nil, err
			}
			sets = append(sets, set)
		}
	}
	return sets, nil
}

func each(sets []strangers.Set, change func(strangers.Set) strangers.Set) []strangers.Set {
	changed := make([]strangers.Set, len(sets))
	for i, set := range sets {
		changed[i] = change(set)
	}
	return changed
}

func allRows(rng *rand.Rand) ([]row, error) {
	stamps, stampsErr := byEachHash("stamps", "animals")
	clipart, clipartErr := byEachHash("clipart", "animals")
	// The model was designed without these subjects.
	otherStamps, otherStampsErr := byEachHash("stamps", "food", "vehicles", "household")
	otherClipart, otherClipartErr := byEachHash("clipart", "buildings", "plants", "education", "decorations")
	fashion, fashionErr := strangers.ReadFashion(strangers.FashionPath)
	if err := errors.Join(stampsErr, clipartErr, otherStampsErr, otherClipartErr, fashionErr); err != nil {
		return nil, err
	}
	vectors := func(codes int) []strangers.Set {
		set := fashion.Vectors(rng, codes)
		return []strangers.Set{set, set.Centred()}
	}
	probed := func(edit strangers.Edit) []strangers.Set {
		return each(stamps, func(s strangers.Set) strangers.Set { return s.WithProbes(rng, edit) })
	}
	noise := fashion.Vectors(rng, 500).AgainstNoise(rng)
	return []row{
		{"144 stamps, by four hashes", stamps},
		{"20 of them", each(stamps, func(s strangers.Set) strangers.Set { return s.First(20) })},
		{"144, a quarter of each probe unknown", probed(strangers.Hide(0.25))},
		{"144, probes of noisy confidences", probed(strangers.Gaussian(0.5))},
		{"285 pieces of clip art, with near-duplicates", clipart},
		{"Seven other subjects, of 23 to 68 pictures", append(otherStamps, otherClipart...)},
		{"20 grey pictures, all positive and centred", vectors(20)},
		{"500 of them", vectors(500)},
		{"5,000 of them", vectors(5000)},
		{"500, against uniform noise", []strangers.Set{noise, noise.Centred()}},
		{"500 silhouettes, 20% flipped", []strangers.Set{fashion.Silhouettes(rng, 500, 0.2)}},
		{"500 codes that repeat each bit 8 times, 25% flipped", []strangers.Set{
			strangers.Repeated(rng, 500, 256, 8, 0.25),
		}},
		{"1,000 vectors in 20 and in 200 clusters", []strangers.Set{
			strangers.Clustered(rng, 1000, 20),
			strangers.Clustered(rng, 1000, 200),
		}},
		{"1,000 random codes, 30% flipped", []strangers.Set{strangers.Repeated(rng, 1000, 256, 1, 0.3)}},
	}, nil
}

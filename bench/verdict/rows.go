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

// plainRows have some hundreds of distinct things of one kind.
func plainRows(rng *rand.Rand) ([]row, error) {
	stamps, stampsErr := byEachHash("stamps", "animals")
	clipart, clipartErr := byEachHash("clipart", "animals")
	// None of these subjects is stored when the constants are fitted.
	otherStamps, otherStampsErr := byEachHash("stamps", "food", "vehicles", "household")
	otherClipart, otherClipartErr := byEachHash("clipart", "buildings", "plants", "education", "decorations")
	fashion, fashionErr := strangers.ReadFashion(strangers.FashionPath)
	if err := errors.Join(stampsErr, clipartErr, otherStampsErr, otherClipartErr, fashionErr); err != nil {
		return nil, err
	}
	vectors := func(codes int) []strangers.Set {
		var sets []strangers.Set
		for draw := range 3 {
			set := fashion[500*draw:].Vectors(rng, codes)
			sets = append(sets, set, set.Centred())
		}
		return sets
	}
	probed := func(edit strangers.Edit) []strangers.Set {
		return each(stamps, func(s strangers.Set) strangers.Set { return s.WithProbes(rng, edit) })
	}
	var silhouettes []strangers.Set
	for draw := range 5 {
		silhouettes = append(silhouettes, fashion[500*draw:].Silhouettes(rng, 500, 0.2))
	}
	noise := fashion.Vectors(rng, 500).AgainstNoise(rng)
	return []row{
		{name: "144 stamps, by four hashes", sets: stamps},
		{name: "20 of them", sets: each(stamps, func(s strangers.Set) strangers.Set { return s.First(20) })},
		{name: "144, a quarter of each probe unknown", sets: probed(strangers.Hide(0.25))},
		{name: "144, probes of noisy confidences", sets: probed(strangers.Gaussian(0.5))},
		{name: "285 pieces of clip art, with near-duplicates", sets: clipart},
		{name: "Seven other subjects, of 23 to 68 pictures", sets: append(otherStamps, otherClipart...)},
		{name: "20 grey pictures, all positive and centred", sets: vectors(20)},
		{name: "500 of them", sets: vectors(500)},
		{name: "5,000 of them", sets: vectors(5000)},
		{name: "500, against uniform noise", sets: []strangers.Set{noise, noise.Centred()}},
		{name: "500 silhouettes, 20% flipped", sets: silhouettes},
		{name: "500 codes that repeat each bit 8 times, 25% flipped", sets: []strangers.Set{
			strangers.Repeated(rng, 500, 256, 8, 0.25),
		}},
		{name: "1,000 vectors in 20 and in 200 clusters", sets: []strangers.Set{
			strangers.Clustered(rng, 1000, 20),
			strangers.Clustered(rng, 1000, 200),
		}},
		{name: "1,000 random codes, 30% flipped", sets: []strangers.Set{strangers.Repeated(rng, 1000, 256, 1, 0.3)}},
	}, nil
}

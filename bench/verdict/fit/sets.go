package main

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/engram/engram/bench/verdict/internal/corpus"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/strangers"
)

// family is some sets whose shares of matches are taken together.
type family struct {
	name string
	// weight is what a missed copy costs.
	weight float64
	// leeway is above 1 where some strangers are variants of stored things, and ought to match.
	leeway float64
	sets   []strangers.Set
}

// subjects are those of each table of pictures that bench/verdict never stores.
var subjects = map[string][]string{
	"stamps":  {"town", "seasonal", "plants", "clothes", "space"},
	"clipart": {"office", "tools", "transportation", "people", "food"},
}

func allFamilies(ctx context.Context, rng *rand.Rand) ([]family, error) {
	hashes, hashesErr := hashFamilies(rng)
	fashion, fashionErr := strangers.ReadFashion(strangers.FashionTrainingPath)
	texts, textsErr := corpus.Texts(ctx, "docstrings")
	molecules, _, moleculesErr := corpus.Molecules(ctx, rng)
	if err := errors.Join(hashesErr, fashionErr, textsErr, moleculesErr); err != nil {
		return nil, err
	}
	silhouettes := func(codes int, flipped float64) strangers.Set {
		return fashion[rng.IntN(len(fashion)/2):].Silhouettes(rng, codes, flipped)
	}
	texts = unlike(texts)
	speckled := silhouettes(500, 0).WithProbes(rng, strangers.Flip(0.15))
	blends := topics(rng, texts, 400, 50)
	blends.Groups = nil
	blends.Copies = strangers.Edited(rng, blends.Stored, 200, strangers.Gaussian(floats.Norm(blends.Stored[0], 2)/80))
	var noisy []strangers.Set
	for range 6 {
		noisy = append(noisy, silhouettes(500, 0.2))
	}
	var fewGroups []strangers.Set
	for _, groups := range slices.Repeat([]int{3, 6, 12, 24}, 4) {
		fewGroups = append(fewGroups, topics(rng, texts, groups, 6))
	}
	return slices.Concat(
		hashes,
		bySize(rng, "embeddings", 1.5, texts, 100, 400, 1000),
		bySize(rng, "fingerprints", 2.5, molecules, 100, 500, 1500),
		bySize(rng, "grey pictures", 1, fashion.Vectors(rng, 400), 100, 400)[1:],
		[]family{
			{"20,000 grey pictures", 2, 1, []strangers.Set{fashion.Vectors(rng, 20_000)}},
			{"20,000 embeddings, with noise", 2, 1, []strangers.Set{blends}},
			{"silhouettes, 20% flipped", 5, 1, noisy},
			{"a few silhouettes, 10% flipped", 0.5, 1, silhouettes(400, 0.1).Draws(rng, 10, 10, 20)},
			{"speckled silhouettes", 1, 3, []strangers.Set{speckled}},
			{"5 to 20 random codes, 30% flipped", 4, 1, strangers.Repeated(rng, 400, 256, 1, 0.3).Draws(rng, 15, 5, 10, 20)},
			{"2 random codes, an eighth flipped", 3, 1, fewRandom(rng)},
			{"2 to 4 codes of runs", 3, 1, strangers.Repeated(rng, 100, 16, 4, 0.05).Draws(rng, 20, 2, 3, 4)},
			{"repeated bits", 1, 1, []strangers.Set{strangers.Repeated(rng, 300, 128, 4, 0.2)}},
			{"biased bits", 1, 1, []strangers.Set{strangers.Biased(rng, 5000, 192, 0.3, 0.2)}},
			{"a dozen shapes, a quarter flipped", 7, 1, shapes(rng, 200).Draws(rng, 20, 12)},
			{"many groups", 1, 2.5, []strangers.Set{topics(rng, texts, 60, 20), topics(rng, texts, 60, 20), topics(rng, texts, 300, 3)}},
			{"a few groups", 0.5, 1, fewGroups},
			{"frames of a video", 2, 1, []strangers.Set{frames(rng), frames(rng)}},
			{"1 to 4 embeddings, a little alike", 1, 1, alike(texts, 0.75).Draws(rng, 20, 1, 2, 4)},
			{"5 to 20 embeddings, much alike", 1, 1, alike(texts, 1.8).Draws(rng, 15, 5, 10, 20)},
			{"clusters", 1, 1, []strangers.Set{strangers.Clustered(rng, 600, 10), strangers.Clustered(rng, 600, 100)}},
		},
	), nil
}

// bySize returns families of very few, of a few and of many of a set's codes.
func bySize(rng *rand.Rand, name string, leeway float64, set strangers.Set, many ...int) []family {
	return []family{
		{"1 to 4 " + name, 1, 1, set.Draws(rng, 20, 1, 2, 4)},
		{"5 to 20 " + name, 1, 0.65, set.Draws(rng, 15, 5, 10, 20)},
		{"many " + name, 1, leeway, set.Draws(rng, 2, many...)},
	}
}

func hashFamilies(rng *rand.Rand) (families []family, err error) {
	for _, hash := range strangers.Hashes {
		var whole, veryFew, few, varied []strangers.Set
		for _, table := range []string{"stamps", "clipart"} {
			var sets []strangers.Set
			for _, subject := range subjects[table] {
				set, err := strangers.Hashed(testenv.DataPath("codes/pictures-"+table+".csv"), subject, hash)
				if err != nil {
					return nil, err
				}
				sets = append(sets, set)
			}
			for i, set := range sets {
				set.Strangers = nil
				for _, other := range slices.Concat(sets[:i], sets[i+1:]) {
					set.Strangers = append(set.Strangers, other.Stored...)
				}
				whole = append(whole, set.Draws(rng, 1, min(len(set.Stored), 150), min(len(set.Stored), 40))...)
				veryFew = append(veryFew, set.Draws(rng, 4, 1, 2, 4)...)
				variants := set.Draws(rng, 1, min(len(set.Stored), 30))[0]
				variants.Stored = strangers.Edited(rng, variants.Stored, 8*len(variants.Stored), strangers.Flip(0.015))
				varied = append(varied, variants)
				few = append(few, set.Draws(rng, 4, 5, 12)...)
			}
		}
		weight := 1.0
		if hash == "ahash" { // the hardest, whose copies would otherwise be given up for the others
			weight = 2.5
		}
		families = append(families,
			family{"1 to 4 by " + hash, 1.5 * weight, 1.2, veryFew},
			family{"5 to 12 by " + hash, 1, 1, few},
			family{"many by " + hash, 5 * weight, 1.2, whole},
			family{"eight variants of each by " + hash, 1, 2, varied},
		)
	}
	return families, nil
}

// unlike drops each text that says much the same as an earlier one, and so is no stranger to it.
func unlike(texts strangers.Set) strangers.Set {
	const sameMeaning = 0.85
	kept := strangers.Set{Kind: texts.Kind}
	for i, text := range texts.Stored {
		alike := func(other []float64) bool {
			return floats.Dot(text, other) > sameMeaning*floats.Norm(text, 2)*floats.Norm(other, 2)
		}
		if !slices.ContainsFunc(kept.Stored, alike) {
			kept.Stored = append(kept.Stored, text)
			kept.Copies = append(kept.Copies, texts.Copies[i])
		}
	}
	return kept
}

// alike adds one vector to all of some embeddings, as many models do. Its length is relative to theirs.
func alike(texts strangers.Set, length float64) strangers.Set {
	shifted := func(patterns [][]float64) (sums [][]float64) {
		common := texts.Stored[0]
		for _, values := range patterns[1:] {
			scale := length * floats.Norm(values, 2) / floats.Norm(common, 2)
			sums = append(sums, floats.AddScaledTo(make([]float64, len(values)), values, scale, common))
		}
		return sums
	}
	return strangers.Set{Kind: texts.Kind, Stored: shifted(texts.Stored), Copies: shifted(texts.Copies)}
}

// topics has groups of embeddings. A member is its group's text blended with two
// others. The strangers are members of groups that are not stored.
func topics(rng *rand.Rand, texts strangers.Set, groups, members int) strangers.Set {
	order := rng.Perm(len(texts.Stored))
	member := func(group int) []float64 {
		values := slices.Clone(texts.Stored[order[group]])
		for range 2 {
			floats.AddScaled(values, 0.4*rng.NormFloat64(), texts.Stored[rng.IntN(len(order))])
		}
		return values
	}
	set := strangers.Set{Kind: texts.Kind}
	for range groups * members {
		set.Groups = append(set.Groups, rng.IntN(groups))
		set.Stored = append(set.Stored, member(set.Groups[len(set.Stored)]))
	}
	for i := range 400 {
		set.Copies = append(set.Copies, member(set.Groups[i%len(set.Groups)]))
		set.Strangers = append(set.Strangers, member(groups+i))
	}
	return set
}

// shapes has pictures of a few discs each, such as someone might draw.
func shapes(rng *rand.Rand, count int) strangers.Set {
	const side, discs = 24, 4
	set := strangers.Set{Kind: pattern.Binary}
	for range count {
		picture := slices.Repeat([]float64{-1}, side*side)
		for range discs {
			x, y, radius := side*rng.Float64(), side*rng.Float64(), 3+5*rng.Float64()
			for t := range picture {
				if math.Hypot(float64(t%side)-x, float64(t/side)-y) < radius {
					picture[t] = 1
				}
			}
		}
		set.Stored = append(set.Stored, picture)
	}
	set.Copies = strangers.Edited(rng, set.Stored, count, strangers.Flip(0.25))
	return set
}

// frames has hashes that drift from one to the next, as those of a video do.
func frames(rng *rand.Rand) strangers.Set {
	set := strangers.Repeated(rng, 1, 256, 1, 0)
	for len(set.Stored) < 600 {
		drift := strangers.Flip(0.06 * rng.ExpFloat64() * rng.Float64())
		set.Stored = append(set.Stored[:len(set.Stored):len(set.Stored)], strangers.Edited(rng, set.Stored[len(set.Stored)-1:], 1, drift)...)
	}
	set.Copies = strangers.Edited(rng, set.Stored, len(set.Stored), strangers.Flip(0.16))
	return set.Draws(rng, 1, len(set.Stored))[0]
}

// fewRandom has the sort of codes that people try first: two short ones.
func fewRandom(rng *rand.Rand) (sets []strangers.Set) {
	const length = 64
	for range 50 {
		set := strangers.Set{Kind: pattern.Binary, Stored: strangers.Repeated(rng, 2, length, 1, 0).Stored}
		probe := slices.Clone(set.Stored[0])
		for _, t := range rng.Perm(length)[:length/8] {
			probe[t] = -probe[t]
		}
		set.Copies = [][]float64{probe}
		sets = append(sets, set)
	}
	return sets
}

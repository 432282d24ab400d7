package main

import (
	"context"
	"encoding/csv"
	"errors"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/engram/engram/bench/verdict/internal/corpus"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/strangers"
)

// keptRows have sets as people keep them: few, filtered, repeated, grouped and sparse.
func keptRows(ctx context.Context, rng *rand.Rand) ([]row, error) {
	hashes, hashesErr := byEachHash("stamps", "animals")
	clipart, clipartErr := byEachHash("clipart", "animals")
	questions, questionsErr := corpus.Texts(ctx, "questions")
	_, molecules, moleculesErr := corpus.Molecules(ctx, rng)
	fashion, fashionErr := strangers.ReadFashion(strangers.FashionPath)
	if err := errors.Join(hashesErr, clipartErr, questionsErr, moleculesErr, fashionErr); err != nil {
		return nil, err
	}
	intents, err := byIntent(questions)
	if err != nil {
		return nil, err
	}
	const pHash, dHash, aHash = 1, 2, 3
	veryFew := func(s strangers.Set) []strangers.Set { return s.Draws(rng, 20, 1, 2, 3, 4) }
	few := func(sets ...strangers.Set) (drawn []strangers.Set) {
		for _, s := range sets {
			drawn = append(drawn, s.Draws(rng, 20/len(sets), 5, 10, 20)...)
		}
		return drawn
	}
	one := func(s strangers.Set) []strangers.Set { return []strangers.Set{s} }
	aHashes, dHashes := hashes[aHash].First(72), hashes[dHash].First(20)
	blank := slices.Repeat([]float64{-1}, len(aHashes.Stored[0]))
	var crowded []strangers.Set
	for i, flipped := range []float64{0.02, 0.03, 0.05, 0.08} {
		crowded = append(crowded, aHashes.Beside(strangers.Edited(rng, aHashes.Stored[i:i+1], 3000, strangers.Flip(flipped))))
	}
	return []row{
		{name: "1 to 4 aHashes", sets: veryFew(hashes[aHash])},
		{name: "1 to 4 sentence embeddings", sets: veryFew(questions)},
		{name: "1 to 4 fingerprints", sets: veryFew(molecules)},
		{name: "1 to 4 fingerprints, by Tanimoto", sets: veryFew(molecules), similarity: pattern.Tanimoto},
		{name: "5 to 20 hashes", sets: few(hashes...)},
		{name: "5 to 20 sentence embeddings", sets: few(questions)},
		{name: "5 to 20 fingerprints, by Tanimoto", sets: few(molecules), similarity: pattern.Tanimoto},
		{name: "5 to 20 grey pictures", sets: few(fashion.Vectors(rng, 400))},
		{name: "5 to 20 random codes, 30% flipped", sets: few(strangers.Repeated(rng, 400, 256, 1, 0.3))},
		{name: "500 fingerprints, by Tanimoto", sets: molecules.Draws(rng, 3, 500), similarity: pattern.Tanimoto},
		{name: "500 sentence embeddings, against others of the same intents", sets: questions.Draws(rng, 3, 500)},
		{name: "72 aHashes", sets: one(aHashes)},
		{name: "72, with a filter that leaves out pHashes", sets: one(aHashes), hidden: slices.Concat(clipart[pHash].Stored, clipart[pHash].Strangers)},
		{name: "72, and 3,000 blank ones", sets: one(aHashes.Beside(slices.Repeat([][]float64{blank}, 3000)))},
		{name: "72, and 3,000 near copies of one", sets: crowded},
		{name: "20 dHashes", sets: one(dHashes)},
		{name: "20, one of them under 1,350 more ids", sets: one(dHashes.Beside(slices.Repeat(dHashes.Stored[:1], 1350)))},
		{name: "200 people with two embeddings each, grouped", sets: one(strangers.People(rng, 200, 2))},
		{name: "20 questions for each of 75 intents, grouped", sets: one(intents)},
		{name: "20,000 random codes with a quarter set, 20% flipped", sets: one(strangers.Biased(rng, 20_000, 256, 0.25, 0.2))},
	}, nil
}

// byIntent stores the first questions of each intent. Its copies are that
// intent's other questions, and its strangers those that have no intent.
func byIntent(questions strangers.Set) (strangers.Set, error) {
	const taught = 20
	file, err := os.Open(testenv.DataPath(corpus.QuestionsFile))
	if err != nil {
		return strangers.Set{}, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return strangers.Set{}, err
	}
	set := strangers.Set{Kind: questions.Kind}
	rowsOf := map[string][]int{}
	for i, row := range rows[1:] {
		intent := row[0]
		rowsOf[intent] = append(rowsOf[intent], i)
		switch group := rowsOf[intent][0]; {
		case intent == "":
			set.Strangers = append(set.Strangers, questions.Stored[i])
		case len(rowsOf[intent]) <= taught:
			set.Stored = append(set.Stored, questions.Stored[i])
			set.Groups = append(set.Groups, group)
		default:
			set.Copies = append(set.Copies, questions.Stored[i])
			set.CopyGroups = append(set.CopyGroups, group)
		}
	}
	return set, nil
}

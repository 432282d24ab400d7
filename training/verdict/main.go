// Command verdict fits the logistic regressions by which package speech accepts a
// word, and writes them into that package.
//
// It uses only the held-out part of the training corpus, and speech from flite
// and espeak-ng, so the accuracy trials measure it on data that it has never seen.
// Run it after any change to the encoder's weights or to the search.
package main

import (
	"context"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/engine/recogniser/speech"
	"github.com/engram/engram/training/internal/regression"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	utterances, err := heldOutSpeech()
	if err != nil {
		return err
	}
	synthetic, err := syntheticSayings(ctx, utterances, rand.New(rand.NewPCG(1, 0)))
	if err != nil {
		return err
	}
	o, err := observeAll(utterances, synthetic)
	if err != nil {
		return err
	}
	verdict, err := o.fit()
	if err != nil {
		return err
	}
	return regression.Write("verdict", "speech", regression.Variable{Name: "fitted", Verdict: verdict})
}

func observeAll(utterances []utterance, synthetic []saying) (*observer, error) {
	random := rand.New(rand.NewPCG(2, 0))
	around, err := newSurroundings(utterances, random)
	if err != nil {
		return nil, err
	}
	o := &observer{random: random, tries: map[class]float64{}}
	for _, stretch := range around.runningSpeech() {
		o.talk = append(o.talk, speech.Frames(stretch))
	}
	for group := range slices.Chunk(synthetic, textsInAGroup) {
		encoded := encode(group, around)
		o.observe(encoded, 1)
		o.observe(encoded, textsInAGroup/2)
	}
	o.observe(encode(realSayings(utterances), around), 1)
	return o, nil
}

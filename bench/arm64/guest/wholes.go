package main

import (
	"context"
	"log"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/engine/memory/search"
	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/encoder"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/corpus"
)

var (
	binary   = pattern.Shape{Kind: pattern.Binary, Length: 256}
	analogue = pattern.Shape{Kind: pattern.Analogue, Length: 384}
)

// wholes are what a request asks of the engine. They are small, since their preparation is traced too.
var wholes = []work{
	{"Binary scan, 32,768 × 256, top 3", func() func() { return searchOf(binary, 32768, 1) }},
	{"Binary scan of the same, 32 probes", func() func() { return searchOf(binary, 32768, 32) }},
	{"Analogue scan, 1,024 × 384, top 3", func() func() { return searchOf(analogue, 1024, 1) }},
	{"Encoder, 1 s", encode},
	{"Recognition of a clip among 2 words", recognise},
}

func searchOf(shape pattern.Shape, codes, probeCount int) func() {
	rng := seeded()
	random := func(id int) bank.Code {
		code := bank.Code{ID: strconv.Itoa(id)}
		if shape.Kind == pattern.Binary {
			for range shape.Length / 64 {
				code.Bits = append(code.Bits, rng.Uint64())
			}
			return code
		}
		for range shape.Length {
			code.Values = append(code.Values, rng.Float64()-0.5)
		}
		return code
	}
	batch := bank.NewBatch(shape)
	for id := range codes {
		if err := batch.Add(random(id)); err != nil {
			log.Fatal(err)
		}
	}
	b := bank.New(shape, nil)
	b.Upsert(batch)
	var probes []pattern.Probe
	for range probeCount {
		probes = append(probes, random(0).Probe())
	}
	return warmed(func() { must(search.Search(context.Background(), b.Snapshot(), probes, search.Query{TopK: 3})) })
}

// warmed does work once, so that what is built on first use does not count.
func warmed(run func()) func() {
	run()
	return run
}

func sample(name string) []float32 {
	return must(corpus.Read(filepath.Join(testenv.Root(), "samples", name+".wav")))
}

func encode() func() {
	second, stream := slices.Repeat(sample("lights-1"), 2)[:features.Rate], encoder.NewStream()
	stream.Feed(second[:features.Rate/10], func(*encoder.Step) {})
	return func() { stream.Feed(second, func(*encoder.Step) {}) }
}

func recognise() func() {
	v := recogniser.New(recogniser.Settings{})
	for _, word := range []string{"lights", "music"} {
		v = v.With(recogniser.NewExample(word, word, recogniser.FromSamples(sample(word+"-1"))))
	}
	v.Prepare()
	clip := sample("question")
	return func() { must(v.Recognise(context.Background(), recogniser.FromSamples(clip), recogniser.Options{})) }
}

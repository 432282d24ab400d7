package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/testenv"
)

var allModels = [][2]string{
	{"`three_layer`", threeLayer}, {"`dense`", dense}, {"`projection`", projection}, {"`hopfield`", hard},
	{"`hopfield`, annealed", annealed},
}

func (l *lab) models() string {
	return l.compare(trials/2, []noisy{
		{l.random(20, 256), 0.2}, {l.random(64, 256), 0.15}, {l.codebook(64, 252), 0.25}, {l.random(1000, 256), 0.25},
	}, allModels)
}

func (l *lab) capacity() string {
	var panels []panel
	for _, kind := range []struct {
		title string
		make  func(count, length int) network
	}{{"Random codes", l.random}, {"Codebook codes", l.codebook}} {
		curves := make([]curve, len(allModels))
		for _, count := range []int{4, 12, 20, 28, 36, 48, 64, 80, 96, 112, 128, 144, 160, 192} {
			n := kind.make(count, 256)
			for i, model := range allModels {
				curves[i].Label = strings.ReplaceAll(model[0], "`", "")
				curves[i].add(float64(count)/256, 100*l.flips(n, 0.15, 200, model[1]).Recalled)
			}
		}
		panels = append(panels, panel{Title: kind.title, XLabel: "load, M/N", YLabel: "recalled, %", Curves: curves})
	}
	return l.plot("capacity", "The share recalled against the load, for each model", panels...)
}

func (l *lab) glyphs() string {
	file, err := os.ReadFile(testenv.DataPath("codes/font8x8.csv"))
	if err != nil {
		l.err = err
		return ""
	}
	var hex []string
	var glyphs []pattern.Spelling
	for line := range strings.FieldsSeq(string(file)) {
		_, glyph, _ := strings.Cut(line, ",")
		hex = append(hex, glyph)
		glyphs = append(glyphs, pattern.Spelling{Hex: glyph})
	}
	n := l.store("glyphs", hex)

	t := newTable("Model", "Recall themselves", "Different final states", "Recalled with 3% of bits flipped")
	for _, model := range allModels {
		results := l.recall(n, glyphs, model[1])
		ends := map[string]bool{}
		for _, r := range results {
			ends[strings.Join(l.picture(n, r.State), "")] = true
		}
		t.row(model[0], fmt.Sprintf("%d of %d", tally(results)[memory.Matched], len(glyphs)), strconv.Itoa(len(ends)),
			percent(l.flips(n, 0.03, 10*len(glyphs), model[1]).Recalled))
	}

	var word []pattern.Spelling
	for _, letter := range "Engram" {
		word = append(word, glyphs[letter-'!'])
	}
	var ends []pattern.Spelling
	for _, r := range l.recall(n, word, hard) {
		ends = append(ends, r.State)
	}
	return t.String() + "\nSix glyphs, and below them what `hopfield` makes of each:\n\n```text\n" +
		l.strip(n, word) + "\n" + l.strip(n, ends) + "```\n"
}

// picture returns the rows of an 8×8 pattern.
func (l *lab) picture(n network, glyph pattern.Spelling) (rows []string) {
	for row := range slices.Chunk(l.values(n, glyph), 8) {
		var text strings.Builder
		for _, value := range row {
			text.WriteString(map[bool]string{true: "#", false: "."}[value > 0])
		}
		rows = append(rows, text.String())
	}
	return rows
}

// strip draws patterns side by side.
func (l *lab) strip(n network, glyphs []pattern.Spelling) string {
	var text strings.Builder
	for y := range 8 {
		var cells []string
		for _, glyph := range glyphs {
			cells = append(cells, l.picture(n, glyph)[y])
		}
		text.WriteString(strings.Join(cells, "  ") + "\n")
	}
	return text.String()
}

package main

import (
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
)

func markers(w *workshop) error {
	var codes strings.Builder
	for _, found := range regexp.MustCompile(`0x0{7}([0-9a-f]{9})U`).FindAllStringSubmatch(w.read("tag36h11.c"), -1) {
		codes.WriteString(found[1] + "\n")
	}
	w.writeCodes("tag36h11.hex", codes.String())
	return w.err
}

// glyphs writes the printable glyphs. The font has a row's leftmost pixel in its lowest bit.
func glyphs(w *workshop) error {
	var table strings.Builder
	rowOfPixels := regexp.MustCompile(`0x([0-9A-F]{2})`)
	for _, glyph := range regexp.MustCompile(`\{(.*)\},?\s*// U\+([0-9A-F]{4})`).FindAllStringSubmatch(w.read("font8x8_basic.h"), -1) {
		if glyph[2] < "0021" || glyph[2] > "007E" {
			continue
		}
		table.WriteString(glyph[2] + ",")
		for _, row := range rowOfPixels.FindAllStringSubmatch(glyph[1], -1) {
			pixels, _ := strconv.ParseUint(row[1], 16, 8) // it has matched as hex
			fmt.Fprintf(&table, "%02x", bits.Reverse8(uint8(pixels)))
		}
		table.WriteString("\n")
	}
	w.writeCodes("font8x8.csv", table.String())
	return w.err
}

// The files of videos' hashes. Their lines are frame, quality, hash and time.
const (
	originalVideo = "chair-orig-22-sd-bar.txt"
	logoVideo     = "chair-22-with-small-logo-bar.txt"
	otherVideo    = "doorknob-hd-no-bar.txt"
)

func videos(w *workshop) error {
	frame := regexp.MustCompile(`(?m)^(\d+),\d+,([0-9a-f]{64}),`)
	for from, to := range map[string]string{originalVideo: "original", logoVideo: "small-logo", otherVideo: "unrelated"} {
		var table strings.Builder
		for _, found := range frame.FindAllStringSubmatch(w.read(from), -1) {
			table.WriteString(found[1] + "," + found[2] + "\n")
		}
		w.writeCodes("video-"+to+".csv", table.String())
	}
	return w.err
}

// writeCodes writes a file of codes, unless there are none.
func (w *workshop) writeCodes(name, text string) {
	if text != "" {
		w.write("codes/"+name, text)
	}
}

package main

import (
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
)

// markers writes the AprilTag codes that its C source lists.
func markers(a *arranger) error {
	var codes strings.Builder
	literal := regexp.MustCompile(`0x0{7}([0-9a-f]{9})U`)
	for _, found := range literal.FindAllStringSubmatch(a.read("tag36h11.c"), -1) {
		codes.WriteString(found[1] + "\n")
	}
	a.writeCodes("tag36h11.hex", codes.String())
	return a.err
}

// glyphs writes the printable glyphs. The font has a row's leftmost pixel in its lowest bit.
func glyphs(a *arranger) error {
	var table strings.Builder
	rowOfPixels := regexp.MustCompile(`0x([0-9A-F]{2})`)
	glyphLine := regexp.MustCompile(`\{(.*)\},?\s*// U\+([0-9A-F]{4})`)
	for _, glyph := range glyphLine.FindAllStringSubmatch(a.read("font8x8_basic.h"), -1) {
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
	a.writeCodes("font8x8.csv", table.String())
	return a.err
}

// The files of videos' hashes. Their lines are frame, quality, hash and time.
const (
	originalVideo = "chair-orig-22-sd-bar.txt"
	logoVideo     = "chair-22-with-small-logo-bar.txt"
	otherVideo    = "doorknob-hd-no-bar.txt"
)

// videos writes a table of frame numbers and hashes for each video.
func videos(a *arranger) error {
	frame := regexp.MustCompile(`(?m)^(\d+),\d+,([0-9a-f]{64}),`)
	names := map[string]string{originalVideo: "original", logoVideo: "small-logo", otherVideo: "unrelated"}
	for from, to := range names {
		var table strings.Builder
		for _, found := range frame.FindAllStringSubmatch(a.read(from), -1) {
			table.WriteString(found[1] + "," + found[2] + "\n")
		}
		a.writeCodes("video-"+to+".csv", table.String())
	}
	return a.err
}

// writeCodes writes a file of codes, unless there are none.
func (a *arranger) writeCodes(name, text string) {
	if text != "" {
		a.write("codes/"+name, text)
	}
}

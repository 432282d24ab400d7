package main

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func digits(a *arranger) error {
	for _, file := range a.find("recordings/*.wav") {
		a.write("digits/"+path.Base(file), a.read(file))
	}
	return a.err
}

// digitStrings keeps the utterances of AN4's census that are four digits or more, and nothing else.
func digitStrings(a *arranger) error {
	line := regexp.MustCompile(
		`(?m)^(?:<s> )?((?:(?:ZERO|ONE|TWO|THREE|FOUR|FIVE|SIX|SEVEN|EIGHT|NINE) ){4,})(?:</s> )?\((cen[^)]+)\)`)
	var index strings.Builder
	index.WriteString("file,words\n")
	for _, transcripts := range a.find("etc/*.transcription") {
		for _, found := range line.FindAllStringSubmatch(a.read(transcripts), -1) {
			a.convert(found[2]+".wav", "digit-strings/"+found[2]+".flac")
			fmt.Fprintf(&index, "%s.flac,%s\n", found[2], strings.ToLower(strings.TrimSpace(found[1])))
		}
	}
	a.write("digit-strings/index.csv", index.String())
	return a.err
}

// commands renames dataset/zoom in/00000001_NO_01.wav to zoom-in_s1_0.flac.
func commands(a *arranger) error {
	for _, file := range a.find("dataset/*/*.wav") {
		speaker, round, _ := strings.Cut(stem(file), "_NO_")
		take, _ := strconv.Atoi(round) // it has matched as a number
		word := strings.ReplaceAll(folderOf(file), " ", "-")
		a.convert(file, fmt.Sprintf("commands/%s_s%s_%d.flac", word, strings.TrimLeft(speaker, "0"), take-1))
	}
	for _, file := range a.find("background_noise/*.wav") {
		a.convert(file, "background/noise/"+stem(file)+".flac")
	}
	return a.err
}

func wakeWords(a *arranger) error {
	const perPhrase = 105
	for _, phrase := range a.find("audio/*") {
		folder := "wakewords/" + strings.ReplaceAll(path.Base(phrase), " ", "-")
		kept := 0
		for _, file := range a.find(phrase + "/*") {
			if kept == perPhrase || a.err != nil {
				break
			}
			samples := a.decode(file)
			if a.err != nil && a.ctx.Err() == nil {
				a.err = nil // a damaged recording is passed over, since there are more than enough
				continue
			}
			a.encode(fmt.Sprintf("%s/%03d.flac", folder, kept), samples)
			kept++
		}
	}
	return a.err
}

// testSpeakers starts the ids of one in 32 of Speech Commands' speakers, who are kept out of training.
const testSpeakers = `0[0-7]`

// speechCommands keeps the test speakers' words as separate files, and packs the rest for training.
func speechCommands(a *arranger) error {
	tested := regexp.MustCompile(`^` + testSpeakers)
	var training []utterance
	for _, file := range a.find("*/*_nohash_*.wav") {
		word := folderOf(file)
		speaker, take, _ := strings.Cut(stem(file), "_nohash_")
		if tested.MatchString(speaker) {
			a.convert(file, "short-words/"+word+"_"+speaker+"_"+take+".flac")
		} else {
			training = append(training, utterance{file: file, speaker: speaker, text: word})
		}
	}
	a.pack("speechcommands", training)
	for _, file := range a.find("_background_noise_/*.wav") {
		a.convert(file, "training/noise/gsc-"+stem(file)+".opus")
	}
	return a.err
}

// noise takes ESC-10 out of ESC-50, whose other clips have another licence. Its
// first fold is for training, and seven other clips of each kind for testing.
func noise(a *arranger) error {
	const perKind = 7
	training := map[string][]float32{}
	tested := map[string]int{}
	for line := range strings.Lines(a.read("meta/esc50.csv")) {
		cells := strings.Split(line, ",") // filename,fold,target,category,esc10,…
		if len(cells) < 5 || cells[4] != "True" {
			continue
		}
		file := "audio/" + cells[0]
		kind := cells[3]
		if cells[1] == "1" {
			training[kind] = append(training[kind], a.decode(file)...)
		} else if tested[kind] < perKind {
			tested[kind]++
			a.convert(file, "background/noise/"+kind+"-"+stem(file)+".flac")
		}
	}
	for kind, samples := range training {
		a.encode("training/noise/esc10-"+kind+".opus", samples)
	}
	return a.err
}

// backgroundSpeech keeps one utterance by each of 150 readers.
func backgroundSpeech(a *arranger) error {
	const readers = 150
	readerOf := func(file string) string { return strings.Split(file, "-")[0] }
	files := slices.CompactFunc(a.find("*.flac"), func(a, b string) bool { return readerOf(a) == readerOf(b) })
	for _, file := range files[:min(readers, len(files))] {
		a.write("background/speech/"+file, a.read(file))
	}
	return a.err
}

// eachTranscript calls use for each line, an id and what is said, of the files that
// match a pattern.
func (a *arranger) eachTranscript(pattern string, use func(id, text string)) {
	for _, transcripts := range a.find(pattern) {
		for line := range strings.Lines(a.read(transcripts)) {
			if fields := strings.Fields(line); len(fields) > 1 {
				use(fields[0], strings.Join(fields[1:], " "))
			}
		}
	}
}

func libriSpeech(a *arranger) error {
	var utterances []utterance
	a.eachTranscript("*.trans.txt", func(id, text string) {
		reader, _, _ := strings.Cut(id, "-")
		utterances = append(utterances, utterance{file: id + ".flac", speaker: "ls" + reader, text: text})
	})
	a.pack("librispeech", utterances)
	return a.err
}

func speechOcean(a *arranger) error {
	texts := map[string]string{}
	a.eachTranscript("*/text", func(id, text string) { texts[id] = text })
	var utterances []utterance
	for _, file := range a.find("SPEAKER*/*.WAV") {
		utterances = append(utterances, utterance{file: file, speaker: folderOf(file), text: texts[stem(file)]})
	}
	a.pack("speechocean762", utterances)
	return a.err
}

func rooms(a *arranger) error {
	for _, file := range a.find("*.wav") {
		a.convert(file, "training/rooms/mit_"+stem(file)+".flac")
	}
	return a.err
}

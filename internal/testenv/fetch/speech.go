package main

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func digits(w *workshop) error {
	for _, file := range w.find("recordings/*.wav") {
		w.write("digits/"+path.Base(file), w.read(file))
	}
	return w.err
}

// digitStrings keeps the utterances of AN4's census that are four digits or more, and nothing else.
func digitStrings(w *workshop) error {
	line := regexp.MustCompile(`(?m)^(?:<s> )?((?:(?:ZERO|ONE|TWO|THREE|FOUR|FIVE|SIX|SEVEN|EIGHT|NINE) ){4,})(?:</s> )?\((cen[^)]+)\)`)
	var index strings.Builder
	index.WriteString("file,words\n")
	for _, transcripts := range w.find("etc/*.transcription") {
		for _, found := range line.FindAllStringSubmatch(w.read(transcripts), -1) {
			w.convert(found[2]+".wav", "digit-strings/"+found[2]+".flac")
			fmt.Fprintf(&index, "%s.flac,%s\n", found[2], strings.ToLower(strings.TrimSpace(found[1])))
		}
	}
	w.write("digit-strings/index.csv", index.String())
	return w.err
}

// commands renames dataset/zoom in/00000001_NO_01.wav to zoom-in_s1_0.flac.
func commands(w *workshop) error {
	for _, file := range w.find("dataset/*/*.wav") {
		speaker, round, _ := strings.Cut(stem(file), "_NO_")
		take, _ := strconv.Atoi(round) // it has matched as a number
		word := strings.ReplaceAll(folderOf(file), " ", "-")
		w.convert(file, fmt.Sprintf("commands/%s_s%s_%d.flac", word, strings.TrimLeft(speaker, "0"), take-1))
	}
	for _, file := range w.find("background_noise/*.wav") {
		w.convert(file, "background/noise/"+stem(file)+".flac")
	}
	return w.err
}

func wakeWords(w *workshop) error {
	const each = 105
	for _, phrase := range w.find("audio/*") {
		folder := "wakewords/" + strings.ReplaceAll(path.Base(phrase), " ", "-")
		kept := 0
		for _, file := range w.find(phrase + "/*") {
			if kept == each || w.err != nil {
				break
			}
			samples := w.decode(file)
			if w.err != nil && w.ctx.Err() == nil {
				w.err = nil // a damaged recording is passed over, since there are more than enough
				continue
			}
			w.encode(fmt.Sprintf("%s/%03d.flac", folder, kept), samples)
			kept++
		}
	}
	return w.err
}

// testSpeakers starts the ids of one in 32 of Speech Commands' speakers, who are kept out of training.
const testSpeakers = `0[0-7]`

func speechCommands(w *workshop) error {
	tested := regexp.MustCompile(`^` + testSpeakers)
	var training []utterance
	for _, file := range w.find("*/*_nohash_*.wav") {
		word := folderOf(file)
		speaker, take, _ := strings.Cut(stem(file), "_nohash_")
		if tested.MatchString(speaker) {
			w.convert(file, "short-words/"+word+"_"+speaker+"_"+take+".flac")
		} else {
			training = append(training, utterance{file: file, speaker: speaker, text: word})
		}
	}
	w.pack("speechcommands", training)
	for _, file := range w.find("_background_noise_/*.wav") {
		w.convert(file, "training/noise/gsc-"+stem(file)+".opus")
	}
	return w.err
}

// noise takes ESC-10 out of ESC-50, whose other clips have another licence. Its
// first fold is for training, and seven other clips of each kind for testing.
func noise(w *workshop) error {
	const each = 7
	training := map[string][]float32{}
	tested := map[string]int{}
	for line := range strings.Lines(w.read("meta/esc50.csv")) {
		cells := strings.Split(line, ",") // filename,fold,target,category,esc10,…
		if len(cells) < 5 || cells[4] != "True" {
			continue
		}
		file, kind := "audio/"+cells[0], cells[3]
		if cells[1] == "1" {
			training[kind] = append(training[kind], w.decode(file)...)
		} else if tested[kind] < each {
			tested[kind]++
			w.convert(file, "background/noise/"+kind+"-"+stem(file)+".flac")
		}
	}
	for kind, samples := range training {
		w.encode("training/noise/esc10-"+kind+".opus", samples)
	}
	return w.err
}

// backgroundSpeech keeps one utterance by each of 150 readers.
func backgroundSpeech(w *workshop) error {
	const readers = 150
	readerOf := func(file string) string { return strings.Split(file, "-")[0] }
	files := slices.CompactFunc(w.find("*.flac"), func(a, b string) bool { return readerOf(a) == readerOf(b) })
	for _, file := range files[:min(readers, len(files))] {
		w.write("background/speech/"+file, w.read(file))
	}
	return w.err
}

// transcribed calls use for each line of the files that match, which is an id and what is said.
func (w *workshop) transcribed(pattern string, use func(id, text string)) {
	for _, transcripts := range w.find(pattern) {
		for line := range strings.Lines(w.read(transcripts)) {
			if fields := strings.Fields(line); len(fields) > 1 {
				use(fields[0], strings.Join(fields[1:], " "))
			}
		}
	}
}

func libriSpeech(w *workshop) error {
	var utterances []utterance
	w.transcribed("*.trans.txt", func(id, text string) {
		reader, _, _ := strings.Cut(id, "-")
		utterances = append(utterances, utterance{file: id + ".flac", speaker: "ls" + reader, text: text})
	})
	w.pack("librispeech", utterances)
	return w.err
}

func speechOcean(w *workshop) error {
	texts := map[string]string{}
	w.transcribed("*/text", func(id, text string) { texts[id] = text })
	var utterances []utterance
	for _, file := range w.find("SPEAKER*/*.WAV") {
		utterances = append(utterances, utterance{file: file, speaker: folderOf(file), text: texts[stem(file)]})
	}
	w.pack("speechocean762", utterances)
	return w.err
}

func rooms(w *workshop) error {
	for _, file := range w.find("*.wav") {
		w.convert(file, "training/rooms/mit_"+stem(file)+".flac")
	}
	return w.err
}

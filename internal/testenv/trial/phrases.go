package trial

import (
	"context"
	"encoding/csv"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/engram/engram/internal/engine/recogniser/phrase"
	"github.com/engram/engram/internal/testenv"
	"github.com/engram/engram/internal/testenv/corpus"
)

// digitWords are the words for 0 to 9.
var digitWords = strings.Fields("zero one two three four five six seven eight nine")

// DigitStrings returns the paths of the strings of digits, each with what was said.
func DigitStrings() (recordings []corpus.Recording, _ error) {
	index, err := os.Open(testenv.DataPath("digit-strings/index.csv"))
	if err != nil {
		return nil, err
	}
	defer index.Close()
	rows, err := csv.NewReader(index).ReadAll()
	for _, row := range rows[min(1, len(rows)):] {
		path := testenv.DataPath("digit-strings/" + row[0])
		recordings = append(recordings, corpus.Recording{Path: path, Word: row[1]})
	}
	return recordings, err
}

// WordErrors adds the words of a text to a figure, and counts the edits that turn what was heard into them.
func (f *Figure) WordErrors(said, heard string) {
	want := strings.Fields(said)
	edits := make([]int, len(want)+1)
	for j := range edits {
		edits[j] = j
	}
	for word := range strings.FieldsSeq(heard) {
		diagonal := edits[0]
		edits[0]++
		for j := range want {
			if word != want[j] {
				diagonal++
			}
			above := edits[j+1]
			edits[j+1] = min(diagonal, edits[j]+1, above+1)
			diagonal = above
		}
	}
	f.Count += edits[len(want)]
	f.Of += float64(len(want))
}

// digitTrial teaches digits by six people, and hears strings of them by others.
type digitTrial struct {
	examples, strings []Example
	repeats           [2][]corpus.Sound // one digit three times: without gaps, and with
	talk              []corpus.Sound
}

func prepareDigits(context.Context) (Trial, error) {
	digits, digitsErr := corpus.Named("digits")
	said, saidErr := DigitStrings()
	talk, talkErr := corpus.ReadAll("background/speech/*")
	if err := errors.Join(digitsErr, saidErr, talkErr); err != nil {
		return nil, err
	}
	for i, r := range digits {
		digits[i].Word = digitWords[r.Word[0]-'0']
	}
	var sounds library
	t := digitTrial{
		examples: sounds.examples(corpus.Where(digits, func(r corpus.Recording) bool { return r.Take < 3 })),
		strings:  sounds.examples(said),
		talk:     talk,
	}
	repeated := corpus.Where(digits, func(r corpus.Recording) bool { return r.Take >= 10 && r.Take < 16 })
	for takes := range slices.Chunk(sounds.examples(repeated), 3) {
		for i, gap := range []corpus.Sound{nil, corpus.Silence(0.2)} {
			t.repeats[i] = append(t.repeats[i], slices.Concat(takes[0].Sound, gap, takes[1].Sound, gap, takes[2].Sound))
		}
	}
	return t.run, sounds.err
}

func (t digitTrial) run(ctx context.Context, s Subject) ([]Figure, error) {
	numbers := phrase.Set{"number": {{Words: digitWords, Min: 1, Max: 12}}}
	err := errors.Join(s.Teach(ctx, t.examples), s.Configure(ctx, numbers, nil))
	wordErrors := Figure{Name: "Strings of digits: word errors"}
	for _, e := range t.strings {
		heard, failure := transcribe(ctx, s, e.Sound)
		wordErrors.WordErrors(e.Word, heard)
		err = errors.Join(err, failure)
	}
	miscounted := []Figure{
		{Name: "One digit three times with no gaps: not three words"},
		{Name: "One digit three times with gaps: not three words"},
	}
	for i, clips := range t.repeats {
		for _, clip := range clips {
			heard, failure := transcribe(ctx, s, clip)
			miscounted[i].count(len(strings.Fields(heard)) != 3)
			err = errors.Join(err, failure)
		}
	}
	alarms := Figure{Name: "Strings of digits: false alarms in speech", Hourly: true}
	for _, sound := range t.talk {
		detections, failure := s.Listen(ctx, sound)
		alarms.Count += len(detections)
		alarms.Of += sound.Seconds() / 3600
		err = errors.Join(err, failure)
	}
	return append(miscounted, wordErrors, alarms), err
}

// transcribe returns the text of a clip's match, or nothing.
func transcribe(ctx context.Context, s Subject, clip corpus.Sound) (string, error) {
	text, matched, err := s.Recognise(ctx, clip)
	if !matched {
		return "", err
	}
	return text, err
}

const remoteWake = "hey engram"

// remotePhrases are those of a voice remote.
var remotePhrases = phrase.Set{
	"volume": {{Words: []string{"set volume to"}, Min: 1, Max: 1}, {Words: digitWords, Min: 1, Max: 1}},
	"lights": {{Words: []string{"turn on the lights", "turn off the lights"}, Min: 1, Max: 1}},
}

// wrongActions each hold a phrase, and are not one.
var wrongActions = []string{
	"set volume to twenty five", "set volume to thirty two", "set volume to seventeen", "set volume to sixteen",
	"set volume to ninety", "set volume to one hundred", "do not turn off the lights", "don't turn on the lights",
	"turn off the lights tomorrow", "did you turn on the lights",
}

// remote is what one synthetic voice teaches a voice remote, and then says to it in measured rooms.
type remote struct {
	examples, commands []Example
	wrong              []corpus.Sound
}

// remoteExamples has a voice say each word of remotePhrases, and the wake phrase, three times on its own.
func remoteExamples(ctx context.Context, voice corpus.Voice, random *rand.Rand) (examples []Example, _ error) {
	words := slices.Concat([]string{remoteWake, "set volume to"}, digitWords, remotePhrases["lights"][0].Words)
	for _, word := range slices.Repeat(words, 3) {
		sound, err := voice.Say(ctx, word, random)
		if err != nil {
			return nil, err
		}
		examples = append(examples, Example{word, sound})
	}
	return examples, nil
}

func newRemote(ctx context.Context, voice corpus.Voice, rooms []corpus.Sound, random *rand.Rand) (r remote, err error) {
	r.examples, err = remoteExamples(ctx, voice, random)
	say := func(text string) corpus.Sound {
		sound, failure := voice.Say(ctx, text, random)
		err = errors.Join(err, failure)
		padded := slices.Concat(corpus.Silence(0.5), sound, corpus.Silence(0.7))
		return padded.In(rooms[random.IntN(len(rooms))]).Over(corpus.Hiss(1, random), 35, random)
	}
	for _, digit := range slices.Repeat(digitWords, 2) {
		r.commands = append(r.commands, Example{"set volume to " + digit, say(remoteWake + " set volume to " + digit)})
	}
	for _, text := range wrongActions {
		r.wrong = append(r.wrong, say(text), say(remoteWake+" "+text))
	}
	return r, err
}

func prepareRemote(ctx context.Context) (Trial, error) {
	rooms, roomsErr := corpus.HeldOut("rooms")
	talk, talkErr := corpus.ReadAll("background/speech/*")
	if err := errors.Join(roomsErr, talkErr); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(4, 0))
	background := joined(talk)
	var remotes []remote
	for _, name := range nearVoices {
		r, err := newRemote(ctx, corpus.Voice{Program: "espeak-ng", Name: name}, rooms, random)
		if err != nil {
			return nil, err
		}
		remotes = append(remotes, r)
	}
	return func(ctx context.Context, s Subject) ([]Figure, error) {
		wrong := Figure{Name: "Wake phrase, command and number in one breath: not wholly right"}
		acted := Figure{Name: "Utterances that only hold a phrase: acted on"}
		for _, r := range remotes {
			if err := r.run(ctx, s, &wrong, &acted); err != nil {
				return nil, err
			}
		}
		detections, err := s.Listen(ctx, background)
		return []Figure{
			wrong,
			acted,
			{"With a wake phrase: detections in speech", len(detections), background.Seconds() / 3600, true},
		}, err
	}, nil
}

func (r remote) run(ctx context.Context, s Subject, wrong, acted *Figure) error {
	err := errors.Join(s.Teach(ctx, r.examples), s.Configure(ctx, remotePhrases, []string{remoteWake}))
	for _, command := range r.commands {
		detections, failure := s.Listen(ctx, command.Sound)
		wrong.count(len(detections) != 2 || detections[0].Word != remoteWake || detections[1].Word != command.Word)
		err = errors.Join(err, failure)
	}
	for _, clip := range r.wrong {
		heard, failure := transcribe(ctx, s, clip)
		acted.count(heard != "")
		err = errors.Join(err, failure)
	}
	return err
}

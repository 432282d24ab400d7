package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Trial is one recogniser: what it is taught, and what it is asked.
type Trial struct{ Teach, Test []Recording }

// Protocol is a set of trials whose answers are counted together.
type Protocol struct {
	Name     string
	Settings string // of each recogniser, as JSON; empty for audio
	Trials   []Trial
}

// Takes is the first of the twenty takes of each digit that protocols test.
type Takes int

// The tests, and so every change to the design, see only the usual takes. The
// others are held back for the figures that the manual reports.
const (
	UsualTakes    Takes = 10
	HeldBackTakes Takes = 30
)

// Protocols returns A, B, C, F and G, which use the corpora as they are, and then ShortWords.
func Protocols(takes Takes) ([]Protocol, error) {
	digits, err := Named("digits")
	if err != nil {
		return nil, err
	}
	commands, err := Named("commands")
	if err != nil {
		return nil, err
	}
	short, _, err := ShortWords()
	first, last := int(takes), int(takes)+19
	return []Protocol{
		{Name: "A. Digits, same speaker, one example", Trials: forEachSpeaker(digits, 1, first, last, sameSpeaker)},
		{
			Name:   "B. Digits, same speaker, three examples",
			Trials: forEachSpeaker(digits, 3, first, last, sameSpeaker),
		},
		{
			Name:   "C. Digits, three examples by each of five others",
			Trials: forEachSpeaker(digits, 3, first, last, fiveOthers),
		},
		{Name: "F. Commands, same speaker, one example", Trials: forEachSpeaker(commands, 1, 1, 4, sameSpeaker)},
		{
			Name:   "G. Commands, one example by each of five others",
			Trials: forEachSpeaker(commands, 1, 0, 4, fiveOthers),
		},
		short,
	}, err
}

// ShortWords teaches ten commands of one syllable by five people each, in three
// seeded draws, and tests them by people who taught none of them. Untaught has those people's other words.
func ShortWords() (taught, untaught Protocol, err error) {
	all, err := Named("short-words")
	if err != nil {
		return taught, untaught, err
	}
	commands := strings.Fields("yes no up down left right on off stop go")
	taught.Name = "Short words, one example by each of five others"
	isCommand := func(r Recording) bool { return slices.Contains(commands, r.Word) }
	isOther := func(r Recording) bool { return !isCommand(r) }
	for draw := range 3 {
		speakers := Distinct(all, func(r Recording) string { return r.Speaker })
		random := rand.New(rand.NewPCG(uint64(draw), 0))
		random.Shuffle(len(speakers), func(i, j int) { speakers[i], speakers[j] = speakers[j], speakers[i] })
		var teach []Recording
		for _, speaker := range speakers {
			for _, r := range Where(all, func(r Recording) bool { return r.Speaker == speaker && isCommand(r) }) {
				if len(Where(teach, func(t Recording) bool { return t.Word == r.Word })) < 5 {
					teach = append(teach, r)
				}
			}
		}
		teachers := Distinct(teach, func(r Recording) string { return r.Speaker })
		strangers := Where(all, func(r Recording) bool { return !slices.Contains(teachers, r.Speaker) })
		taught.Trials = append(taught.Trials, Trial{teach, Where(strangers, isCommand)})
		untaught.Trials = append(untaught.Trials, Trial{teach, Where(strangers, isOther)})
	}
	return taught, untaught, nil
}

// Halves teaches each speaker's first few takes of either half of a corpus's words.
// It tests the later takes, up to last, of that half and of the other.
func Halves(corpus []Recording, examples, last int) (taught, untaught Protocol) {
	words := Distinct(corpus, func(r Recording) string { return r.Word })
	taught.Name = fmt.Sprintf("%d words × %d in one voice", len(words)/2, examples)
	for _, speaker := range Distinct(corpus, func(r Recording) string { return r.Speaker }) {
		for half := range slices.Chunk(words, len(words)/2) {
			pick := func(inHalf, example bool) []Recording {
				return Where(corpus, func(r Recording) bool {
					return r.Speaker == speaker && r.Take <= last && slices.Contains(half, r.Word) == inHalf &&
						(r.Take < examples) == example
				})
			}
			taught.Trials = append(taught.Trials, Trial{pick(true, true), pick(true, false)})
			untaught.Trials = append(untaught.Trials, Trial{pick(true, true), pick(false, false)})
		}
	}
	return taught, untaught
}

// forEachSpeaker tests each speaker's takes from first to last, having taught
// the first few takes of that speaker's teachers.
func forEachSpeaker(
	corpus []Recording, taught, first, last int, teachers func(speakers []string, i int) []string,
) (trials []Trial) {
	speakers := Distinct(corpus, func(r Recording) string { return r.Speaker })
	for i, speaker := range speakers {
		var trial Trial
		for _, r := range corpus {
			if r.Take < taught && slices.Contains(teachers(speakers, i), r.Speaker) {
				trial.Teach = append(trial.Teach, r)
			}
			if r.Speaker == speaker && first <= r.Take && r.Take <= last {
				trial.Test = append(trial.Test, r)
			}
		}
		trials = append(trials, trial)
	}
	return trials
}

func sameSpeaker(speakers []string, i int) []string { return speakers[i : i+1] }

func fiveOthers(speakers []string, i int) []string {
	return slices.Concat(speakers[i+1:], speakers[:i])[:5]
}

package trial

import (
	"context"
	"errors"
	"slices"

	"github.com/engram/engram/internal/testenv/corpus"
)

// round is one recogniser: what it is taught, and what it is asked.
type round struct{ teach, test []Example }

// library decodes each recording once.
type library struct {
	sounds map[string]corpus.Sound
	err    error // the first
}

func (l *library) examples(recordings []corpus.Recording) (examples []Example) {
	if l.sounds == nil {
		l.sounds = map[string]corpus.Sound{}
	}
	for _, r := range recordings {
		if l.sounds[r.Path] == nil && l.err == nil {
			l.sounds[r.Path], l.err = corpus.Read(r.Path)
		}
		examples = append(examples, Example{r.Word, l.sounds[r.Path]})
	}
	return examples
}

func (l *library) rounds(protocols ...corpus.Protocol) (rounds []round) {
	for i, trial := range protocols[0].Trials {
		r := round{teach: l.examples(trial.Teach)}
		for _, p := range protocols {
			r.test = append(r.test, l.examples(p.Trials[i].Test)...)
		}
		rounds = append(rounds, r)
	}
	return rounds
}

// answer is what a subject made of a clip.
type answer struct {
	Example
	taught  bool // whether the clip's word was taught
	first   string
	matched bool
}

// ask teaches each round in turn, and passes on the answer to each of its clips.
func ask(ctx context.Context, s Subject, rounds []round, use func(answer) error) error {
	for _, r := range rounds {
		if err := s.Teach(ctx, r.teach); err != nil {
			return err
		}
		for _, clip := range r.test {
			a := answer{
				Example: clip,
				taught:  slices.ContainsFunc(r.teach, func(e Example) bool { return e.Word == clip.Word }),
			}
			var err error
			a.first, a.matched, err = s.Recognise(ctx, clip.Sound)
			if err != nil {
				return err
			}
			if err := use(a); err != nil {
				return err
			}
		}
	}
	return nil
}

// prepareWords counts the wrong first candidates, and the rejections, of each of the corpora's protocols.
func prepareWords(context.Context) (Trial, error) {
	protocols, err := corpus.Protocols(corpus.UsualTakes)
	var sounds library
	rounds := make([][]round, len(protocols))
	for i, p := range protocols {
		rounds[i] = sounds.rounds(p)
	}
	return func(ctx context.Context, s Subject) (figures []Figure, _ error) {
		for i, p := range protocols {
			wrong := Figure{Name: p.Name + ": wrong"}
			rejected := Figure{Name: p.Name + ": rejected"}
			err := ask(ctx, s, rounds[i], func(a answer) error {
				wrong.count(a.first != a.Word)
				rejected.count(!a.matched)
				return nil
			})
			if err != nil {
				return nil, err
			}
			figures = append(figures, wrong, rejected)
		}
		return figures, nil
	}, errors.Join(err, sounds.err)
}

// gate is a set of vocabularies, each tried with its own words and with others.
type gate struct {
	name   string
	rounds []round
}

// prepareThreshold counts what the default threshold lets through, in clips and in streams of the same files.
func prepareThreshold(context.Context) (Trial, error) {
	commands, commandsErr := corpus.Named("commands")
	digits, digitsErr := corpus.Named("digits")
	short, otherWords, shortErr := corpus.ShortWords()
	if err := errors.Join(commandsErr, digitsErr, shortErr); err != nil {
		return nil, err
	}
	var sounds library
	gates := []gate{
		{"Short words by five others", sounds.rounds(short, otherWords)},
		{"20 commands × 3 in one voice", sounds.rounds(corpus.Halves(commands, 3, 4))},
		{"20 commands × 1 in one voice", sounds.rounds(corpus.Halves(commands, 1, 2))},
		{"5 digits × 3 in one voice", sounds.rounds(corpus.Halves(digits, 3, 12))},
	}
	return func(ctx context.Context, s Subject) (figures []Figure, _ error) {
		differing := Figure{Name: "A clip and a stream of one file differ"}
		for _, g := range gates {
			some, err := g.run(ctx, s, &differing)
			if err != nil {
				return nil, err
			}
			figures = append(figures, some...)
		}
		return append(figures, differing), nil
	}, sounds.err
}

func (g gate) run(ctx context.Context, s Subject, differing *Figure) ([]Figure, error) {
	missed := Figure{Name: g.name + ": not matched rightly"}
	accepted := Figure{Name: g.name + ": other words accepted"}
	err := ask(ctx, s, g.rounds, func(a answer) error {
		if a.taught {
			missed.count(!a.matched || a.first != a.Word)
		} else {
			accepted.count(a.matched)
		}
		detections, err := s.Listen(ctx, a.Sound)
		same := len(detections) == 0
		if a.matched {
			same = len(detections) == 1 && detections[0].Word == a.first
		}
		differing.count(!same)
		return err
	})
	return []Figure{missed, accepted}, err
}

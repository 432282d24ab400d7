package coincidence

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/engram/engram/internal/engine/parallel"
	"github.com/engram/engram/internal/engine/recogniser/chain"
)

const (
	// shortlistLength is how many examples the read-out considers.
	shortlistLength = 30
	// shortlistShare is how many of those may be of one word.
	shortlistShare = 12
	// guessDiscount scales down a coincidence that needs a guess at the tempo.
	guessDiscount = 0.95
	// columnsPerTask is how many columns one parallel task compares.
	columnsPerTask = 64
)

// guessedStretches are the logs of overall stretches that the shortlist is also
// tried at, since one stray event can make a length meaningless.
var guessedStretches = [...]float64{-0.6, -0.3, 0, 0.3, 0.6}

// comparison is a pattern's comparison with a model's examples.
type comparison struct {
	heard        currents
	responses    []response // the shortlist and then the rest, each by falling coincidence
	shortlist    []response
	similarities *mat.SymDense // among the shortlist
}

// response is how one example answers a pattern.
type response struct {
	*Example
	coincidence float64
	stretch     float64 // the log of the overall stretch that gave it
}

// compare runs a pattern past the columns of the examples that take part.
func (m *Model) compare(ctx context.Context, p *Pattern, takesPart func(*Example) bool) (*comparison, error) {
	c := &comparison{heard: newCurrents(p)}
	for _, e := range m.examples {
		if len(p.events) > 0 && takesPart(e) {
			c.responses = append(c.responses, response{Example: e, stretch: stretchBetween(e.Pattern, p)})
		}
	}
	if err := eachResponse(ctx, c.responses, c.coincide); err != nil {
		return nil, err
	}
	if len(c.responses) == 0 {
		return c, nil
	}
	c.drawShortlist()
	if err := eachResponse(ctx, c.shortlist, c.guessTempo); err != nil {
		return nil, err
	}
	sortResponses(c.shortlist)
	var err error
	c.similarities, err = c.compareShortlist(ctx)
	return c, err
}

func sortResponses(responses []response) {
	slices.SortStableFunc(responses, func(a, b response) int { return cmp.Compare(b.coincidence, a.coincidence) })
}

func eachResponse(ctx context.Context, responses []response, run func(*chain.Aligner, *response)) error {
	return parallel.Do(ctx, (len(responses)+columnsPerTask-1)/columnsPerTask, func(_, task int) {
		a := chain.Borrow()
		defer a.Return()
		for i := task * columnsPerTask; i < min(len(responses), (task+1)*columnsPerTask); i++ {
			run(a, &responses[i])
		}
	})
}

func (c *comparison) coincide(a *chain.Aligner, r *response) {
	r.coincidence = r.column().coincide(a, c.heard, r.stretch)
}

func (c *comparison) guessTempo(a *chain.Aligner, r *response) {
	for _, stretch := range guessedStretches {
		coincidence := guessDiscount * r.column().coincide(a, c.heard, stretch)
		if coincidence > r.coincidence {
			r.coincidence = coincidence
			r.stretch = stretch
		}
	}
}

// drawShortlist moves the best responses to the front.
func (c *comparison) drawShortlist() {
	sortResponses(c.responses)
	shares := map[string]int{}
	length := 0
	for i, r := range c.responses {
		if length == shortlistLength {
			break
		}
		shares[r.word]++
		if shares[r.word] <= shortlistShare {
			copy(c.responses[length+1:], c.responses[length:i])
			c.responses[length] = r
			length++
		}
	}
	c.shortlist = c.responses[:length]
}

// closest returns the best response of a word that has been compared.
func (c *comparison) closest(word string) response {
	return c.responses[slices.IndexFunc(c.responses, func(r response) bool { return r.word == word })]
}

package sensor

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
)

const (
	// DefaultResolution is that of events when none is given.
	DefaultResolution = features.FrameSeconds

	// mostLanes bounds the width of a bin. Channels beyond it share. It is prime, so
	// that the rows of an image do not fall on each other.
	mostLanes = 1_021
	// knockStep is the longest step, in seconds, that a rhythm gets unless it would then have very many frames.
	knockStep = 0.025
	// strongest bounds an event's strength beside the usual one.
	strongest = 1e6
	// pauseResolutions is the least pause that ends an utterance, in units of the resolution.
	pauseResolutions = 50
)

// Events is a clip of events.
type Events struct {
	events     []features.Event
	channels   int
	resolution float64
	word       func() hypothesis.Span
}

// NewEvents copies events, which may be in any order and on any clock. It leaves out those of no strength.
func NewEvents(events []features.Event, channels int, resolution float64) *Events {
	events = slices.DeleteFunc(slices.Clone(events), func(e features.Event) bool { return e.Strength == 0 })
	slices.SortFunc(events, func(a, b features.Event) int {
		if a.Time != b.Time {
			return cmp.Compare(a.Time, b.Time)
		}
		return cmp.Or(a.Channel-b.Channel, cmp.Compare(a.Strength, b.Strength))
	})
	return &Events{events, channels, resolution, sync.OnceValue(func() hypothesis.Span { return trimEvents(events) })}
}

// All returns the events in order of time. The caller must not change them.
func (c *Events) All() []features.Event { return c.events }

// Word implements Clip.
func (c *Events) Word() hypothesis.Span { return c.word() }

// Empty implements Clip.
func (c *Events) Empty() bool { return len(c.events) == 0 }

// Bytes implements Clip.
func (c *Events) Bytes(counter bool) int {
	const eventBytes, framesOfAnEvent = 24, 64
	return eventBytes*len(c.events) + derivedBytes(counter, framesOfAnEvent*len(c.events), min(c.channels, mostLanes))
}

// within returns the events of a span.
func within(events []features.Event, s hypothesis.Span) []features.Event {
	first := sort.Search(len(events), func(i int) bool { return events[i].Time >= s.Start })
	return events[first:after(events, s.End)]
}

// after returns the place of the first event after a time.
func after(events []features.Event, time float64) int {
	return sort.Search(len(events), func(i int) bool { return events[i].Time > time })
}

func (c *Events) layout(examples []Clip) layout {
	var lengths, strengths, counts, crowdings []float64
	var longestGap float64
	for _, example := range examples {
		events := within(example.(*Events).events, example.Word())
		lengths = append(lengths, example.Word().Length())
		counts = append(counts, float64(len(events)))
		crowdings = append(crowdings, crowding(events))
		for i, e := range events {
			strengths = append(strengths, e.Strength)
			longestGap = max(longestGap, e.Time-events[max(i-1, 0)].Time)
		}
	}
	l := layout{kind: &eventKind, width: min(c.channels, mostLanes), blocks: eventBlocks}
	l.unit = quantile(strengths, 0.5)
	// A few events on a few channels are a rhythm. It needs short frames, and must keep to one tempo.
	count := quantile(counts, 0.5)
	l.rhythm = min(max(4*quantile(crowdings, 0.5)-1, 0), 1) / (1 + math.Pow(count/rhythmEvents, 4))
	l.stiffness = eventStiffness + rhythmStiffness*square(l.rhythm*(count-1))
	if l.rhythm > 0.5 {
		l.kind = &rhythmKind
	}
	l.step = cmp.Or(stepFor(lengths, l.kind.frames), c.resolution)
	if l.kind == &rhythmKind {
		// A word is settled a dozen frames after its end, and someone who knocks is waiting.
		l.step = max(min(l.step, knockStep), stepFor(lengths, 3*l.kind.frames))
	}
	if c.resolution > DefaultResolution {
		l.step = max(l.step, c.resolution)
	}
	// Half as long again is as slowly as a gap may be said.
	l.pause = int(max(1.5*longestGap/l.step, min(pauseResolutions*c.resolution/l.step, 4*eventKind.frames)))
	return l
}

// crowding returns the chance that two different events share a channel.
func crowding(events []features.Event) float64 {
	counts := map[int]int{}
	pairs := 0
	for _, e := range events {
		pairs += counts[e.Channel]
		counts[e.Channel]++
	}
	return float64(pairs) / float64(max(1, len(events)*(len(events)-1)/2))
}

func (c *Events) filter(l *layout, span hypothesis.Span, use sink) {
	f := newEventFilter(l, use)
	for _, e := range within(c.events, span) {
		f.add(e)
	}
	f.flush()
}

func (c *Events) frames(l *layout) int {
	frames := float64(l.longestRest())
	for i := 1; i < len(c.events); i++ {
		frames += min((c.events[i].Time-c.events[i-1].Time)/l.step, float64(l.longestRest()+1))
	}
	return int(frames)
}

// longestRest returns the frames after which a gap between events is cut short. No word or phrase outlasts it.
func (l *layout) longestRest() int { return 4*max(l.pause, leastPause) + 4*reach }

// eventFilter turns each event into a bump of current, as Wills's cells do.
type eventFilter struct {
	*layout
	use      sink
	window   window
	open     [2][]float64 // An event is shared between the bins on each side of it.
	features []float64

	origin float64 // the time of bin 0
	bin    int     // the number of open[0]
	rest   int     // bins since the last event. From longestRest on the filter stands still.
}

func newEventFilter(l *layout, use sink) *eventFilter {
	return &eventFilter{
		layout: l, use: use, window: newWindow(l.width), rest: l.longestRest(),
		open:     [2][]float64{make([]float64, l.width), make([]float64, l.width)},
		features: make([]float64, l.width),
	}
}

// add takes an event that is not before the last time given.
func (f *eventFilter) add(e features.Event) {
	f.advance(e.Time)
	if f.rest >= f.longestRest() {
		f.origin = e.Time
		f.bin = 0
	}
	f.rest = 0
	share := max(0, (e.Time-f.origin)/f.step-float64(f.bin))
	strength := min(e.Strength/f.unit, strongest)
	f.open[0][e.Channel%f.width] += (1 - share) * strength
	f.open[1][e.Channel%f.width] += share * strength
}

// advance gives the frames that no event from a time on can change.
func (f *eventFilter) advance(time float64) {
	for f.rest < f.longestRest() && (time-f.origin)/f.step >= float64(f.bin+1) {
		f.close()
	}
}

// flush gives the frames up to a little after the last event's current has died.
func (f *eventFilter) flush() {
	for f.rest < 3*reach {
		f.close()
	}
	f.rest = f.longestRest()
}

func (f *eventFilter) close() {
	f.window.shift(f.open[0])
	clear(f.open[0])
	f.open[0], f.open[1] = f.open[1], f.open[0]
	bump.apply(f.features, &f.window)
	for i, current := range f.features {
		// The root keeps a burst on one channel from drowning the rest, and evens out the noise of counting.
		f.features[i] = math.Sqrt(current)
	}
	f.use(f.origin+(float64(f.bin-reach)-0.5)*f.step, f.features)
	f.bin++
	f.rest++
}

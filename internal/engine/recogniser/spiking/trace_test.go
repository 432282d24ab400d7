package spiking

import (
	"math"
	"reflect"
	"slices"
	"testing"
)

func (s *school) trace(word int, stretch float64, o Options) Trace {
	events := slices.Clone(s.patterns[word])
	for i := range events {
		events[i].Time *= stretch
	}
	trace, err := s.network.Trace(s.Context(), inOrder(events), s.listening(o))
	if err != nil {
		s.Fatal(err)
	}
	if plain := s.hear(events, o).Candidates; !reflect.DeepEqual(trace.Hypotheses, plain) {
		s.Fatalf("traced %+v, but recognised %+v", trace.Hypotheses, plain)
	}
	return trace
}

// Wills's rule: the first event gets the slowest current and the last the
// fastest, and all the others meet where those two do, whatever the tempo.
func TestTheCurrentsMeet(t *testing.T) {
	s := newSchool(t, 7, 10, 40, 2)
	for _, stretch := range []float64{0.6, 1, 1.4} {
		rows := s.trace(3, stretch, Options{}).Columns[0].Rows
		slices.SortFunc(rows, func(a, b RowTrace) int { return int(math.Copysign(1, a.Onsets[0]-b.Onsets[0])) })
		first, last := rows[0], rows[len(rows)-1]
		if ratio := last.DecayRate / first.DecayRate; math.Abs(ratio-slowestDecay/fastestDecay) > 1e-9 {
			t.Errorf("the last current decays %v times as fast as the first", ratio)
		}
		meeting := (last.DecayRate*last.Onsets[0] - first.DecayRate*first.Onsets[0]) /
			(last.DecayRate - first.DecayRate)
		current := func(r RowTrace) float64 { return 1 - r.DecayRate*(meeting-r.Onsets[0]) }
		for _, row := range rows {
			if miss := math.Abs(current(row) - current(first)); miss > 0.04*stretch {
				t.Errorf("× %v: channel %d misses the others by %.3f", stretch, row.Channel, miss)
			}
		}
	}
}

func TestGammaFiresOnAVolley(t *testing.T) {
	s := newSchool(t, 8, 12, 40, 0.42)
	trace := s.trace(5, 1, Options{})
	best := trace.Columns[0]
	if len(trace.Columns) != tracedColumns || best.Word != wordName(5) || len(best.Gamma.Spikes) == 0 {
		t.Fatalf("%d columns, and the best, %s, has the gamma spikes %v",
			len(trace.Columns), best.Word, best.Gamma.Spikes)
	}
	if peak := slices.Max(best.Gamma.Potential); peak != trace.Hypotheses[0].Score {
		t.Errorf("gamma peaks at %v, but the score is %v", peak, trace.Hypotheses[0].Score)
	}
	inVolley := 0
	for _, row := range best.Rows {
		if slices.ContainsFunc(row.Alpha, func(spike float64) bool { return math.Abs(spike-best.PeakTime) < 0.007 }) {
			inVolley++
		}
	}
	if inVolley < 36 {
		t.Errorf("%d of 40 alpha cells fired at gamma's peak", inVolley)
	}
	for _, other := range trace.Columns[1:] {
		if len(other.Gamma.Spikes) > 0 {
			t.Errorf("the gamma cell of %s fired", other.Word)
		}
	}
}

func TestABetaCellFiresOnceAfterItsPartner(t *testing.T) {
	s := newSchool(t, 9, 1, 40, 0.42)
	for _, row := range s.trace(0, 1, Options{}).Columns[0].Rows {
		if len(row.Alpha) == 0 || len(row.Beta) != len(row.Alpha) {
			t.Fatalf("channel %d: %d alpha spikes and %d beta spikes", row.Channel, len(row.Alpha), len(row.Beta))
		}
		for i, spike := range row.Beta {
			if delay := spike - row.Alpha[i]; delay <= 0 || delay > 0.003 {
				t.Errorf("channel %d: beta followed after %v s", row.Channel, delay)
			}
		}
	}
}

package features

import (
	"math"
	"slices"
	"testing"
)

func TestFindWordTrimsToTheWord(t *testing.T) {
	click := hiss(1, 3, 1e-3)
	click[Rate/2] = 0.9
	for name, background := range map[string][]float32{
		"digital silence":   hiss(1, 3, 0),
		"faint hiss":        hiss(1, 3, 1e-4),
		"loud hiss":         hiss(1, 3, 0.03),
		"hiss, then zeros":  append(hiss(1, 2.2, 0.01), hiss(1, 3, 0)...),
		"an earlier click":  click,
		"a much weaker one": addGlide(hiss(1, 3, 1e-4), 0.1, 0.2, 0.003, 7000),
	} {
		word := FindWord(Frames(addGlide(background, 1.2, 0.5, 0.1, 7000)))
		start, end := Time(word.Start), Time(word.End)
		if math.Abs(start-1.2) > 0.13 || math.Abs(end-1.7) > 0.13 || word.Rivals != 0 {
			t.Errorf("%s: found %.2f to %.2f s with %d rivals, want 1.2 to 1.7 s and none",
				name, start, end, word.Rivals)
		}
	}
}

func TestFindWordFindsNothingInSilenceOrSteadyNoise(t *testing.T) {
	hum := hiss(1, 2, 1e-4)
	for i := range hum {
		hum[i] += float32(0.2 * math.Sin(2*math.Pi*400*float64(i)/Rate))
	}
	for name, samples := range map[string][]float32{
		"nothing": nil, "less than a frame": hiss(1, 0.02, 0.1), "zeros": hiss(1, 1, 0), "hum": hum,
		"dither": hiss(1, 1, 2e-5), "short hiss": hiss(1, 0.5, 0.1), "long hiss": hiss(1, 20, 0.1),
	} {
		if word := FindWord(Frames(samples)); word.Start != word.End {
			t.Errorf("%s: found frames %d to %d", name, word.Start, word.End)
		}
	}
}

func TestASwellThatAddsLittlePowerIsFaint(t *testing.T) {
	for rise, want := range map[float32]bool{18: true, 100: false} {
		frames := make([]Frame, 300)
		for i := range frames {
			for b := range frames[i] {
				frames[i][b] = 1e-3
				if b >= Bands/2 && i >= 200 && i < 260 {
					frames[i][b] *= rise
				}
			}
			frames[i][0] = 1 // a hum
		}
		if word := FindWord(frames); word.Start == word.End || word.Faint != want {
			t.Errorf("a rise of %v times gave %+v, and Faint is not %v", rise, word.Span, want)
		}
	}
}

func TestFindWordBridgesShortGapsAndCountsRivals(t *testing.T) {
	for gap, rivals := range map[float64]int{0.15: 0, 0.4: 0, 0.6: 1} {
		word := findPhrase(Frames(addGlide(addGlide(hiss(1, 2.5, 1e-4), 0.3, 0.4, 0.1, 7000), 0.7+gap, 0.3, 0.1, 7000)))
		if bridged := Time(word.End) > 0.9+gap; word.Rivals != rivals || bridged != (rivals == 0) {
			t.Errorf("a gap of %v s gave frames %d to %d and %d rivals", gap, word.Start, word.End, word.Rivals)
		}
	}
}

func TestEventsDoNotDependOnGain(t *testing.T) {
	events := func(level float64) []Event {
		frames := Frames(addGlide(hiss(1, 1, level/100), 0.3, 0.4, level, 7000))
		return PeakEvents(frames, FindWord(frames))
	}
	loud := events(0.25)
	quiet := events(0.25 / 64)
	same := slices.EqualFunc(loud, quiet, func(a, b Event) bool {
		return a.Channel == b.Channel && a.Time == b.Time && math.Abs(a.Strength-b.Strength) < 0.01
	})
	if len(loud) < 50 || !same {
		t.Errorf("%d loud events differ from %d quiet ones", len(loud), len(quiet))
	}
}

func TestClipped(t *testing.T) {
	samples := addGlide(hiss(1, 0.5, 0), 0, 0.5, 0.1, 7000)
	peak := max(slices.Max(samples), -slices.Min(samples))
	for gain, want := range map[float32]bool{1: false, 2: true} {
		driven := slices.Clone(samples)
		for i, x := range driven {
			driven[i] = min(max(x/peak*gain, -1), 1)
		}
		if Clipped(driven) != want {
			t.Errorf("at %v times full scale, Clipped is not %v", gain, want)
		}
	}
}

package audio

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

var testRates = []int{1234, 8000, 11025, 15999, 22050, 44100, 44101, 48000, 96000, 192000}

func TestResamplingKeepsTonesAndTheirTimes(t *testing.T) {
	for _, rate := range testRates {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			for _, share := range []float64{0.05, 0.5, 0.92} { // of the lower Nyquist frequency
				hertz := share * float64(min(rate, Rate)) / 2
				got, want := convert(t, rate, tone(hertz, rate, rate)), tone(hertz, Rate, Rate)
				assertClose(t, got[Rate/10:len(got)-Rate/10], want[Rate/10:Rate-Rate/10], 0, 60)
			}
		})
	}
}

func TestResamplingDoesNotAlias(t *testing.T) {
	for _, rate := range []int{22050, 44100, 44101, 48000, 192000} {
		for hertz := 8010.0; hertz < float64(rate)/2; hertz *= 1.17 {
			got := convert(t, rate, tone(hertz, rate, rate/10))
			got = got[200 : len(got)-200]
			if level := 20 * math.Log10(float64(slices.Max(got))/0.5); level > -78 {
				t.Errorf("%.0f Hz at %d comes through at %.1f dB", hertz, rate, level)
			}
		}
	}
}

func TestMixing(t *testing.T) {
	voice := music(1, Rate, Rate)
	other := tone(3001, Rate, Rate)
	silence := make([]float32, Rate)
	both := make([]float32, Rate)
	for i := range both {
		both[i] = (voice[i] + other[i]) / 2
	}
	for name, c := range map[string]struct {
		channels [][]float32
		want     []float32
	}{
		"equal":            {[][]float32{voice, voice}, voice},
		"two sources":      {[][]float32{voice, other}, both},
		"left only":        {[][]float32{voice, silence}, voice},
		"one of six":       {[][]float32{silence, silence, silence, voice, silence, silence}, voice},
		"hum beside":       {[][]float32{scaled(other, 1e-5, 0), voice}, voice},
		"inverted":         {[][]float32{voice, scaled(voice, -1, 0)}, voice},
		"dead, inverted":   {[][]float32{silence, voice, scaled(voice, -1, 0)}, voice},
		"opposite offsets": {[][]float32{scaled(voice, 0.1, 0.3), scaled(voice, 0.1, -0.3)}, scaled(voice, 0.1, 0)},
		"silence":          {[][]float32{silence, silence}, silence},
	} {
		t.Run(name, func(t *testing.T) { assertClose(t, convert(t, Rate, c.channels...), c.want, 0, 80) })
	}
}

func TestMixingKeepsAQuietSpeakerWhoAnswersALoudOne(t *testing.T) {
	voice := music(1, Rate, Rate)
	silence := make([]float32, Rate)
	quiet := scaled(voice, 0.001, 0)
	got := convert(t, Rate, slices.Concat(voice, silence), slices.Concat(silence, quiet))
	assertClose(t, got[Rate:], quiet, 0, 80)
}

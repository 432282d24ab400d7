package corpus

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/input/audio"
)

// Signal makes one take of a sound that is not speech. Takes differ as the real thing's would.
type Signal func(random *rand.Rand) Sound

// about returns a value that is off by up to some share.
func about(value, share float64, random *rand.Rand) float64 {
	return value * (1 + share*(2*random.Float64()-1))
}

// Tone returns a note whose frequency and amplitude are functions of the share of it that has passed.
func Tone(seconds float64, hertz, amplitude func(float64) float64) Sound {
	const fadeSamples = 80
	tone := Silence(seconds)
	phase := 0.0
	for i := range tone {
		passed := float64(i) / float64(len(tone))
		phase += 2 * math.Pi * hertz(passed) / audio.Rate
		fade := min(1, float64(min(i, len(tone)-i))/fadeSamples)
		tone[i] = float32(2 * Level * fade * amplitude(passed) * (math.Sin(phase) + 0.1*math.Sin(2*phase)))
	}
	return tone
}

func steady(value float64) func(float64) float64 { return func(float64) float64 { return value } }

// Whistle glides through some frequencies.
func Whistle(seconds float64, hertz ...float64) Signal {
	return func(random *rand.Rand) Sound {
		key := about(1, 0.03, random)
		glide := func(passed float64) float64 {
			note, part := math.Modf(passed * float64(len(hertz)-1))
			return key * (hertz[int(note)]*(1-part) + hertz[int(note)+1]*part) * (1 + 0.008*math.Sin(35*passed))
		}
		swell := func(passed float64) float64 { return math.Sqrt(math.Sin(math.Pi * passed)) }
		return Tone(about(seconds, 0.15, random), glide, swell)
	}
}

// Bell strikes some notes in turn, each of which dies away.
func Bell(seconds float64, hertz ...float64) Signal {
	return func(random *rand.Rand) (sound Sound) {
		decay := func(passed float64) float64 { return 2 * math.Exp(-3*passed) }
		for _, note := range hertz {
			sound = append(sound, Tone(about(seconds, 0.05, random), steady(note), decay)...)
		}
		return sound
	}
}

// Beeps sounds a tone count times, with gaps between.
func Beeps(count int, hertz, seconds, gap float64) Signal {
	return func(*rand.Rand) Sound {
		beep := Tone(seconds, steady(hertz), steady(1))
		return append(slices.Repeat(slices.Concat(beep, Silence(gap)), count-1), beep...)
	}
}

// Claps makes a burst of noise, and another after each of some gaps.
func Claps(gaps ...float64) Signal {
	return func(random *rand.Rand) (sound Sound) {
		for _, gap := range append(slices.Clone(gaps), 0.12) {
			clap := Hiss(about(gap, 0.1, random), random)
			gain := about(8*Level, 0.3, random)
			var smoothed float32
			for i, x := range clap {
				smoothed += (x - smoothed) / 3
				clap[i] = smoothed * float32(gain*math.Exp(-float64(i)/(0.015*audio.Rate)))
			}
			sound = append(sound, clap...)
		}
		return sound
	}
}

package corpus

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"os/exec"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/input/audio"
)

// Sound is mono samples at audio.Rate. Its methods return changed copies.
type Sound []float32

// Level is the root mean square to which speech is set, which leaves room for noise.
const Level = 0.04

// Silence returns a silence of some seconds.
func Silence(seconds float64) Sound { return make(Sound, int(seconds*audio.Rate)) }

// Hiss returns white noise with a root mean square of 1.
func Hiss(seconds float64, random *rand.Rand) Sound {
	return Silence(seconds).Map(func(float32) float32 { return float32(random.NormFloat64()) })
}

// Seconds returns the sound's length.
func (s Sound) Seconds() float64 { return float64(len(s)) / audio.Rate }

// RMS returns the root mean square.
func (s Sound) RMS() float64 {
	var energy float64
	for _, x := range s {
		energy += float64(x * x)
	}
	return math.Sqrt(energy / float64(max(len(s), 1)))
}

// Map changes each sample.
func (s Sound) Map(change func(float32) float32) Sound {
	changed := make(Sound, len(s))
	for i, x := range s {
		changed[i] = change(x)
	}
	return changed
}

// Scaled multiplies the samples by a gain.
func (s Sound) Scaled(gain float64) Sound {
	return s.Map(func(x float32) float32 { return x * float32(gain) })
}

// Gain returns the ratio of amplitudes that some decibels stand for.
func Gain(decibels float64) float64 { return math.Pow(10, decibels/20) }

// Ends returns where the sound's word starts and ends, 30 dB below its peak, so that cutting there leaves no pause.
func (s Sound) Ends() (start, end int) {
	frames := features.Frames(s)
	word := features.FindWord(frames)
	var peak float32
	for t := word.Start; t < word.End; t++ {
		peak = max(peak, features.Wide.Power(&frames[t]))
	}
	start = len(s)
	for t := word.Start; t < word.End; t++ {
		if features.Wide.Power(&frames[t]) >= peak/1000 {
			start = min(start, t*features.Hop)
			end = t*features.Hop + features.Window
		}
	}
	if start >= end {
		return 0, len(s)
	}
	return start, end
}

// Trimmed cuts the sound at its Ends.
func (s Sound) Trimmed() Sound {
	start, end := s.Ends()
	return s[start:end]
}

// Levelled sets the sound's word to Level.
func (s Sound) Levelled() Sound { return s.Scaled(Level / s.Trimmed().RMS()) }

// Over adds a stretch of another sound, chosen at random, some decibels below Level.
func (s Sound) Over(background Sound, decibels float64, random *rand.Rand) Sound {
	mixed := make(Sound, len(s))
	first := random.IntN(len(background))
	for i := range mixed {
		mixed[i] = background[(first+i)%len(background)]
	}
	gain := float32(Level / Gain(decibels) / max(mixed.RMS(), background[:min(len(background), 5*audio.Rate)].RMS()/10))
	for i, x := range s {
		mixed[i] = x + gain*mixed[i]
	}
	return mixed
}

// In plays the sound in a room, given by its impulse response, at the same level and with no delay.
func (s Sound) In(room Sound) Sound {
	direct := 0
	for i, x := range room {
		if x*x > room[direct]*room[direct] {
			direct = i
		}
	}
	fft := fourier.NewFFT(1 << bits.Len(uint(len(s)+len(room))))
	spectrum := func(sound Sound) []complex128 {
		padded := make([]float64, fft.Len())
		for i, x := range sound {
			padded[i] = float64(x)
		}
		return fft.Coefficients(nil, padded)
	}
	product := spectrum(s)
	for i, gain := range spectrum(room) {
		product[i] *= gain
	}
	heard := make(Sound, len(s))
	for i, x := range fft.Sequence(nil, product)[direct:][:len(s)] {
		heard[i] = float32(x)
	}
	return heard.Scaled(s.RMS() / heard.RMS())
}

// Clipped raises the sound's peak to some decibels above full scale.
func (s Sound) Clipped(decibels float64) Sound {
	peak := max(slices.Max(s), -slices.Min(s))
	return s.Scaled(Gain(decibels) / float64(peak)).Map(func(x float32) float32 { return min(max(x, -1), 1) })
}

// Whispered keeps the sound's formants, and excites them with noise in place of the voice.
func (s Sound) Whispered(random *rand.Rand) Sound {
	const (
		size      = 512
		hop       = 128
		smoothing = 5
	)
	fft := fourier.NewFFT(size)
	whisper := make(Sound, len(s))
	window := func(i int) float64 { return 1 - math.Cos(2*math.Pi*float64(i)/size) }
	frame := make([]float64, size)
	noise := make([]complex128, size/2+1)
	for at := 0; at+size <= len(s); at += hop {
		for i := range frame {
			frame[i] = float64(s[at+i]) * window(i)
		}
		spectrum := fft.Coefficients(nil, frame)
		for bin := range noise {
			// Smoothing hides the harmonics, and a whisper has little below 500 Hz.
			var power float64
			for _, c := range spectrum[max(bin-smoothing, 0):min(bin+smoothing, len(spectrum))] {
				power += real(c)*real(c) + imag(c)*imag(c)
			}
			gain := math.Sqrt(power) * min(float64(bin)/16, 1)
			noise[bin] = complex(gain*random.NormFloat64(), gain*random.NormFloat64())
		}
		for i, x := range fft.Sequence(frame, noise) {
			whisper[at+i] += float32(x * window(i))
		}
	}
	return whisper.Scaled(s.RMS() / whisper.RMS())
}

// Bytes returns the samples as f32le.
func (s Sound) Bytes() []byte {
	data := make([]byte, 0, 4*len(s))
	for _, x := range s {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
	}
	return data
}

// Through runs the sound through effects of the program sox, such as "pitch", "500".
func (s Sound) Through(ctx context.Context, effects ...string) (Sound, error) {
	format := []string{"-t", "f32", "-L", "-c", "1", "-r", fmt.Sprint(audio.Rate), "-"}
	cmd := exec.CommandContext(ctx, "sox", slices.Concat([]string{"-R", "-V1"}, format, format, effects)...)
	cmd.Stdin = bytes.NewReader(s.Bytes())
	data, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("sox: %w", err)
	}
	return decode(data, &audio.Raw{Encoding: "f32le", Rate: audio.Rate})
}

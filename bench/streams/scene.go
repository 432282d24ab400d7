package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/engram/engram/internal/input/audio"
)

const (
	pauseSamples = audio.Rate * 4 / 10
	loudness     = 0.04 // root mean square of speech and words, which leaves room for noise
)

// occurrence is a word in a scene.
type occurrence struct {
	word       string
	start, end float64
	paused     bool
}

// scene is a stream's audio and the truth about it.
type scene struct {
	samples    []float32
	said       []occurrence
	background float64 // seconds of it
}

func seconds(samples int) float64 { return float64(samples) / audio.Rate }

func rms(samples []float32) float64 {
	var energy float64
	for _, x := range samples {
		energy += float64(x * x)
	}
	return math.Sqrt(energy / float64(len(samples)))
}

func (s *scene) play(samples []float32, gain float64) {
	for _, x := range samples {
		s.samples = append(s.samples, x*float32(gain))
	}
}

// say adds a word at the loudness of speech, give or take 4 dB. Its pauses are
// its own recording's, made up with silence.
func (s *scene) say(r recording, paused bool, random *rand.Rand) {
	pause := 0
	if paused {
		pause = pauseSamples
	}
	start := len(s.samples) + pause
	s.said = append(s.said, occurrence{r.word, seconds(start), seconds(start + r.end - r.start), paused})
	padded := slices.Concat(make([]float32, pause), r.samples, make([]float32, pause))
	s.play(padded[r.start:r.end+2*pause], loudness/rms(r.samples[r.start:r.end])*math.Pow(10, (8*random.Float64()-4)/20))
}

// newScene cuts into some background at even intervals to say each word.
func newScene(background [][]float32, words []recording, paused func(i int) bool) *scene {
	var bed scene
	for _, sound := range background {
		bed.play(sound, loudness/rms(sound))
	}
	s, random := &scene{background: seconds(len(bed.samples))}, rand.New(rand.NewPCG(1, 0))
	interval := len(bed.samples) / (len(words) + 1)
	for i, r := range words {
		s.play(bed.samples[i*interval:][:interval], 1)
		s.say(r, paused(i), random)
	}
	s.play(bed.samples[len(words)*interval:], 1)
	return s
}

func everyOther(i int) bool { return i%2 == 0 }

func always(int) bool { return true }

// withNoise returns the scene with noises, one after another, 10 dB below its speech.
func (s scene) withNoise(noises [][]float32) *scene {
	s.samples = slices.Clone(s.samples)
	for at, n := 0, 0; at < len(s.samples); n++ {
		noise := noises[n%len(noises)]
		gain := float32(loudness / rms(noise) / math.Sqrt(10))
		for _, x := range noise[:min(len(noise), len(s.samples)-at)] {
			s.samples[at] += gain * x
			at++
		}
	}
	return &s
}

// pcm returns samples as s16le.
func pcm(samples []float32) []byte {
	data := make([]byte, 0, 2*len(samples))
	for _, x := range samples {
		data = binary.LittleEndian.AppendUint16(data, uint16(int16(min(max(x, -1), 1)*math.MaxInt16)))
	}
	return data
}

// result counts what a scene's detections got right and wrong.
type result struct {
	said, missed [2]int // without pauses, and with
	confused     int    // of the missed, those that fired another word
	falseAlarms  int    // second detections of one occurrence among them
	hours        float64
}

func (s *scene) judge(detections []detection, threshold float64) result {
	r := result{hours: s.background / 3600}
	heard := make([]string, len(s.said))
	for _, d := range detections {
		if d.Score < threshold {
			continue
		}
		middle := (d.Start + d.End) / 2
		i := slices.IndexFunc(s.said, func(o occurrence) bool { return o.start <= middle && middle <= o.end })
		if i < 0 || heard[i] != "" {
			r.falseAlarms++
		} else {
			heard[i] = d.Word
		}
	}
	for i, o := range s.said {
		kind := 0
		if o.paused {
			kind = 1
		}
		r.said[kind]++
		if heard[i] != o.word {
			r.missed[kind]++
			if heard[i] != "" {
				r.confused++
			}
		}
	}
	return r
}

func (r *result) add(other result) {
	for kind := range r.said {
		r.said[kind] += other.said[kind]
		r.missed[kind] += other.missed[kind]
	}
	r.confused += other.confused
	r.falseAlarms += other.falseAlarms
	r.hours += other.hours
}

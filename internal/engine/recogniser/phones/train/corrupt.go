package main

import (
	"math"

	"github.com/engram/engram/internal/engine/recogniser/features"
)

type frame = features.Frame

// corrupt returns speech as another voice might give it, in a noisy room where
// someone else is talking, through another microphone.
func (d dice) corrupt(speech, other []frame) []frame {
	frames := d.warp(speech)
	d.colour(frames, 0, 0.8, 0.6)
	if d.chance(0.6) {
		d.reverberate(frames)
	}
	d.colour(frames, 1.2, 0, 0)
	d.roughen(frames, 0.25, 0.25)

	noise, restless := make([]frame, len(frames)), math.Pow(d.between(0, 1.3), 2)
	for t := range noise {
		for b := range noise[t] {
			noise[t][b] = 1
		}
	}
	d.colour(noise, 1.8, restless/2, restless)
	d.roughen(noise, 0.7, 0.25)
	mix(frames, noise, d.between(3, 45))
	mix(frames, other, d.between(12, 70))
	d.limitBand(frames)
	return frames
}

func (d dice) layout() features.Layout {
	if d.chance(0.25) {
		return features.Narrow
	}
	return features.Wide
}

// warp moves each formant's region up or down a little.
func (d dice) warp(frames []frame) []frame {
	const knotBands = 6
	var knots [features.Bands/knotBands + 2]float64
	for k := 1; k < len(knots); k++ {
		knots[k] = d.normal(0.45)
	}
	warped := make([]frame, len(frames))
	for b := range features.Bands {
		k, along := b/knotBands, float64(b%knotBands)/knotBands
		from := min(max(float64(b)+knots[k]*(1-along)+knots[k+1]*along, 0), features.Bands-1)
		below := min(int(from), features.Bands-2)
		part := float32(from) - float32(below)
		for t := range frames {
			warped[t][b] = (1-part)*frames[t][below] + part*frames[t][below+1]
		}
	}
	return warped
}

// ripples are the cosines over the bands of which random curves are made.
var ripples = func() (all [10][features.Bands]float64) {
	for k := range all {
		for b := range all[k] {
			all[k][b] = math.Cos(math.Pi*float64((k+1)*b)/(features.Bands-1)) / math.Pow(float64(k+1), 0.7)
		}
	}
	return all
}()

// curve returns smooth random gains, in nepers.
func (d dice) curve(ripple, level float64) (nepers [features.Bands]float64) {
	all := d.normal(level)
	for k := range ripples {
		size := d.normal(ripple)
		for b := range nepers {
			nepers[b] += size*ripples[k][b] + all/float64(len(ripples))
		}
	}
	return nepers
}

// colour filters frames by a fixed curve, and by one that drifts in shape and
// level from phone to phone.
func (d dice) colour(frames []frame, fixed, drift, level float64) {
	const knotFrames = 10
	base, from := d.curve(fixed, 0), d.curve(drift, level)
	for len(frames) > 0 {
		to, n := d.curve(drift, level), min(len(frames), knotFrames)
		for b := range features.Bands {
			gain, growth := math.Exp(base[b]+from[b]), math.Exp((to[b]-from[b])/knotFrames)
			for t := range n {
				frames[t][b] *= float32(gain)
				gain *= growth
			}
		}
		from, frames = to, frames[n:]
	}
}

// roughen adds the scatter of real spectra, given for the lowest and the highest band.
func (d dice) roughen(frames []frame, low, high float64) {
	for t := range frames {
		for b := range frames[t] {
			root := 1 + d.normal(low+(high-low)*float64(b)/features.Bands)/4
			frames[t][b] *= float32(root * root * root * root)
		}
	}
}

func (d dice) reverberate(frames []frame) {
	kept := float32(math.Pow(1e-6, features.FrameSeconds/d.between(0.1, 0.7))) // 60 dB in that many seconds
	echoes := make([]frame, len(frames))
	for t := 1; t < len(frames); t++ {
		for b := range echoes[t] {
			echoes[t][b] = kept*echoes[t-1][b] + frames[t-1][b]
		}
	}
	d.roughen(echoes, 0.8, 0.4)
	mix(frames, echoes, d.between(0, 20))
}

// limitBand now and then cuts the treble or the bass, as codecs and telephones do.
func (d dice) limitBand(frames []frame) {
	bottom, top := 0.0, float64(features.Bands)
	if d.chance(0.15) {
		bottom = d.between(1, 3.5)
	}
	if d.chance(0.1) {
		top = d.between(22, 31)
	}
	for b := range features.Bands {
		outside := min(max(bottom-float64(b), float64(b)-top, 0), 3)
		gain := float32(math.Pow(0.05, outside))
		for t := range frames {
			frames[t][b] *= gain
		}
	}
}

// mix adds another sound, so many decibels weaker.
func mix(frames, other []frame, decibels float64) {
	var power, otherPower float32
	for t := range frames {
		power += features.Wide.Power(&frames[t])
		otherPower += features.Wide.Power(&other[t])
	}
	gain := power / otherPower * float32(math.Pow(10, -decibels/10))
	for t := range frames {
		for b, p := range &other[t] {
			frames[t][b] += gain * p
		}
	}
}

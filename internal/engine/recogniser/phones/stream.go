package phones

import "github.com/engram/engram/internal/engine/recogniser/features"

const (
	peakKept    = 0.93 // from frame to frame: the peak falls 30 dB a second
	settingKept = 0.96 // likewise: averages cover about a quarter of a second
)

// Stream describes endless sound, levelled by its recent past. That is rougher
// than a Clip, but needs no knowledge of where words are.
type Stream struct {
	Layout features.Layout

	frames  int
	setting setting
	cepstra [2*Reach + 1]cepstrum
	powers  [Reach + 1]float32
}

// Push takes the next frame, and reports whether that completes a step, which
// it then writes to dst. Step n starts at frame n·Stride, and is complete Reach
// frames after that.
func (s *Stream) Push(dst *Step, f *features.Frame) bool {
	power := meanPower(f, s.Layout)
	s.setting.peak = max(power, s.setting.peak*peakKept)
	c := cepstrumOf(f, s.Layout, power, s.setting.peak)
	s.setting.forget(settingKept)
	s.setting.add(&c, power)
	if s.frames == 0 {
		for t := range s.cepstra {
			s.cepstra[t] = c
		}
	}
	s.cepstra[copy(s.cepstra[:], s.cepstra[1:])] = c
	s.powers[copy(s.powers[:], s.powers[1:])] = power

	s.frames++
	if centre := s.frames - 1 - Reach; centre < 0 || centre%Stride != 0 {
		return false
	}
	v := view{s.cepstra[:], s.setting.norm()}
	v.describe(&dst.Vector, Reach)
	dst.Level = decibels(s.powers[0], s.setting.peak)
	return true
}

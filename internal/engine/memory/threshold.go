package memory

import "math"

// response is a neuron's threshold, and how its gain goes with time (section 6).
type response struct {
	threshold       Threshold
	startGain, gain float64
	annealRate      float64
}

// gains are the defaults of a soft or annealed threshold.
type gains struct{ start, final float64 }

// newResponse takes the gains that d leaves out from defaults, which it calls
// only if it needs them.
func newResponse(d Dynamics, defaults func() gains) response {
	r := response{threshold: d.threshold(), annealRate: given(d.AnnealRate, defaultAnnealRate)}
	switch r.threshold {
	case Hard:
	case Linear:
		r.gain = given(d.Gain, 1)
		r.startGain = r.gain
	case Soft:
		r.gain = given(d.Gain, defaults().final)
		r.startGain = r.gain
	case Annealed:
		// A default never makes the gain rise.
		usual := defaults()
		r.gain = given(d.Gain, min(usual.final, given(d.StartGain, usual.final)))
		r.startGain = given(d.StartGain, max(usual.start, r.gain))
	}
	return r
}

// after returns the gain of the next iteration.
func (r *response) after(gain float64) float64 { return gain + r.annealRate*(r.gain-gain) }

// steady reports whether the gain has all but stopped changing. Until then a
// state that stands still may yet be shaken loose.
func (r *response) steady(gain float64) bool { return math.Abs(gain-r.gain) <= 1e-3*r.gain }

// respond returns the new state of a neuron.
func (r *response) respond(input, state, gain float64) float64 {
	switch {
	case r.threshold == Linear:
		return gain * input
	case r.threshold != Hard:
		return math.Tanh(gain * input)
	case input != 0:
		return math.Copysign(1, input)
	case state != 0:
		return math.Copysign(1, state)
	}
	return 0
}

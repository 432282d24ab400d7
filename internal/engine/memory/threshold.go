package memory

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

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

// respond sets the new states of neurons, from their inputs and their old states.
func (r *response) respond(dst, inputs, states []float64, gain float64) {
	switch r.threshold {
	case Hard:
		for t, input := range inputs {
			dst[t] = signOr(input, states[t])
		}
	case Linear:
		floats.ScaleTo(dst, gain, inputs)
	case Soft, Annealed:
		softThreshold(dst, inputs, gain)
	}
}

// signOr returns the sign of input, or if that is exactly 0 the sign of state.
func signOr(input, state float64) float64 {
	if input == 0 {
		input = state
	}
	if input == 0 {
		return 0
	}
	return math.Copysign(1, input)
}

const (
	tanhSteps     = 32 // of the table, in each unit
	tanhSaturated = 20 // from here on, tanh rounds to 1
)

var tanhTable = func() (table [tanhSaturated*tanhSteps + 1]float64) {
	for i := range table {
		table[i] = math.Tanh(float64(i) / tanhSteps)
	}
	return table
}()

// softThreshold sets dst[t] = tanh(gain·inputs[t]), to rounding. math.Tanh
// would take longer than both banks. This splits the argument into a step of
// the table and a small rest, and joins them by the addition formula.
func softThreshold(dst, inputs []float64, gain float64) {
	for t, input := range inputs {
		x := math.Abs(gain * input)
		if x >= tanhSaturated {
			x = tanhSaturated
		}
		step := int(x*tanhSteps + 0.5)
		rest := x - float64(step)/tanhSteps
		square := rest * rest
		a := tanhTable[step]
		b := rest + rest*square*(-1.0/3+square*(2.0/15-square*(17.0/315)))
		dst[t] = math.Copysign((a+b)/(1+a*b), input)
	}
}

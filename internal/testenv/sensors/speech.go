package sensors

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/testenv/corpus"
)

const (
	melBands   = 32
	levelRate  = 200 // rows a second
	levelRange = 45  // decibels
)

// Spoken is one speaker's commands as several sensors would give them.
type Spoken struct {
	Levels  Set // samples: the decibels in each band
	Changes Set // an event for each 5 dB by which a band changes
	Cochlea Set // random spikes whose rate follows each band's level, as a silicon cochlea gives them
	Bands   Set
	Peaks   Set
}

// Commands returns the commands of half of the speakers.
func Commands(p Part) (speakers []Spoken, _ error) {
	recordings, err := corpus.Named("commands")
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(uint64(p), 0))
	for _, speaker := range half(corpus.Distinct(recordings, func(r corpus.Recording) string { return r.Speaker }), p) {
		s := Spoken{
			Levels: Set{Sensor: Sensor{Channels: melBands, Rate: levelRate}},
			Bands:  Set{Sensor: Sensor{Channels: recogniser.Bands.Channels()}},
			Peaks:  Set{Sensor: Sensor{Channels: recogniser.Peaks.Channels()}},
		}
		for _, r := range corpus.Where(recordings, func(r corpus.Recording) bool { return r.Speaker == speaker }) {
			sound, err := corpus.Read(r.Path)
			if err != nil {
				return nil, err
			}
			u := recogniser.FromSamples(sound)
			s.Levels.add(Take{Word: r.Word, Rows: levels(sound)})
			s.Bands.add(Take{Word: r.Word, Events: u.Events(recogniser.Bands)})
			s.Peaks.add(Take{Word: r.Word, Events: u.Events(recogniser.Peaks)})
		}
		s.Changes = s.Levels.onChange(slices.Repeat([]float64{5}, melBands))
		s.Cochlea = s.Levels.Map(Sensor{Channels: melBands}, func(take Take) Take { return spikes(take, random) })
		speakers = append(speakers, s)
	}
	return speakers, nil
}

// add takes a take of the last word, or of a new one.
func (s *Set) add(take Take) {
	if len(s.Words) == 0 || s.Words[len(s.Words)-1][0].Word != take.Word {
		s.Words = append(s.Words, nil)
	}
	s.Words[len(s.Words)-1] = append(s.Words[len(s.Words)-1], take)
}

func spikes(levels Take, random *rand.Rand) (take Take) {
	for i, row := range levels.Rows {
		for band, level := range row {
			if share := level / levelRange; random.Float64() < share*math.Sqrt(share) {
				spike := features.Event{Channel: band, Time: float64(i) / levelRate, Strength: 1}
				take.Events = append(take.Events, spike)
			}
		}
	}
	return take
}

// levels returns the decibels in each mel band, from 0 up to levelRange at the loudest, cut to the word.
func levels(sound corpus.Sound) [][]float64 {
	const loud, around = 22, 6
	rows := melPowers(sound)
	peak := slices.Max(slices.Concat(rows...))
	first, last := len(rows), 0
	for i, row := range rows {
		for band, power := range row {
			row[band] = max(10*math.Log10(power/peak+1e-9)+levelRange, 0)
		}
		if slices.Max(row) > loud {
			first, last = min(first, i), i
		}
	}
	return rows[max(0, first-around):min(len(rows), last+around)]
}

func melPowers(sound corpus.Sound) (rows [][]float64) {
	const length, points, lowest, highest = 400, 512, 100.0, 7_000.0
	hann := window.Hann(slices.Repeat([]float64{1}, length))
	// places has the band, as a fraction, that each frequency is the centre of.
	places := make([]float64, points/2+1)
	for k := range places {
		hertz := float64(k) * features.Rate / points
		places[k] = (melBands+1)*math.Log((700+hertz)/(700+lowest))/math.Log((700+highest)/(700+lowest)) - 1
	}
	fft := fourier.NewFFT(points)
	frame := make([]float64, points)
	spectrum := make([]complex128, len(places))
	for start := 0; start+length <= len(sound); start += features.Rate / levelRate {
		for i, weight := range hann {
			frame[i] = weight * float64(sound[start+i])
		}
		row := make([]float64, melBands)
		for k, x := range fft.Coefficients(spectrum, frame) {
			below := int(math.Floor(places[k]))
			for band := max(below, 0); band <= below+1 && band < melBands; band++ {
				row[band] += (1 - math.Abs(places[k]-float64(band))) * (real(x)*real(x) + imag(x)*imag(x))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

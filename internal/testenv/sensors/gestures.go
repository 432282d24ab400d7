package sensors

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/engine/recogniser/hypothesis"
	"github.com/engram/engram/internal/testenv"
)

// Phone returns digits drawn in the air with a phone: its accelerometer and its gyroscope.
func Phone(p Part) (Set, error) { return gestures("gestures/phone.csv", 50, p) }

// Wand returns digits drawn with a wand, as x and y.
func Wand(p Part) (Set, error) { return gestures("gestures/wand.csv", 25, p) }

// gestures reads a table whose columns are the word, the take, and the channels.
func gestures(name string, rate float64, p Part) (Set, error) {
	file, err := os.Open(testenv.DataPath(name))
	if err != nil {
		return Set{}, err
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", name, err)
	}
	s := Set{Sensor: Sensor{Channels: len(records[0]) - 2, Rate: rate}}
	for i, record := range records[1:] {
		before := records[i]
		if record[0] != before[0] {
			s.Words = append(s.Words, nil)
		}
		takes := &s.Words[len(s.Words)-1]
		if !slices.Equal(record[:2], before[:2]) {
			*takes = append(*takes, Take{Word: record[0]})
		}
		row := make([]float64, s.Channels)
		for c := range row {
			if row[c], err = strconv.ParseFloat(record[2+c], 64); err != nil {
				return Set{}, fmt.Errorf("%s: %w", name, err)
			}
		}
		take := &(*takes)[len(*takes)-1]
		take.Rows = append(take.Rows, row)
	}
	for i, takes := range s.Words {
		s.Words[i] = half(takes, p)
	}
	return s, nil
}

func column(rows [][]float64, c int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row[c]
	}
	return values
}

// OnChange returns samples as an event sensor would give them, with a step that is a share of each channel's spread.
func (s Set) OnChange(share float64) Set {
	var rows [][]float64
	for _, take := range slices.Concat(s.Words...) {
		rows = append(rows, take.Rows...)
	}
	steps := make([]float64, s.Channels)
	for c := range steps {
		steps[c] = share * stat.StdDev(column(rows, c), nil)
	}
	return s.onChange(steps)
}

// onChange gives an event whenever a column has risen or fallen by its step. A column has two channels.
func (s Set) onChange(steps []float64) Set {
	return s.Map(Sensor{Channels: 2 * s.Channels}, func(take Take) (changes Take) {
		for c, step := range steps {
			values := smoothed(column(take.Rows, c))
			level := values[0]
			for i, value := range values {
				for math.Abs(value-level) >= step {
					e := features.Event{Channel: 2 * c, Time: float64(i) / s.Rate, Strength: 1}
					if value > level {
						e.Channel++
					}
					level += math.Copysign(step, value-level)
					changes.Events = append(changes.Events, e)
				}
			}
		}
		return changes
	})
}

// smoothed blurs values with a Gaussian of one and a half rows.
func smoothed(values []float64) []float64 {
	const sigma, reach = 1.5, 6
	blurred := make([]float64, len(values))
	for d := -reach; d <= reach; d++ {
		weight := math.Exp(-float64(d*d)/(2*sigma*sigma)) / (sigma * math.Sqrt(2*math.Pi))
		for i := range blurred {
			blurred[i] += weight * values[min(max(i+d, 0), len(values)-1)]
		}
	}
	return blurred
}

// Stream sets a session's tests, and as many of its untaught takes, into a stream of samples. Between two takes
// the sensor rests, moves to where the next one starts, and rests again. It returns where each test lies.
func (s Session) Stream(random *rand.Rand) (stream Take, planted []hypothesis.Hypothesis) {
	others := shuffled(s.Untaught, random)
	for _, take := range shuffled(slices.Concat(s.Test, others[:min(len(others), len(s.Test))]), random) {
		from := take.Rows[0]
		if len(stream.Rows) > 0 {
			from = stream.Rows[len(stream.Rows)-1]
		}
		rest := len(take.Rows) / 4
		moving := int(between(random, 1, 2) * float64(rest))
		for i := -rest; i < moving+rest; i++ {
			along := (1 - math.Cos(math.Pi*min(max(float64(i)/float64(moving), 0), 1))) / 2
			row := make([]float64, s.Channels)
			for c := range row {
				// A hand at rest trembles a little.
				tremor := 0.01 * stat.StdDev(column(take.Rows, c), nil) * random.NormFloat64()
				row[c] = from[c] + along*(take.Rows[0][c]-from[c]) + tremor
			}
			stream.Rows = append(stream.Rows, row)
		}
		start := float64(len(stream.Rows)) / s.Rate
		stream.Rows = append(stream.Rows, take.Rows...)
		if slices.ContainsFunc(s.Teach, func(t Take) bool { return t.Word == take.Word }) {
			span := hypothesis.Span{Start: start, End: float64(len(stream.Rows)) / s.Rate}
			planted = append(planted, hypothesis.Hypothesis{Word: take.Word, Span: span})
		}
	}
	return stream, planted
}

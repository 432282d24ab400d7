package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/engram/engram/internal/engine/recogniser/features"
	"github.com/engram/engram/internal/input/audio"
)

// speech is a sentence and the class of each of its frames.
type speech struct {
	frames []features.Frame
	labels []int
}

type voice struct {
	name                  string
	lowPitch, highPitch   float64 // hertz
	leastSpeed, mostSpeed float64 // of playback, which stands for the length of the vocal tract
}

// voices has flite's one woman twice.
var voices = []voice{
	{"slt", 140, 240, 0.84, 1.16},
	{"slt", 140, 240, 0.84, 1.16},
	{"rms", 80, 170, 0.9, 1.26},
	{"awb", 80, 170, 0.9, 1.26},
	{"kal16", 80, 170, 0.9, 1.26},
}

var (
	phoneNames = strings.Fields("aa ae ah ao aw ax ay b ch d dh eh er ey f g hh ih iy jh k l m n ng ow oy p r s sh t th uh uw v w y z zh")

	onsets  = strings.Fields("b c d f g h j k l m n p r s t v w y z ch sh th b d k l m n p r s t w st sp sk sm sn sl tr pr br kr gr dr fl pl bl kl fr kw sw str")
	vowels  = strings.Fields("a e i o u a e i o u a e i o ee oo ay oy ow ou igh ar er or ir ew ue aw oa ook air ear")
	codas   = strings.Fields("b d f g k l m n p s t v z ch sh th ng x nd nt st mp ld ks ts nk ge l n m s t")
	endings = strings.Fields("er a y ing le en ion sion ure es ed o ia ute ume")
	little  = strings.Fields("the a of to and in is you that it he was for on are with they be this have from or by what we your there she would could other")
)

// pick returns one of some choices, with a probability, or else nothing.
func (d dice) pick(choices []string, probability float64) string {
	if !d.chance(probability) {
		return ""
	}
	return choices[d.IntN(len(choices))]
}

// sentence invents words, with little English ones between for a natural rhythm.
func (d dice) sentence() string {
	var text strings.Builder
	for range 20 {
		text.WriteString(d.pick(little, 0.28) + " ")
		for range 1 + d.IntN(5)/2 {
			text.WriteString(d.pick(onsets, 0.9) + d.pick(vowels, 1) + d.pick(codas, 0.4))
		}
		text.WriteString(d.pick(endings, 0.43) + d.pick([]string{","}, 0.25) + " ")
	}
	return text.String()
}

func synthesise(d dice, sentences int) (corpus []speech, err error) {
	dir, err := os.MkdirTemp("", "phones")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for n := range sentences {
		v := voices[n%len(voices)]
		samples, segments, err := say(d, v, filepath.Join(dir, "sentence.wav"))
		if err != nil {
			return nil, err
		}
		for range 3 {
			s, err := replay(samples, segments, d.between(v.leastSpeed, v.mostSpeed))
			if err != nil {
				return nil, err
			}
			corpus = append(corpus, s)
		}
	}
	return corpus, nil
}

// segment is a phone, or -1 for a pause, and the second at which it ends.
type segment struct {
	phone int
	end   float64
}

// say returns a new sentence as 16-bit samples.
func say(d dice, v voice, path string) (samples []byte, segments []segment, err error) {
	timings, err := exec.Command("flite", "-voice", v.name,
		"--setf", fmt.Sprint("int_f0_target_mean=", d.between(v.lowPitch, v.highPitch)),
		"--setf", fmt.Sprint("duration_stretch=", d.between(0.85, 1.45)),
		"-psdur", "-t", d.sentence(), "-o", path).Output()
	if err != nil {
		return nil, nil, fmt.Errorf("flite: %w", err)
	}
	for field := range strings.FieldsSeq(string(timings)) {
		name, time, _ := strings.Cut(field, ":")
		end, err := strconv.ParseFloat(time, 64)
		if err != nil {
			return nil, nil, fmt.Errorf("flite's timings: %w", err)
		}
		segments = append(segments, segment{slices.Index(phoneNames, name), end})
	}
	const header = 44
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	return file[header:], segments, nil
}

// replay analyses samples as if played at about some speed.
func replay(samples []byte, segments []segment, speed float64) (speech, error) {
	rate := int(speed*features.Rate/200) * 200
	clip, err := audio.Decode(samples, &audio.Raw{Encoding: "s16le", Rate: rate, Channels: 1}, 120)
	if err != nil {
		return speech{}, err
	}
	s := speech{frames: features.Frames(clip.Samples)}
	s.labels = make([]int, len(s.frames))
	var start float64
	for t := range s.labels {
		time := (features.Time(t) + features.FrameSeconds/2) * float64(rate) / features.Rate
		for len(segments) > 0 && segments[0].end <= time {
			start, segments = segments[0].end, segments[1:]
		}
		if len(segments) > 0 && segments[0].phone >= 0 {
			s.labels[t] = 1 + 3*segments[0].phone + int(3*(time-start)/(segments[0].end-start))
		}
	}
	return s, nil
}

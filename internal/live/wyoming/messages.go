package wyoming

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
)

// info answers describe. Home Assistant uses only the first program.
type info struct {
	ASR  []program `json:"asr"`
	Wake []program `json:"wake"`
}

type artifact struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Attribution attribution `json:"attribution"`
	Installed   bool        `json:"installed"`
	Version     string      `json:"version"`
}

type attribution struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

type program struct {
	artifact
	Models []model `json:"models"`
}

// model is a taught word for waking, or a recogniser for speech to text.
type model struct {
	artifact
	Phrase    string   `json:"phrase,omitzero"`
	Languages []string `json:"languages"`
}

// detect asks for some words, or for all. The answers give its context back.
type detect struct {
	Names   []string       `json:"names"`
	Context jsontext.Value `json:"context"`
}

type detection struct {
	Name      string         `json:"name"`
	Timestamp float64        `json:"timestamp"` // milliseconds
	Context   jsontext.Value `json:"context,omitzero"`
}

type notDetected struct {
	Context jsontext.Value `json:"context,omitzero"`
}

// transcribe asks for the text of the audio that follows, perhaps from one recogniser.
type transcribe struct {
	Name     string         `json:"name"`
	Language string         `json:"language"`
	Context  jsontext.Value `json:"context"`
}

type transcript struct {
	Text     string         `json:"text"`
	Language string         `json:"language,omitzero"`
	Context  jsontext.Value `json:"context,omitzero"`
}

// synthesize asks a text-to-speech service for audio, in its default voice unless one is named.
type synthesize struct {
	Text  string `json:"text"`
	Voice voice  `json:"voice,omitzero"`
}

type voice struct {
	Name    string `json:"name"`
	Speaker string `json:"speaker,omitzero"` // of a voice that has several
}

// ping is also its own answer.
type ping struct {
	Text *string `json:"text"`
}

type failure struct {
	Text string `json:"text"`
}

// chunk describes the payload of an audio-chunk.
type chunk struct {
	format
	Timestamp *float64 `json:"timestamp"` // milliseconds, on the client's clock
}

// format is that of signed, little-endian samples.
type format struct {
	Rate     int `json:"rate"`
	Width    int `json:"width"` // bytes
	Channels int `json:"channels"`
}

var encodings = map[int]string{1: "s8", 2: "s16le", 3: "s24le", 4: "s32le"}

func (f format) raw() (*audio.Raw, error) {
	encoding, ok := encodings[f.Width]
	if !ok {
		return nil, fault.Invalidf("width: must be 1 to 4 bytes, not %d", f.Width)
	}
	return &audio.Raw{Encoding: encoding, Rate: f.Rate, Channels: f.Channels}, nil
}

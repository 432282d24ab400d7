package main

import (
	"errors"
	"fmt"
	"net"

	"github.com/engram/engram/internal/handlers"
	"github.com/engram/engram/internal/live/wyoming"
)

// ttsFlags let words be taught from text.
type ttsFlags struct {
	Address string   `env:"ENGRAM_TTS" name:"tts" placeholder:"HOST:PORT" help:"A Wyoming text-to-speech service, such as Piper, that speaks words which are taught as text."`
	Voices  []string `env:"ENGRAM_TTS_VOICES" name:"tts-voices" placeholder:"VOICE" help:"The voices that --tts speaks in, each a name or name:speaker (default: the service's own)."`
}

func (f ttsFlags) check() error {
	switch _, _, err := net.SplitHostPort(f.Address); {
	case f.Address == "" && len(f.Voices) > 0:
		return errors.New("--tts-voices needs --tts")
	case f.Address != "" && err != nil:
		return fmt.Errorf("--tts must be like 127.0.0.1:10200: %w", err)
	}
	return nil
}

// speaker returns the service, or nil if there is none.
func (f ttsFlags) speaker() handlers.Speaker {
	if f.Address == "" {
		return nil
	}
	return wyoming.Speaker{Address: f.Address, Voices: f.Voices}
}

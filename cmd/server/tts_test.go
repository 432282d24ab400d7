package main

import (
	"strings"
	"testing"
)

func TestTheFlagsOfTextToSpeechAreChecked(t *testing.T) {
	for cause, flags := range map[string]ttsFlags{
		"needs --tts":  {Voices: []string{"alan"}},
		"must be like": {Address: "tcp://piper:10200"},
	} {
		if err := flags.check(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v gave %v, want %q", flags, err, cause)
		}
	}
	if flags := (ttsFlags{}); flags.check() != nil || flags.speaker() != nil {
		t.Error("without --tts there should be no speaker, and no complaint")
	}
}

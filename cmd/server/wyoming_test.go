package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestWyomingIsOpenedOnlyOnPurpose(t *testing.T) {
	const home = " --wyoming-recognisers home"
	for flags, want := range map[string]string{
		"--wyoming localhost:10400" + home:                "",
		"--wyoming :10400 --wyoming-open" + home:          "",
		"--wyoming :10400" + home:                         "set --wyoming-open",
		"--wyoming :10400 --no-auth" + home:               "set --wyoming-open",
		"--wyoming :10400 --api-key k" + home:             "set --wyoming-open",
		"--wyoming tcp://0.0.0.0:10400" + home:            "must be like",
		"--wyoming localhost:10400":                       "--wyoming-recognisers names",
		home:                                              "need --wyoming",
		"--wyoming-mdns":                                  "need --wyoming",
		"--wyoming localhost:10400 --wyoming-mdns" + home: "no other machine can reach",
		"--wyoming :10400 --wyoming-mdns" + home:          "set --wyoming-open",
		"--max-streams 0":                                 "at least 1",
	} {
		err := parseServe(t, flags).check()
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", flags, err, want)
		}
	}
}

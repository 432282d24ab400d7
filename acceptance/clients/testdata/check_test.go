package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

var api = must(NewClientWithResponses("http://localhost:8080"))

func TestOutcomesAreTypedAndTinyChancesSurvive(t *testing.T) {
	// It takes many random codes to show a chance that is too small for a float32.
	var codes []Code
	for i := range 256 {
		codes = append(codes, Code{Hex: new(fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i)})))})
	}
	must(api.PutNetworkWithResponse(t.Context(), "long", NetworkSettings{Length: new(256)}))
	must(api.UpsertCodesWithResponse(t.Context(), "long", nil, CodeList{Codes: codes}))
	var probe Probe
	must(0, probe.FromHexProbe(HexProbe{Hex: *codes[0].Hex}))
	result := must(api.RecallWithResponse(t.Context(), "long", nil, RecallRequest{Probe: probe})).JSON200
	chance := result.Match.FalseMatchProbability
	if string(result.Outcome) != "matched" || chance <= 0 || chance > 1e-50 {
		t.Errorf("%s, at a chance of %g", result.Outcome, chance)
	}
}

func TestAStreamedRouteGivesItsLines(t *testing.T) {
	sound := must(os.Open("samples/lights-2.wav"))
	response := must(api.StreamWithBodyWithResponse(t.Context(), "home", nil, "application/octet-stream", sound))
	first, rest, _ := bytes.Cut(response.Body, []byte("\n"))
	var detection DetectionLine
	err := json.Unmarshal(first, &detection)
	if err != nil || detection.Word == nil || *detection.Word != "lights" || len(rest) == 0 {
		t.Errorf("got %s, %v", response.Body, err)
	}
}

func TestARefusalIsAProblem(t *testing.T) {
	response := must(api.GetNetworkWithResponse(t.Context(), "absent"))
	if problem := response.ApplicationproblemJSON4XX; problem == nil || !strings.Contains(problem.Detail, "absent") {
		t.Errorf("got %s", response.Body)
	}
}

func TestSamplesAreTyped(t *testing.T) {
	must(api.PutRecogniserWithResponse(t.Context(), "pen", RecogniserSettings{Channels: new(1), Rate: new(10.0)}))
	var clip JSONClip
	must(0, clip.FromSamples(Samples{Samples: [][]float64{{0}, {0}, {1}, {4}, {9}, {4}, {1}, {-3}, {0}, {0}}}))
	taught := must(api.TeachWithResponse(t.Context(), "pen", "peak", nil, clip))
	if taught.JSON201 == nil {
		t.Errorf("got %s", taught.Body)
	}
}

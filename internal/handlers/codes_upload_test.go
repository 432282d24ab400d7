package handlers

import (
	"net/http"
	"strings"
	"testing"
)

func TestOnlyWhatMayBeAFileIsToldToNameItsType(t *testing.T) {
	const curlDefault = "Content-Type: application/x-www-form-urlencoded"
	n := newTestNetwork(t, `{'length':8}`)
	for body, mayBeFile := range map[string]bool{
		`{"codes":[{"hexx":"b4"}]}`:             false,
		`{"codes":[{"hex":"b"}]}`:               false,
		`{"code":[{"hex":"b4"}]}`:               false,
		`{"codes":[],"more":1}`:                 false,
		"id,hex\na,b4\n":                        true,
		"10110100\n":                            true,
		strings.Repeat(`{"hex":"b4"}`+"\n", 50): true,
	} {
		refusal := n.do("POST", testNetworkPath+"/codes", body, curlDefault).want(http.StatusBadRequest)
		if strings.Contains(string(refusal.body), fileAdvice) != mayBeFile {
			t.Errorf("%.40q is refused with %s", body, refusal.body)
		}
	}
}

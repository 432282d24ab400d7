package handlers

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/engram/engram/internal/input/codefile"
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

const asNPY = "Content-Type: " + mediaNPY

// packedArray returns a .npy file of 8-bit codes.
func packedArray(codes ...byte) string {
	header := fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d, 1), }\n", len(codes))
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + string(codes)
}

func TestASecondTableOfNumberedRowsReplacesNoCodesUnlessItIsToldTo(t *testing.T) {
	const (
		codes  = testNetworkPath + "/codes"
		second = ",hex\n0,b1\n2,b2\n007,b3\n"
	)
	n := newTestNetwork(t, `{'length':8}`)
	n.do("POST", codes, ",hex\n0,a1\n1,a2\n", asCSV).want(http.StatusOK)
	n.do("POST", codes, second, asCSV).wantProblem(http.StatusConflict, "row 0", "first_id=2")
	n.do("POST", codes+"?first_id=2", second, asCSV).want(http.StatusOK)
	n.do("POST", codes, "id,hex\n1,c1\n", asCSV).want(http.StatusOK)
	for id, want := range map[string]string{"0": "a1", "1": "c1", "2": "b1", "4": "b2", "007": "b3"} {
		if got := decode[codefile.Entry](n.do("GET", codes+"/"+id, "")); got.Hex != want {
			t.Errorf("code %s is %q, want %s", id, got.Hex, want)
		}
	}
}

func TestASecondArrayReplacesNoCodesUnlessItIsToldTo(t *testing.T) {
	const codes = testNetworkPath + "/codes"
	n := newTestNetwork(t, `{'length':8}`)
	n.addCodes(`{'id':'11','hex':'aa'},{'id':'z','hex':'ab'}`)
	n.do("POST", codes, packedArray(1, 2), asNPY).want(http.StatusOK)
	n.do("POST", codes, packedArray(1, 2, 3), asNPY).want(http.StatusOK)

	refusal := n.do("POST", codes, packedArray(1, 5), asNPY)
	refusal.wantProblem(http.StatusConflict, "row 1", "first_id=12")
	if next := decode[problem](refusal).NextFirstID; next != 12 {
		t.Errorf("the next free number is %d", next)
	}
	if kept := decode[codefile.Entry](n.do("GET", codes+"/1", "")); kept.Hex != "02" {
		t.Errorf("code 1 became %s", kept.Hex)
	}
	if stored := decode[codesStored](n.do("POST", codes+"?first_id=12", packedArray(1, 5), asNPY)); stored.Created != 2 {
		t.Errorf("stored %+v", stored)
	}
	n.do("POST", codes+"?first_id=0", packedArray(1, 5), asNPY).want(http.StatusOK)
	n.do("PUT", codes, packedArray(7), asNPY).want(http.StatusOK)
}

package handlers

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/pattern"
	"github.com/engram/engram/internal/input/codefile"
	"github.com/engram/engram/internal/limits"
)

func pricedCodes(t *testing.T) testNetwork {
	n := newTestNetwork(t, `{'length':8,'defaults':{'filter':{'price':{'gt':5}}}}`)
	n.do("PUT", testNetworkPath+"/codes", "id,hex,price\na,b4,10.0\nb,b5,9.5\nc,b6,\nd,b7,1\n", asCSV).
		want(http.StatusOK)
	n.addCodes(`{'id':'e','hex':'b8','metadata':{'price':10,'exif':{'camera':'x'}}}`)
	return n
}

// listed returns the ids that pass a filter.
func (n testNetwork) listed(filter string) string {
	n.t.Helper()
	return n.listedBy(url.Values{"filter": {strings.ReplaceAll(filter, "'", `"`)}})
}

// listedBy returns the ids that a query lists, in pages of one and as an export.
func (n testNetwork) listedBy(query url.Values) string {
	n.t.Helper()
	path := testNetworkPath + "/codes?" + query.Encode()
	var paged, exported string
	for cursor, more := "", true; more; more = cursor != "" {
		page := decode[codePage](n.do("GET", path+"&limit=1&cursor="+cursor, "").want(http.StatusOK))
		for _, code := range page.Codes {
			paged += code.ID
		}
		cursor = page.NextCursor
	}
	export := n.do("GET", path, "", "Accept: "+mediaNDJSON).want(http.StatusOK)
	for _, code := range decodeLines[codefile.Entry](export) {
		exported += code.ID
	}
	if paged != exported {
		n.t.Errorf("%s: pages have %s, and the export %s", query, paged, exported)
	}
	return paged
}

func TestAPrefixListsTheIDsThatStartWithIt(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	n.do("PUT", testNetworkPath+"/codes", "id,hex,year\na,b4,1\nb,b5,1\nb/1,b6,2\nb/é,b7,1\nc,b8,1\n", asCSV).
		want(http.StatusOK)
	n.addCodes(`{'id':'b/0','hex':'b9'}`)
	for prefix, want := range map[string]string{
		"": "abb/0b/1b/éc", "b": "bb/0b/1b/é", "b/": "b/0b/1b/é", "b/é": "b/é", "B": "", "bb": "", "d": "",
	} {
		if got := n.listedBy(url.Values{"prefix": {prefix}}); got != want {
			t.Errorf("the prefix %q lists %q, want %q", prefix, got, want)
		}
	}
	if got := n.listedBy(url.Values{"prefix": {"b/"}, "filter": {`{"year":1}`}}); got != "b/é" {
		t.Errorf("a prefix and a filter list %q", got)
	}
}

func TestFiltersSelectWhatIsListedRecalledAndDeleted(t *testing.T) {
	n := pricedCodes(t)
	for filter, want := range map[string]string{
		`{}`:                         "abcde",
		`{'price':10.0}`:             "ae",
		`{'price':{'lt':10}}`:        "bd",
		`{'price':{'not':[10]}}`:     "bcd",
		`{'price':{'exists':false}}`: "c",
		`{'exif.camera':'x'}`:        "e",
	} {
		if got := n.listed(filter); got != want {
			t.Errorf("%s lists %s, want %s", filter, got, want)
		}
	}
	const withoutEXIF = `{'probe':{'hex':'b7'},'top_k':9,'filter':{'exif':{'exists':false}}}`
	if got := n.recall(withoutEXIF); got.String() != "no_match - [b a]" {
		t.Errorf("over the default filter: %s", got)
	}
	for _, want := range []int{2, 0} {
		answer := n.post("/codes/delete", `{'filter':{'price':{'lt':10}}}`).want(http.StatusOK)
		if got := decode[codesDeleted](answer); got.Deleted != want {
			t.Errorf("deleted %d codes, want %d", got.Deleted, want)
		}
	}
	for body, cause := range map[string]string{
		`{}`:                               "either ids or filter",
		`{'ids':['a'],'filter':{'k':1}}`:   "either ids or filter",
		`{'filter':{}}`:                    "every code",
		`{'filter':{'price':{'below':3}}}`: `filter: "price": has "below"`,
	} {
		n.post("/codes/delete", body).wantProblem(http.StatusBadRequest, cause)
	}
	for _, filter := range []string{"", "price", "%7B"} {
		n.do("GET", testNetworkPath+"/codes?filter="+filter, "").wantProblem(http.StatusBadRequest, "filter")
	}
	if got := n.listed(`{}`); got != "ace" {
		t.Errorf("%s are left", got)
	}
}

func TestAPatchChangesTheMetadataAlone(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	n.addCodes(`{'id':'a','hex':'b4','output':{'hex':'1'},` +
		`'metadata':{'big':12345678901234567890,'o':{'x':1,'y':2},'list':[1]}}`)
	const path = testNetworkPath + "/codes/a"
	for _, step := range [][2]string{
		{`{'metadata':{'o':{'x':null,'z':{'gone':null}},'list':[2]}}`,
			`,'metadata':{'big':12345678901234567890,'list':[2],'o':{'y':2,'z':{}}}`},
		{`{'o':3,'list':null}`, `,'metadata':{'big':12345678901234567890,'o':3}`},
		{`{}`, `,'metadata':{'big':12345678901234567890,'o':3}`},
		{`{'metadata':null}`, ``},
		{`{'metadata':{'id':1}}`, `,'metadata':{'id':1}`},
	} {
		got := n.do("PATCH", path, strings.ReplaceAll(step[0], "'", `"`), "Content-Type: application/merge-patch+json").
			want(http.StatusOK)
		want := strings.ReplaceAll(`{'id':'a','hex':'b4','output':{'hex':'1'}`+step[1]+"}\n", "'", `"`)
		if stored := n.do("GET", path, "").body; string(got.body) != want || string(stored) != want {
			t.Errorf("%s: got %s and stored %s, want %s", step[0], got.body, stored, want)
		}
	}
	for body, cause := range map[string]string{
		`{"hex":"ff"}`:          "only the metadata",
		`{"metadata":{},"x":1}`: "only the metadata",
		`{"metadata":[]}`:       "must be an object",
		`[]`:                    "must be an object",
		`{"k":"` + strings.Repeat("x", limits.MetadataBytes-10) + `"}`: "limit",
	} {
		n.do("PATCH", path, body).wantProblem(http.StatusBadRequest, cause)
	}
	n.do("PATCH", path+"bsent", `{}`).wantProblem(http.StatusNotFound, "absent")
	if got := n.listed(`{'id':1}`); got != "a" {
		t.Errorf("the filter passes %q", got)
	}
}

func TestMetadataTooDeepIsRefusedButWhatIsStoredIsStillListed(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"k":`, depth) + "1" + strings.Repeat("}", depth) }
	n := newTestNetwork(t, `{'length':8}`)
	n.addCodes(`{'id':'a','hex':'b4','metadata':%s}`, nested(limits.MetadataDepth))
	n.post("/codes", `{'codes':[{'hex':'b4','metadata':%s}]}`, nested(limits.MetadataDepth+1)).
		wantProblem(http.StatusBadRequest, "deeper")

	// An earlier release took any depth.
	batch := bank.NewBatch(pattern.Shape{Length: 8, Kind: pattern.Binary})
	err := batch.Add(bank.Code{ID: "deep", Bits: pattern.Bits{0}, Metadata: []byte(nested(9998))})
	if _, storeErr := n.store.UpsertCodes(t.Context(), "n", batch); err != nil || storeErr != nil {
		t.Fatal(err, storeErr)
	}
	response, err := http.Get(n.url + testNetworkPath + "/codes?filter=" + url.QueryEscape(`{"k.k":{"exists":true}}`))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, err := io.ReadAll(response.Body); err != nil || !strings.HasSuffix(string(page), nested(9998)+"}]}\n") {
		t.Errorf("%s: %.200s: %v", response.Status, page, err)
	}
}

func TestNumbersAsPeopleHoldThem(t *testing.T) {
	hashes := newTestNetwork(t, `{'length':64}`)
	hashes.addCodes(`{'id':'a','integer':-2,'output':{'integer':7}},{'id':'b','integer':'9223372036854775808'}`)
	for probe, want := range map[string]string{
		`'integer':'18446744073709551614'`: "fffffffffffffffe",
		`'integer':-9223372036854775808`:   "8000000000000000",
	} {
		if got := hashes.recall(`{'probe':{` + probe + `}}`); got.Match == nil || got.Match.Code.Hex != want ||
			*got.Match.Distance != 0 {
			t.Errorf("%s: got %s, want %s", probe, got, want)
		}
	}
	row := "[1,0,1,0,1,0,1,0]"
	for probe, advice := range map[string]string{
		`'integer':1.8446744073709552e+19`:                    "floating point",
		`'integer':18446744073709551616`:                      "does not fit",
		`'hex':'18446744073709551614'`:                        "integer",
		`'bits':[` + strings.Repeat(row+",", 7) + row + `]`:   "must be flat",
		`'values':[` + strings.Repeat(row+",", 7) + row + `]`: "must be flat",
		`'bits':[195,165,240,15,150,105,60,195]`:              "hex or base64",
		`'values':[195,165,240,15,150,105,60,195]`:            "hex or base64",
	} {
		hashes.post("/recall", `{'probe':{`+probe+`}}`).wantProblem(http.StatusBadRequest, advice)
	}

	vectors := newTestNetwork(t, `{'length':2,'kind':'analogue'}`)
	const header = "\x93NUMPY\x01\x00\x39\x00{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2)}"
	const tenthAndTwo = "\xcd\xcc\xcc\x3d\x00\x00\x00\x40"
	vectors.do("POST", testNetworkPath+"/codes?first_id=7", header+tenthAndTwo, "Content-Type: "+mediaNPY).
		want(http.StatusOK)
	got := vectors.recall(`{'probe':{'float32':'zczMPQAAAEA='}}`)
	if got.String() != "matched 7 [7]" || fmt.Sprint(got.Match.Code.Values) != "[0.10000000149011612 2]" {
		t.Errorf("got %s: %+v", got, got.Match)
	}
	vectors.post("/recall", `{'probe':{'base64':'zczMPQAAAEA='}}`).wantProblem(http.StatusBadRequest, "float32")
	vectors.do("POST", testNetworkPath+"/codes", header+tenthAndTwo).wantProblem(http.StatusBadRequest, mediaNPY)
	vectors.do("POST", testNetworkPath+"/codes?first_id=7", "1,2\n", asCSV).
		wantProblem(http.StatusBadRequest, "first_id")
}

func TestADryRunCountsWhatWouldBeDeleted(t *testing.T) {
	n := pricedCodes(t)
	for body, want := range map[string]int{
		`{'filter':{'price':{'lt':'9.60'}},'dry_run':true}`: 2,
		`{'ids':['a','x','a','e'],'dry_run':true}`:          2,
		`{'prefix':'c','dry_run':true}`:                     1,
		`{'ids':[],'dry_run':true}`:                         0,
	} {
		if got := decode[codesDeleted](n.post("/codes/delete", body).want(http.StatusOK)).Deleted; got != want {
			t.Errorf("%s: counted %d, want %d", body, got, want)
		}
	}
	n.post("/codes/delete", `{'filter':{'price':{'lt':'9,60'}}}`).wantProblem(http.StatusBadRequest, "9,60")
	if left := n.listed(`{}`); left != "abcde" {
		t.Errorf("%s are left", left)
	}
}

func TestDeletingByPrefixAndFilterTakesWhatTheyList(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	n.do("PUT", testNetworkPath+"/codes", "id,hex,k\na1,b4,1\na2,b5,2\nb1,b6,1\nc,b7,1\n", asCSV).want(http.StatusOK)
	n.post("/codes/delete", `{'prefix':''}`).wantProblem(http.StatusBadRequest)
	n.post("/codes/delete", `{'prefix':'a','ids':['b1']}`).wantProblem(http.StatusBadRequest)
	n.post("/codes/delete", `{'prefix':'a','filter':{'k':1}}`).want(http.StatusOK)
	n.post("/codes/delete", `{'prefix':'b'}`).want(http.StatusOK)
	if left := n.listed(`{}`); left != "a2c" {
		t.Errorf("%s are left", left)
	}
}

func TestDeletingByTimeComparesInstants(t *testing.T) {
	n := newTestNetwork(t, `{'length':8}`)
	n.do("PUT", testNetworkPath+"/codes", "id,hex,t\na,b4,2026-05-01T21:00:00-06:00\nb,b5,2026-05-02T00:00:00.5Z\n"+
		"c,b6,2026-05-02 08:00:00+00:00\nd,b7,2026-05-02T04:00:00+09:00\n", asCSV).want(http.StatusOK)
	n.post("/codes/delete", `{'filter':{'t':{'lt':'2026-05-02T00:00:00Z'}}}`).want(http.StatusOK)
	if left := n.listed(`{}`); left != "abc" {
		t.Errorf("%s are left", left)
	}
}

package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/engram/engram/internal/limits"
)

// What the soak stores.
const (
	smallPath    = "/v1/networks/small"    // 1,000 codes of 256 bits
	fatPath      = "/v1/networks/fat"      // each with 60 KB of metadata
	taggedPath   = "/v1/networks/tagged"   // each with an array of 256 numbers in its metadata
	vectorsPath  = "/v1/networks/vectors"  // analogue
	widePath     = "/v1/networks/wide"     // codes of 8,192 bits that fill the budget
	gesturesPath = "/v1/recognisers/event" // takes events
)

const (
	asCSV    = "Content-Type: text/csv"
	asNPY    = "Content-Type: application/x-npy"
	asNDJSON = "Content-Type: application/x-ndjson"
)

var (
	smallCode   = randomHex(0, 256)
	smallProbe  = `{"hex":"` + smallCode + `"}`
	smallRecall = `{"probe":` + smallProbe + `}`
	vector      = `{"values":[` + strings.Repeat("3,-1,2,-5,", 95) + `1,2,3,4]}`
)

func randomHex(seed, bits int) string {
	data := make([]byte, bits/8)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)}).Read(data) // never fails
	return fmt.Sprintf("%x", data)
}

// gesture returns a clip of events, a line each.
func gesture(channel, count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "{\"channel\":%d,\"time\":%.2f}\n", (channel+7*i)%64, 0.05*float64(i))
	}
	return lines.String()
}

// fillForSoak fills the store to its budget, and returns the jobs.
func fillForSoak(t *testing.T, s *server, limit int64) []job {
	upload := func(path string, first, count int, fields func(i int) string) answer {
		var lines strings.Builder
		for i := first; i < first+count; i++ {
			fmt.Fprintf(&lines, "{\"id\":\"%d\",%s}\n", 10_000_000+i, fields(i))
		}
		return s.send(request{"POST", path + "/codes", "application/x-ndjson", lines.String()})
	}
	create := func(path, settings string, count int, fields func(i int) string) {
		s.must(t, request{method: "PUT", path: path, body: settings})
		if a := upload(path, 0, count, fields); !a.ok() {
			t.Fatalf("%s: %v", path, a)
		}
	}
	code := func(i int) string { return `"hex":"` + randomHex(i, 256) + `"` }
	scale := int(limit >> 20)
	create(smallPath, `{"length":256}`, 1_000, code)
	create(fatPath, `{"length":256}`, min(scale, limits.TopK), func(i int) string {
		return code(i) + `,"metadata":{"text":"` + strings.Repeat("x", 60_000) + `"}`
	})
	create(taggedPath, `{"length":256}`, 25*scale, func(i int) string {
		numbers := make([]string, 256)
		for j := range numbers {
			numbers[j] = fmt.Sprint(256*i + j)
		}
		return fmt.Sprintf(`%s,"metadata":{"source":"s%d","numbers":[%s]}`, code(i), i%7, strings.Join(numbers, ","))
	})
	create(vectorsPath, `{"length":384,"kind":"analogue"}`, 8*scale, func(i int) string {
		random := rand.New(rand.NewPCG(3, uint64(i)))
		values := make([]string, 384)
		for j := range values {
			values[j] = fmt.Sprint(random.IntN(199) - 99)
		}
		return `"values":[` + strings.Join(values, ",") + `]`
	})
	for i := range scale {
		path := fmt.Sprint("/v1/networks/", strings.Repeat("n", 100), i)
		s.must(t, request{method: "PUT", path: path, body: `{"length":256}`})
		s.must(t, request{method: "POST", path: path + "/recall", body: smallRecall})
	}
	word := teachLights(t, s)
	s.must(t, request{method: "PUT", path: gesturesPath, body: `{"channels":64}`})
	for i := range 8 {
		s.must(t, request{
			method: "POST",
			path:   fmt.Sprint(gesturesPath, "/words/g", i, "/examples"),
			body:   gesture(i, 20),
		})
	}

	s.must(t, request{method: "PUT", path: widePath, body: `{"length":8192}`})
	wide := 0
	for _, step := range []int{16_000, 2_000} {
		for ; ; wide += step {
			a := upload(widePath, wide, step, func(i int) string { return `"hex":"` + randomHex(i, 8192) + `"` })
			if a.status == http.StatusInsufficientStorage {
				break
			}
			if !a.ok() {
				t.Fatalf("after %d codes: %v", wide, a)
			}
		}
	}
	jobs := slices.Concat(codeJobs(wide), recallJobs(), wordJobs(word))
	rand.New(rand.NewPCG(*soakSeed, 99)).Shuffle(len(jobs), func(i, j int) { jobs[i], jobs[j] = jobs[j], jobs[i] })
	return jobs
}

// fitting returns how many items fit in a body of the largest JSON size.
func fitting(item string) int { return (limits.JSONBodyBytes - 1_000) / len(item) }

func codeJobs(wide int) []job {
	wideRow := "########," + randomHex(1, 8192) + "\n"
	lastEntry := `{"id":"10000000","hex":"` + randomHex(1, 8192) + `"}`
	entry := strings.Replace(lastEntry, "10000000", "########", 1) + ","
	var padded strings.Builder
	compressor := gzip.NewWriter(&padded)
	_, _ = io.Copy(compressor, repeated(`{"ids":[]}`, strings.Repeat(" ", 1<<20), "")(255)) // a Builder never fails
	_ = compressor.Close()
	array := func(fortran string) func(rows int) *body {
		return func(rows int) *body {
			header := fmt.Sprintf("{'descr': '|u1', 'fortran_order': %s, 'shape': (%d, 1024), }", fortran, rows)
			return repeated(fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", header), wideRow[:1024], "")(rows)
		}
	}
	return []job{
		{name: "page of wide codes", method: "GET", path: widePath + "/codes?limit=10000"},
		{name: "page of metadata", method: "GET", path: fatPath + "/codes?limit=10000"},
		{name: "page of vectors", method: "GET", path: vectorsPath + "/codes?limit=10000"},
		{
			name:   "filtered page",
			method: "GET",
			path:   taggedPath + "/codes?limit=10000&filter=" + url.QueryEscape(`{"source":{"not":["s1"]}}`),
		},
		{name: "fetch a code", method: "GET", path: fatPath + "/codes/10000001"},
		{name: "list networks", method: "GET", path: "/v1/networks"},
		{name: "export", method: "GET", path: widePath + "/codes", header: "Accept: application/x-ndjson"},
		{name: "backup", method: "GET", path: "/v1/backup"},
		{name: "metrics", method: "GET", path: "/metrics"},
		{"replace all codes", "PUT", widePath + "/codes", asCSV, 1,
			func(int) *body { return repeated("id,hex\n", wideRow, "")(wide) }},
		{"upsert a table", "POST", widePath + "/codes", asCSV, wide, repeated("id,hex\n", wideRow, "")},
		{"upsert a document", "POST", widePath + "/codes", "", min(wide, fitting(entry)),
			repeated(`{"codes":[`, entry, lastEntry+`]}`)},
		{"upsert a long line", "POST", smallPath + "/codes", asNDJSON, limits.LineBytes - 1_000,
			repeated(`{"id":"10000000",`, " ", `"hex":"`+smallCode+`"}`)},
		{"upsert an array", "POST", widePath + "/codes?first_id=10000000", asNPY, wide, array("False")},
		{"upsert an array by columns", "POST", widePath + "/codes?first_id=10000000", asNPY, wide, array("True")},
		{"patch metadata", "PATCH", fatPath + "/codes/10000001", "", 3_500,
			repeated(`{`, `"k########":null,`, `"k":1}`)},
		{"delete by a filter", "POST", taggedPath + "/codes/delete", "", 1, text(`{"filter":{"numbers":{"lt":0}}}`)},
		{"delete ids", "POST", widePath + "/codes/delete", "", fitting(`"x########",`),
			repeated(`{"ids":[`, `"x########",`, `"x"]}`)},
		{"compressed body", "POST", widePath + "/codes/delete", "Content-Encoding: gzip", 1, text(padded.String())},
		{"default filter", "PUT", taggedPath, "", 1 << 20,
			repeated(`{"defaults":{"filter":{"source":[`, `"s########",`, `"s0","s1"]}}}`)},
	}
}

func recallJobs() []job {
	const all = `,"top_k":1000,"max_false_match":1`
	wideProbe := `{"hex":"` + randomHex(2, 8192) + `"}`
	recall := func(probe, options string) func(int) *body { return text(`{"probe":` + probe + options + `}`) }
	batch := func(probe, options string) func(int) *body {
		return repeated(`{"probes":[`, probe+",", probe+`]`+options+`}`)
	}
	model := func(name string) string { return `,"dynamics":{"model":"` + name + `"}` }
	return []job{
		{"recall with metadata", "POST", fatPath + "/recall", "", 1, recall(smallProbe, all)},
		{"recall with a filter", "POST", taggedPath + "/recall", "", 1,
			recall(smallProbe, `,"filter":{"source":"s1"}`)},
		{"filter on an array", "POST", taggedPath + "/recall", "", 1, recall(smallProbe, `,"filter":{"numbers":5}`)},
		{"recall within a radius", "POST", widePath + "/recall", "", 1, recall(wideProbe, `,"max_distance":200`)},
		{"recall by hopfield", "POST", taggedPath + "/recall", "", 1, recall(smallProbe, model("hopfield"))},
		{"recall by dense", "POST", vectorsPath + "/recall", "", 1, recall(vector, model("dense"))},
		{"recall by projection", "POST", smallPath + "/recall", "", 1, recall(smallProbe, model("projection"))},
		{"batch of wide probes", "POST", widePath + "/recall/batch", "", limits.BatchProbes - 1, batch(wideProbe, "")},
		{"batch of vectors", "POST", vectorsPath + "/recall/batch", "", limits.BatchProbes - 1, batch(vector, "")},
		{"batch of long answers", "POST", smallPath + "/recall/batch", "", 4_000, batch(smallProbe, all)},
		{"batch with metadata", "POST", fatPath + "/recall/batch", "", 3, batch(smallProbe, all)},
		{"vote", "POST", taggedPath + "/recall/vote", "", limits.BatchProbes - 1,
			batch(smallProbe, `,"group_by":"source","max_distance":128`)},
		{"recall at every shift", "POST", widePath + "/recall", "", 1, recall(wideProbe, `,"max_shift":4096`)},
		{"batch with shifts", "POST", smallPath + "/recall/batch", "", 4_000,
			batch(smallProbe, `,"max_shift":128`+all)},
		{"pairs", "POST", taggedPath + "/pairs", "", 1, text(`{"max_distance":128}`)},
		{"pairs of wide codes", "POST", widePath + "/pairs", "", 1, text(`{"max_distance":31}`)},
		{"clusters of vectors", "POST", vectorsPath + "/pairs", "", 1, text(`{"min_correlation":0.1,"clusters":true}`)},
		{"trace", "POST", taggedPath + "/recall/trace", "", 1, recall(smallProbe, `,"include":["sum","spectrum"]`+all)},
		{name: "analysis", method: "GET", path: widePath + "/analysis"},
		{name: "analysis of vectors", method: "GET", path: vectorsPath + "/analysis"},
		{"simulation", "POST", smallPath + "/simulations", "", 1, text(`{"levels":[0.1,0.3],"trials":100000}`)},
		{"padded simulation", "POST", smallPath + "/simulations", "", fitting(" "),
			repeated(`{"levels":[0.1]`, " ", `}`)},
		{"codebook", "POST", "/v1/codebooks", "", 1, text(`{"length":16384,"count":16384}`)},
	}
}

func wordJobs(word string) []job {
	const header = 44
	sound := word[header:]
	recording := repeated(word[:header], sound, "")
	perMinute := 59 * 32_000 / len(sound)
	longest := min(limits.BackgroundSeconds/60*perMinute, limits.ClipBytes/len(sound)-1)
	const event = `{"channel":3,"time":########e-6},`
	events := repeated(`{"events":[`, event, `{"channel":3,"time":12}]}`)
	part := "--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"f\"\r\n\r\n" + word + "########\r\n"
	return []job{
		{"recognise", "POST", recogniserPath + "/recognise", "", perMinute, recording},
		{"recognise by spiking", "POST", recogniserPath + "/recognise?model=spiking", "", 3, recording},
		{"recognise at 768 kHz", "POST", recogniserPath + "/recognise?encoding=s16le&rate=767999", "", 2_600,
			repeated("", sound[:32_000], "")},
		{"trace a recognition", "POST", recogniserPath + "/recognise/trace", "", perMinute, recording},
		{"features", "POST", "/v1/features", "", perMinute, recording},
		{"teach a form", "POST", recogniserPath + "/words/lights/examples",
			"Content-Type: multipart/form-data; boundary=b", limits.ExamplesAtOnce, repeated("", part, "--b--\r\n")},
		{"teach a counter-example", "POST", recogniserPath + "/counter-examples", "", longest, recording},
		{"stream a recording", "POST", recogniserPath + "/stream", "", longest, recording},
		{"stream over a socket", overWebSocket, recogniserPath + "/stream", "", longest, recording},
		{"recognise events", "POST", gesturesPath + "/recognise", "", limits.ClipEvents - 1, events},
		{"teach events", "POST", gesturesPath + "/counter-examples", "", limits.ClipEvents - 1, events},
		{"stream a long line", "POST", gesturesPath + "/stream", asNDJSON, limits.LineBytes/len(event) - 10, events},
		{"change the resolution", "PUT", gesturesPath, "", 64,
			func(size int) *body { return text(fmt.Sprintf(`{"resolution":%g}`, 0.1/float64(size)))(1) }},
		{name: "list recognisers", method: "GET", path: "/v1/recognisers"},
		{name: "show a recogniser", method: "GET", path: recogniserPath},
	}
}

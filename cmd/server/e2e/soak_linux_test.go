package e2e

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/dustin/go-humanize"

	"github.com/engram/engram/internal/testenv/launch"
)

var (
	soakTime   = flag.Duration("soak", 20*time.Second, "how long TestSoak loads the server at each limit")
	soakLimits = flag.String("soak-limits", "512MiB", "the memory limits that TestSoak tries")
	soakSeed   = flag.Uint64("soak-seed", 1, "the seed of TestSoak's choices")
	soakOnly   = flag.String("soak-only", "", "a pattern that names the only jobs of TestSoak")
)

// TestSoak sends waves of big requests, some of whose clients stall, to a
// server whose store is full. Each may be refused, but none may fail, push the
// process past its limit, or stop small recalls.
func TestSoak(t *testing.T) {
	for text := range strings.SplitSeq(*soakLimits, ",") {
		limit, err := humanize.ParseBytes(text)
		succeed(t, err)
		t.Run(text, func(t *testing.T) { soak(t, int64(limit)) })
	}
}

func soak(t *testing.T, limit int64) {
	process := launch.ForTest(t, exec.Command(launch.Binary(t), fmt.Sprint("--memory-limit=", limit)))
	s := &server{url: process.URL}
	jobs := fillForSoak(t, s, limit)
	only := regexp.MustCompile(*soakOnly)
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return !only.MatchString(j.name) })
	filled, err := process.PeakRSS()
	succeed(t, err)

	ctx, stop := context.WithTimeout(t.Context(), *soakTime)
	defer stop()
	var (
		running  sync.WaitGroup
		outcomes = soakOutcomes{t: t, counts: map[string]map[int]int{}}
	)
	const wavesAtOnce = 6
	for i := range wavesAtOnce {
		random := rand.New(rand.NewPCG(*soakSeed, uint64(i)))
		running.Go(func() {
			// Each starts at a place of its own in the list, so that a short soak has every job.
			for next := i * len(jobs) / wavesAtOnce; ctx.Err() == nil; next++ {
				jobs[next%len(jobs)].wave(ctx, s, random, &outcomes)
			}
		})
	}
	recalls := recallUntil(ctx, t, s)
	running.Wait()

	peak, err := process.PeakRSS()
	succeed(t, err)
	t.Logf("answers by status, with 0 for a client that left:\n%s", &outcomes)
	t.Logf("the peak was %d MiB of %d (%d once the store was full); "+
		"%d small recalls took %v at the median and %v at most",
		peak>>20, limit>>20, filled>>20, len(recalls), recalls[len(recalls)/2], recalls[len(recalls)-1])
	if peak > limit {
		t.Errorf("the process passed its limit by %d MiB", (peak-limit)>>20)
	}
	if served := outcomes.served(); served < len(jobs)/8 {
		t.Errorf("only %d of %d kinds of request were ever served", served, len(jobs))
	}
	// Only caches may still hold memory, and they make way for this.
	eventually(t, "a big request fits again", func() bool {
		return s.send(request{"POST", smallPath + "/recall", "", smallRecall + strings.Repeat(" ", int(limit/16))}).ok()
	})
}

// recallUntil makes small recalls, which must all succeed, and returns their times in order.
func recallUntil(ctx context.Context, t *testing.T, s *server) (times []time.Duration) {
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		began := time.Now()
		if a := s.send(request{method: "POST", path: smallPath + "/recall", body: smallRecall}); !a.says(`"matched"`) {
			t.Errorf("a small recall got %v", a)
			return []time.Duration{0}
		}
		times = append(times, time.Since(began).Round(10*time.Microsecond))
	}
	slices.Sort(times)
	return times
}

// job is a kind of request. Its path and body may grow with a size from 1 to largest.
type job struct {
	name    string
	method  string
	path    string
	header  string // written "Name: value"
	largest int
	body    func(size int) *body
}

// wave sends many of a job at once, until they are answered or their clients leave.
func (j job) wave(ctx context.Context, s *server, random *rand.Rand, outcomes *soakOutcomes) {
	ctx, leave := context.WithTimeout(ctx, max(3*time.Second, *soakTime/12))
	defer leave()
	// Half of the waves are of the largest size. The rest may just fit.
	size := j.largest
	if random.IntN(2) == 0 {
		size = max(1, int(float64(size)/math.Pow(64, random.Float64())))
	}
	var clients sync.WaitGroup
	for range []int{1, 4, 16, 64}[random.IntN(4)] {
		stall := time.Duration(max(0, random.IntN(4000)-2000)) * time.Millisecond
		inUpload := random.IntN(3) == 0
		clients.Go(func() {
			if j.method == overWebSocket {
				outcomes.add(j.name, j.sendMessage(ctx, s, size, stall), "")
				return
			}
			status, detail := j.send(ctx, s, size, stall, inUpload)
			outcomes.add(j.name, status, detail)
		})
	}
	clients.Wait()
}

// send stalls before the last byte of the request, or after the first of the answer.
func (j job) send(
	ctx context.Context, s *server, size int, stall time.Duration, inUpload bool,
) (status int, detail string) {
	r, err := http.NewRequestWithContext(ctx, j.method, s.url+j.path, nil)
	if err != nil {
		return -1, err.Error()
	}
	if name, value, found := strings.Cut(j.header, ": "); found {
		r.Header.Set(name, value)
	}
	if j.body != nil {
		b := j.body(size)
		r.ContentLength = b.length
		r.Body = io.NopCloser(b)
		if inUpload {
			r.Body = io.NopCloser(io.MultiReader(io.LimitReader(b, b.length-1), pause(stall), b))
		}
	}
	response, err := client.Do(r)
	if err != nil {
		return 0, ""
	}
	defer response.Body.Close()
	start, _ := io.ReadAll(io.LimitReader(response.Body, 300)) // an error comes again below
	if response.StatusCode < http.StatusBadRequest && !inUpload {
		time.Sleep(stall)
	}
	if _, err := io.Copy(io.Discard, response.Body); err != nil && response.StatusCode < http.StatusBadRequest {
		return 0, ""
	}
	return response.StatusCode, string(start)
}

// overWebSocket is the method of a job whose body is one message.
const overWebSocket = "WebSocket"

// sendMessage stalls once it has sent its message, and then leaves.
func (j job) sendMessage(ctx context.Context, s *server, size int, stall time.Duration) (status int) {
	conn, response, err := websocket.Dial(ctx, s.url+j.path, nil) //nolint:bodyclose // the library does
	if err != nil && response != nil {
		return response.StatusCode
	}
	if err != nil {
		return 0
	}
	defer func() { _ = conn.CloseNow() }()
	if message, err := conn.Writer(ctx, websocket.MessageBinary); err == nil {
		_, _ = io.Copy(message, j.body(size)) // the server may refuse it part-way
	}
	time.Sleep(stall)
	return 0
}

// pause is an empty reader that takes its time.
type pause time.Duration

func (p pause) Read([]byte) (int, error) {
	time.Sleep(time.Duration(p))
	return 0, io.EOF
}

// soakOutcomes counts statuses by job, and fails the test on any but success or a refusal for want of room.
type soakOutcomes struct {
	t      *testing.T
	mu     sync.Mutex
	counts map[string]map[int]int
}

func (o *soakOutcomes) add(job string, status int, detail string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.counts[job] == nil {
		o.counts[job] = map[int]int{}
	}
	o.counts[job][status]++
	refusals := []int{http.StatusRequestEntityTooLarge, http.StatusTooManyRequests, http.StatusInsufficientStorage}
	if status != 0 && status/100 != 2 && !slices.Contains(refusals, status) && o.counts[job][status] == 1 {
		o.t.Errorf("%s: %d %s", job, status, detail)
	}
}

// served returns how many jobs have had an answer of 200.
func (o *soakOutcomes) served() (jobs int) {
	for _, counts := range o.counts {
		jobs += min(1, counts[http.StatusOK])
	}
	return jobs
}

func (o *soakOutcomes) String() string {
	var table strings.Builder
	for _, job := range slices.Sorted(maps.Keys(o.counts)) {
		fmt.Fprintf(&table, "%-28s %s\n", job, strings.TrimPrefix(fmt.Sprint(o.counts[job]), "map"))
	}
	return table.String()
}

// body is a request's body that is made as it is read, so that the client needs little memory.
type body struct {
	io.Reader
	length int64
}

func text(s string) func(int) *body {
	return func(int) *body { return &body{strings.NewReader(s), int64(len(s))} }
}

// repeated returns bodies that have item so many times between head and tail.
// Each ######## in the item becomes the item's number.
func repeated(head, item, tail string) func(count int) *body {
	return func(count int) *body {
		items := &repeater{item: []byte(item), numberAt: strings.Index(item, "########"), count: count}
		length := int64(len(head)) + int64(len(item))*int64(count) + int64(len(tail))
		return &body{io.MultiReader(strings.NewReader(head), items, strings.NewReader(tail)), length}
	}
}

type repeater struct {
	item          []byte
	numberAt      int
	count, number int
	unread        []byte
}

func (r *repeater) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if len(r.unread) == 0 {
			if r.number == r.count {
				return n, io.EOF
			}
			if r.numberAt >= 0 {
				strconv.AppendInt(r.item[:r.numberAt], int64(10_000_000+r.number), 10)
			}
			r.number++
			r.unread = r.item
		}
		copied := copy(p[n:], r.unread)
		r.unread = r.unread[copied:]
		n += copied
	}
	return n, nil
}
